"""Pairs the words of a script with the words that a recogniser heard, in time that grows with their length.

A rough pass chains places where a dozen letters agree. A fine pass adds similar words around the breaks in that
chain. Both pay a fixed price to jump, however far, so a missing passage is skipped whole.
"""

import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

Pair = tuple[int, int]  # a word of the script and a word heard

_CONTEXT = 12  # letters that must agree in the rough pass
_RIVALS = 8  # how many occurrences before and after the expected one a repeated phrase may match
_REACH = 8  # skipping more words than this is a jump
_MARGIN = 3  # rough pairs this near to a break are open to question
_CORNER = 120  # how far into a break the fine pass looks from each end
_SKIP, _JUMP, _ROUGH_WORTH, _AT_BOUNDARY = 0.25, 4.0, 4.5, 0.4

_SILENT = regex.compile(r"[^\p{L}\p{N}\p{M}]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_SYLLABLE = regex.compile(r"\p{Han}")


def sound_key(word: str) -> str:
    """The word without case, accents or punctuation. A Chinese character says as much as three letters."""
    bare = _SILENT.sub("", unicodedata.normalize("NFKD", word.casefold()))
    return bare if bare.isascii() else str(_SYLLABLE.sub(r"\g<0>\g<0>\g<0>", bare))


def match_words(script: Sequence[str], heard: Sequence[str], boundaries: Collection[int]) -> list[Pair]:
    """Pairs of indices into two lists of keys, rising on both sides.

    `boundaries` are the script's words that open a sentence, where a jump is likeliest.
    """
    rough = _best_chain(dict.fromkeys(_shared_phrases(script, heard), _ROUGH_WORTH), boundaries)
    worth = {}
    for i, j in (*rough, *_around_breaks(rough, len(script), len(heard))):
        if script[i] and (likeness := Indel.normalized_similarity(script[i], heard[j], score_cutoff=0.6)):
            worth[i, j] = likeness**2 * (0.3 + min(len(script[i]), len(heard[j]), 8) / 5)
    return _best_chain(worth, boundaries)


def _phrases(keys: Sequence[str]) -> list[str]:
    letters = "".join(keys)
    starts = accumulate(map(len, keys), initial=0)
    return [letters[start : start + _CONTEXT] if key else "" for key, start in zip(keys, starts, strict=False)]


def _shared_phrases(script: Sequence[str], heard: Sequence[str]) -> Iterator[Pair]:
    places = defaultdict(list)
    for j, phrase in enumerate(_phrases(heard)):
        places[phrase].append(j)
    phrases = _phrases(script)
    totals, seen = Counter(phrases), Counter[str]()
    for i, phrase in enumerate(phrases):
        if phrase and (found := places.get(phrase)):
            expected = seen[phrase] * len(found) // totals[phrase]
            seen[phrase] += 1
            yield from ((i, j) for j in found[max(expected - _RIVALS, 0) : expected + _RIVALS + 1])


def _around_breaks(chain: list[Pair], rows: int, columns: int) -> Iterator[Pair]:
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *chain, (rows, columns)]):
        if (next_i - i, next_j - j) == (1, 1):
            continue
        down = range(max(i - _MARGIN, 0), min(next_i + _MARGIN + 1, rows))
        across = range(max(j - _MARGIN, 0), min(next_j + _MARGIN + 1, columns))
        yield from product(down[:_CORNER], across[:_CORNER])
        if max(len(down), len(across)) > _CORNER:
            yield from product(down[-_CORNER:], across[-_CORNER:])


class _Link(NamedTuple):
    score: float
    pair: Pair
    before: int  # index of the previous link, or -1


def _best_chain(worth: dict[Pair, float], boundaries: Collection[int]) -> list[Pair]:
    links: list[_Link] = []
    rows: dict[int, list[tuple[int, int]]] = defaultdict(list)  # each row's (column, link), falling columns negated
    jumps = _Staircase()
    # Falling columns keep a pair from following another of its own row.
    for i, j in sorted(worth, key=lambda pair: (pair[0], -pair[1])):
        score, before = jumps.best_before(j)
        score -= _JUMP - _AT_BOUNDARY * (i in boundaries)
        if score < 0:
            score, before = 0, -1
        for row in range(i - 1, i - _REACH - 1, -1):
            entries = rows.get(row, [])
            for place in range(bisect_left(entries, (1 - j,)), len(entries)):
                negated, link = entries[place]
                if j + negated > _REACH:
                    break
                if (near := links[link].score - _SKIP * (i - row + j + negated - 2)) > score:
                    score, before = near, link
        score += worth[i, j]
        rows[i].append((-j, len(links)))
        jumps.add(j, score + _AT_BOUNDARY * (i + 1 in boundaries), len(links))
        links.append(_Link(score, (i, j), before))
    chain, link = [], jumps.best_before(float("inf"))[1]
    while link >= 0:
        chain.append(links[link].pair)
        link = links[link].before
    return chain[::-1]


class _Staircase:
    """The best link that ends before a column. Scores rise with the columns, so one search finds it."""

    def __init__(self) -> None:
        self._columns: list[float] = [-1]
        self._best = [(0.0, -1)]

    def best_before(self, column: float) -> tuple[float, int]:
        return self._best[bisect_left(self._columns, column) - 1]

    def add(self, column: int, score: float, link: int) -> None:
        if score <= self.best_before(column + 1)[0]:
            return
        first = last = bisect_left(self._columns, column)
        while last < len(self._best) and self._best[last][0] <= score:
            last += 1
        self._columns[first:last] = [column]
        self._best[first:last] = [(score, link)]
