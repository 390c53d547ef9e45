"""Laying words out on lines."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from captioner.domain.cues import unwrapped
from captioner.domain.text import is_unspaced, split_words
from captioner.subtitles.counting import clusters
from captioner.subtitles.grammar import NO_BREAK, break_costs
from captioner.subtitles.profiles import Limits

_LINE_BREAK = 0.6  # a bad break matters less between lines than between cues
_IMBALANCE = 5.0
_TOP_HEAVY = 1.3
_STUB = 2.5  # a line of a word or two


class Piece(NamedTuple):
    """What is never broken: a word, or a line's worth of a longer one."""

    text: str
    space: str  # what comes before it: nothing, a space or a no-break space
    word: int  # the index of its word


def pieces_of(words: Sequence[str], text: str, limits: Limits) -> Iterator[Piece]:
    """`text` tells where spaces were, which matters in scripts that use few."""
    at, last = 0, " "
    for index, word in enumerate(words):
        found = text.find(word, at, at + len(word) + 4)
        spaced = found > at if found >= 0 and index else not (is_unspaced(last) and is_unspaced(word[0]))
        space = text[at:found] if found > at and text[at:found] in NO_BREAK else " " * spaced
        at, last = max(found, at) + len(word), word[-1]
        for part in [word] if len(word) <= limits.line_length else _parts(word, limits):
            yield Piece(part, space, index)
            space = ""


def _parts(word: str, limits: Limits) -> Iterator[str]:
    if " " not in word and len(characters := split_words(word)) > 1:  # a whole clause in a script without spaces
        yield from (part for each in characters for part in _parts(each, limits))
        return
    part, length = "", 0.0
    for cluster in clusters(word):
        if part and length + limits.length(cluster) > limits.line_length:
            yield part
            part, length = "", 0.0
        part, length = part + cluster, length + limits.length(cluster)
    yield part


class Passage:
    """A run of pieces, measured once so that any stretch of it can be tried as a cue."""

    def __init__(self, pieces: Sequence[Piece], limits: Limits) -> None:
        self.pieces, self.limits = pieces, limits
        space = limits.length(" ")
        lengths = [limits.length(piece.text) for piece in pieces]
        # The stretch from i up to j has the length ends[j] - starts[i].
        self.ends = [0.0, *accumulate(n + space * len(piece.space) for n, piece in zip(lengths, pieces, strict=True))]
        self.starts = [*(end - length for end, length in zip(self.ends[1:], lengths, strict=True)), self.ends[-1]]
        costs = break_costs([piece.text for piece in pieces], [piece.space for piece in pieces], limits.language)
        self.costs = [0.0, *costs, 0.0]  # of a break ahead of each piece

    def line(self, start: int, end: int) -> str:
        return "".join(piece.space + piece.text for piece in self.pieces[start:end]).lstrip()

    def text(self, start: int, end: int) -> str:
        """On as few lines as it needs, even if those are more than the limit."""
        fewest = self._filled(start, end)
        best = self.layout(start, end, len(fewest) + 1)[1] if len(fewest) < 4 else ()
        return "\n".join(self.line(a, b) for a, b in pairwise((start, *(best or fewest), end)))

    def layout(self, start: int, end: int, lines: int) -> tuple[float, tuple[int, ...]]:
        """The cost and the breaks of the best layout on at most `lines` lines. The cost is infinite if none fits."""
        starts, ends, room = self.starts, self.ends, self.limits.line_length
        left, right = starts[start], ends[end]
        if right - left <= room or end - start == 1:
            return 0.0, ()
        best: tuple[float, tuple[int, ...]] = (inf, ())
        first = bisect_left(starts, right - ((room + 1) * (lines - 1) - 1), start + 1, end)  # the rest must fit below
        for at in range(first, end if lines > 1 else 0):
            top, rest = ends[at] - left, right - starts[at]
            if top > room:
                break
            below, breaks = (0.0, ()) if rest <= room else self.layout(at, end, lines - 1)
            skew = (top - rest / (len(breaks) + 1)) / room
            cost = below + _LINE_BREAK * self.costs[at] + _IMBALANCE * skew * skew * (_TOP_HEAVY if skew > 0 else 1)
            cost += _STUB * (min(top, rest) < room / 4)
            if cost < best[0]:
                best = cost, (at, *breaks)
        return best

    def _filled(self, start: int, end: int) -> tuple[int, ...]:
        breaks = [start]
        for at in range(start + 1, end):
            if self.ends[at + 1] - self.starts[breaks[-1]] > self.limits.line_length:
                breaks.append(at)
        return tuple(breaks[1:])


def wrap(text: str, limits: Limits) -> str:
    """The text with the best line breaks. If it is too long for a cue, it gets more lines than the limit."""
    text = unwrapped(text)
    pieces = list(pieces_of(split_words(text), text, limits))
    return Passage(pieces, limits).text(0, len(pieces))
