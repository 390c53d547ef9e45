"""Cuts an output where the reference is cut, by its words or by its times. No word is lost or reordered."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

from captioner.domain.edits import numbered
from captioner.domain.events import Progress, emit
from captioner.domain.text import ends_sentence, join_words, split_words
from captioner.domain.transcript import spread_words
from captioner.evaluation.normalisers import basic
from captioner.evaluation.texts import Line

_EXACT_WORDS = 60_000  # longer texts are first split at phrases that occur once in each
_PHRASE = 6
_STRIDE = 5_000


def by_words(references: Sequence[str], outputs: Sequence[str]) -> list[str]:
    """One text for each reference line, with the fewest word errors. Ties follow the output's own breaks."""
    keys = cache(lambda token: split_words(basic(token)))
    wanted = [[key for token in split_words(line) for key in keys(token)] for line in references]
    filled = [index for index, line in enumerate(wanted) if line] or [0]
    tokens: list[str] = []
    given: list[str] = []
    owners, breaks = [], {}  # each key's token, and how good a place to cut each key's start is
    openers = {}  # a line's first token, which may be a dash
    for line in outputs:
        breaks[len(given)], openers[len(given)] = 2, len(tokens)
        for token in split_words(line):
            if ends_sentence(token):
                breaks.setdefault(len(given) + len(keys(token)), 1)
            given += keys(token)
            owners += [len(tokens)] * len(keys(token))
            tokens.append(token)
    owners.append(len(tokens))
    first, second = numbered((key for line in wanted for key in line), given)
    bounds = list(accumulate(len(wanted[index]) for index in filled))[:-1]
    places = _cuts(list(_runs(first, second)), bounds, breaks) if bounds else ()
    cuts = [0, *(openers.get(place, owners[place]) for place in places), len(tokens)]
    result = [""] * len(references)
    for index, (start, end) in zip(filled, pairwise(cuts), strict=True):
        result[index] = join_words(tokens[start:end])
    return result


def by_time(references: Sequence[Line], outputs: Sequence[Line]) -> list[str]:
    """Each word goes to the reference line that it was spoken in, or else to the nearest."""
    spans = sorted((line.start_ms or 0, line.end_ms or 0, index) for index, line in enumerate(references))
    starts = [span[0] for span in spans]
    by_end = [(end, start, index) for start, end, index in spans]
    latest: list[tuple[int, int, int]] = list(accumulate(by_end, max))  # cues may overlap
    words: list[list[str]] = [[] for _ in references]
    for line in outputs:
        tokens = split_words(line.text)
        timed = line.words
        if len(timed) != len(tokens):
            timed = spread_words(tokens, line.start_ms or 0, line.end_ms or 0)
        for token, word in zip(tokens, timed, strict=True):
            middle = (word.start_ms + word.end_ms) // 2
            before = max(bisect_right(starts, middle) - 1, 0)
            last_end, its_start, its_index = latest[before]
            near = [*spans[before : before + 2], (its_start, last_end, its_index)]
            _, index = min((max(start - middle, middle + 1 - end, 0), index) for start, end, index in near)
            words[index].append(token)
    return list(map(join_words, words))


def _cuts(runs: list[tuple[int, int, int]], bounds: Sequence[int], breaks: dict[int, int]) -> Iterator[int]:
    """The place in the output of each place in the reference. `runs` are the stretches that match."""
    ends = [start + size for start, _, size in runs]
    last = (0, 0)
    for bound in bounds:
        number = bisect_right(ends, bound)
        start, place, _ = runs[number]
        if start < bound:
            cut = place + bound - start
        else:  # between two runs, where any cut in a range costs the same
            if number and (ends[number - 1], runs[number - 1][1] + runs[number - 1][2]) > last:
                last = ends[number - 1], runs[number - 1][1] + runs[number - 1][2]
            from_start, from_end = last[1] + bound - last[0], place - (start - bound)
            low, high = max(min(from_start, from_end), last[1]), min(max(from_start, from_end), place)
            even = last[1] + (place - last[1]) * (bound - last[0]) / max(start - last[0], 1)
            near = range(max(low, int(even) - 200), min(high, int(even) + 200) + 1)
            cut = max(near, key=lambda cut: (breaks.get(cut, 0), -abs(cut - even)))
        last = bound, cut
        yield cut


def _runs(first: list[int], second: list[int]) -> Iterator[tuple[int, int, int]]:
    """Ends with an empty run."""
    stops = [(0, 0), *_anchors(first, second), (len(first), len(second))]
    for (i, j), (next_i, next_j) in pairwise(stops):
        emit(Progress("Cutting the output like the reference", i, len(first)))
        for block in Levenshtein.editops(first[i:next_i], second[j:next_j], score_hint=500).as_matching_blocks():
            if block.size:
                yield i + block.a, j + block.b, block.size
    yield len(first), len(second), 0


def _anchors(first: list[int], second: list[int]) -> Iterator[tuple[int, int]]:
    if min(len(first), len(second)) <= _EXACT_WORDS:
        return
    left, right = _rare_phrases(first), _rare_phrases(second)
    pairs = [(i, right[phrase]) for phrase, i in left.items() if phrase in right]
    # The longest chain that rises on both sides leaves out phrases that match by chance.
    tails: list[int] = []
    lengths = []
    for _, j in pairs:
        lengths.append(length := bisect_left(tails, j))
        tails[length : length + 1] = [j]
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tails) - len(chain) - 1:
            chain.append(pair)
    last = 0
    for i, j in reversed(chain):
        if i - last >= _STRIDE:
            last = i
            yield i + _PHRASE // 2, j + _PHRASE // 2


def _rare_phrases(words: list[int]) -> dict[int, int]:
    """The places of a sample of the phrases that occur once."""
    phrases = map(hash, zip(*(words[shift:] for shift in range(_PHRASE)), strict=False))
    sample = [(phrase, place) for place, phrase in enumerate(phrases) if phrase % 8 == 0]
    counts = Counter(phrase for phrase, _ in sample)
    return {phrase: place for phrase, place in sample if counts[phrase] == 1}
