"""Gives a script's words the times of the words that a recogniser heard."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import regex

from captioner.domain.transcript import Word, spread_words
from captioner.editing.matching import match_words, sound_key

GUESSED = 0.0  # the probability of a word that was not heard as written
_MS_PER_LETTER = 65
_LABEL = regex.compile(r"\[[^\[\]]{1,40}\]|\b\p{Lu}[\p{Lu}\d .]{0,30}:")  # a sound or a speaker, which nobody says
_ASIDE = 6  # so few unspoken words stay in their sentence's cue
_SLACK = 14  # letters by which the two sides of a gap may differ beyond a factor of two


@dataclass(frozen=True)
class Timing:
    """A time for every word of the script."""

    words: list[Word]
    matched: int
    unspoken: list[range]  # passages of the script that are not in the speech; their words take no time
    unscripted: list[tuple[int, int]]  # start and end of speech that is not in the script


def time_words(script: Sequence[str], heard: Sequence[Word], boundaries: Collection[int]) -> Timing:
    """`boundaries` are the words that open a sentence or a line."""
    pairs = match_words(list(map(sound_key, script)), [sound_key(word.text) for word in heard], boundaries)
    timing = Timing([], len(pairs), [], [])
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *pairs, (len(script), len(heard))]):
        if i >= 0:
            timing.words.append(Word(script[i], heard[j].start_ms, heard[j].end_ms))
        opens, closes = i < 0, next_i == len(script)
        start = heard[j].end_ms if j >= 0 else 0
        end = heard[next_j].start_ms if next_j < len(heard) else (heard[-1].end_ms if heard else 0) + 600
        texts = script[i + 1 : next_i]
        cuts = [at for at in range(len(texts) + 1) if i + 1 + at in boundaries]
        cuts = [0] * opens + cuts + [len(texts)] * closes
        _fill(timing, texts, heard[j + 1 : next_j], cuts, start, max(start, end))
    return timing


def _fill(timing: Timing, texts: Sequence[str], heard: Sequence[Word], cuts: list[int], start: int, end: int) -> None:
    """Time the words between two matches. `cuts` are the sentence boundaries among them."""
    written, said = _letters(_said(texts)), _letters([word.text for word in heard])
    is_passage = len(cuts) > 1 or len(texts) > _ASIDE
    if said > 2 * written + _SLACK:
        cut = _likeliest_cut(texts, cuts)
        before, after = _take(heard, texts[:cut]), _take(heard[::-1], texts[cut:])[::-1]
        timing.words.extend([*_along(texts[:cut], before), *_along(texts[cut:], after)])
        if len(extra := heard[len(before) : len(heard) - len(after)]) > 3:
            timing.unscripted.append((extra[0].start_ms, extra[-1].end_ms))
    elif is_passage and written > 2 * said + _SLACK and written * _MS_PER_LETTER > 1.5 * (end - start):
        _fill_unspoken(timing, texts, heard, cuts, start)
    elif said and written:
        timing.words.extend(_along(texts, heard))
    else:
        cut = _likeliest_cut(texts, cuts)
        early, late = (_letters(_said(part)) * _MS_PER_LETTER for part in (texts[:cut], texts[cut:]))
        share = min((end - start) / (early + late or 1), 1)
        timing.words.extend(_guessed(texts[:cut], start, start + int(early * share)))
        timing.words.extend(_guessed(texts[cut:], end - int(late * share), end))


def _fill_unspoken(timing: Timing, texts: Sequence[str], heard: Sequence[Word], cuts: list[int], start: int) -> None:
    """What little was heard ends the sentence before the passage, or opens the one after it."""
    said = _letters([word.text for word in heard])
    first = cuts[0] if cuts and said and _letters(texts[: cuts[0]]) <= 2 * said else 0
    before = _take(heard, texts[:first])
    after = heard[len(before) :]
    said = _letters([word.text for word in after])
    last = cuts[-1] if cuts and said and _letters(texts[cuts[-1] :]) <= 2 * said else len(texts)
    timing.words.extend(_along(texts[:first], before))
    moment = before[-1].end_ms if before else start
    if first < last:
        timing.unspoken.append(range(len(timing.words), len(timing.words) + last - first))
    timing.words.extend([*_guessed(texts[first:last], moment, moment), *_along(texts[last:], after)])


def _said(texts: Sequence[str]) -> list[str]:
    return str(_LABEL.sub("", " ".join(texts))).split()


def _likeliest_cut(texts: Sequence[str], cuts: list[int]) -> int:
    """The words before it belong with the earlier match, and the rest with the later one."""
    return cuts[0] if cuts else len(texts) // 2


def _letters(texts: Sequence[str]) -> int:
    """A digit takes as long to say as four letters."""
    return sum(len(key) + 3 * sum(map(str.isdigit, key)) for key in map(sound_key, texts))


def _take(heard: Sequence[Word], texts: Sequence[str]) -> Sequence[Word]:
    """The first words heard that are about as long as `texts`."""
    wanted, count = _letters(texts), min(len(texts), 1)
    for total in accumulate(_letters([word.text]) for word in heard):
        if total >= wanted * 0.8:
            break
        count += 1
    return heard[:count]


def _along(texts: Sequence[str], heard: Sequence[Word]) -> list[Word]:
    """Lay the letters of `texts` along those of `heard`, so that no word falls in a pause."""
    if not texts:
        return []
    edges = [0, *accumulate(_letters([word.text]) + 1 for word in heard)]
    own = [0, *accumulate(_letters([text]) + 1 for text in texts)]
    words = []
    for text, (low, high) in zip(texts, pairwise(edge * edges[-1] / own[-1] for edge in own), strict=True):
        first, last = bisect_right(edges, low) - 1, bisect_left(edges, high) - 1
        middle = bisect_right(edges, (low + high) / 2) - 1
        # A word that only grazes a neighbour does not stretch over the pause between them.
        if first < middle and edges[first + 1] - low < (edges[first + 1] - edges[first]) / 2:
            first += 1
        if last > middle and high - edges[last] < (edges[last + 1] - edges[last]) / 2:
            last -= 1
        start, end = (
            heard[at].start_ms
            + (heard[at].end_ms - heard[at].start_ms)
            * min(max((place - edges[at]) / (edges[at + 1] - edges[at]), 0), 1)
            for at, place in ((first, low), (last, high))
        )
        words.append(Word(text, int(start), int(end), GUESSED if sound_key(text) else None))
    return words


def _guessed(texts: Sequence[str], start: int, end: int) -> list[Word]:
    words = spread_words(texts, start, end)
    return [replace(word, probability=GUESSED) if sound_key(word.text) else word for word in words]
