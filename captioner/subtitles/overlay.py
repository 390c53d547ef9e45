"""Times for the words of a segment and of its translation."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from captioner.domain.text import split_words
from captioner.domain.transcript import Segment, Word, spread_words
from captioner.subtitles.grammar import COMMA, break_cost

_ANCHOR_REACH = 0.15  # of the sentence: punctuation this close in the two languages marks the same place


def timed_words(segment: Segment) -> Sequence[Word]:
    """The segment's own words, unless they no longer spell its text."""
    words = [word for word in segment.words if word.text]
    if "".join(word.text for word in words).replace(" ", "") == "".join(segment.text.split()):
        return words
    texts = split_words(segment.text)
    if len(texts) == len(words):
        return [Word(text, word.start_ms, word.end_ms) for text, word in zip(texts, words, strict=True)]
    return laid_over(texts, words) if words else spread_words(texts, segment.start_ms, segment.end_ms)


def laid_over(texts: Sequence[str], spoken: Sequence[Word]) -> list[Word]:
    """`texts` timed to keep pace with the spoken words, clause by clause, and to wait during their pauses."""
    if not texts:
        return []
    ours, theirs = _positions(texts), _positions([word.text for word in spoken])
    anchors = [(0, 0)]
    marks = _clause_starts([word.text for word in spoken])
    places = [theirs[mark] for mark in marks]
    for index in _clause_starts(texts):
        near = bisect_left(places, ours[index])
        mark = min(marks[max(near - 1, 0) : near + 1], key=lambda m: abs(theirs[m] - ours[index]), default=0)
        if mark > anchors[-1][1] and abs(theirs[mark] - ours[index]) <= _ANCHOR_REACH:
            anchors.append((index, mark))
    anchors.append((len(texts), len(spoken)))
    return [word for (a, b), (c, d) in pairwise(anchors) for word in _in_step(texts[a:c], spoken[b:d])]


def _in_step(texts: Sequence[str], spoken: Sequence[Word]) -> list[Word]:
    theirs = _positions([word.text for word in spoken])

    def time(position: float, after: int) -> int:
        word, (low, high) = spoken[after - 1], theirs[after - 1 : after + 1]
        return round(word.start_ms + (word.end_ms - word.start_ms) * (position - low) / (high - low))

    return [
        Word(text, time(start, bisect_right(theirs, start)), time(end, bisect_left(theirs, end)))
        for text, (start, end) in zip(texts, pairwise(_positions(texts)), strict=True)
    ]


def _positions(texts: Sequence[str]) -> list[float]:
    """Where each word starts and the last ends, from 0 to 1."""
    ends = list(accumulate(len(text) + 1 for text in texts))
    return [0.0, *(end / ends[-1] for end in ends)]


def _clause_starts(texts: Sequence[str]) -> list[int]:
    pairs = enumerate(pairwise(texts), 1)
    return [index for index, (a, b) in pairs if not a[-1].isalnum() and break_cost(a, b, True, None) <= COMMA]
