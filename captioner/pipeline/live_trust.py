"""When a live word can be trusted enough to be shown, and to settle."""

from collections.abc import Sequence
from statistics import fmean

from captioner.domain.transcript import Word

_AGREED_MS = 740  # a word this old settles if two passes agree on it
_DOUBTED_MS = 1_800  # or this old, if the recogniser is not sure of it
OLD_MS = 2_400  # or this old, whatever the passes say
_PATIENCE = 2  # times as long in unclear speech
_SURE = 0.8
_CLEAR = 0.8
_WORTH_SHOWING = 0.7  # recognisers guess how a cut-off word goes on
_WHOLE_MS = 300  # a newer word may be cut off
_MEMORY_MS = 1_300


class Clarity:
    """A running mean of how sure the recogniser is. A strong accent or a noisy room keeps it low."""

    def __init__(self) -> None:
        self._mean: float | None = None
        self._at_ms = 0

    @property
    def low(self) -> bool:
        return self._mean is not None and self._mean < _CLEAR

    def hear(self, words: Sequence[Word], now_ms: int) -> None:
        if known := [word.probability for word in words if word.probability and now_ms - word.end_ms >= _WHOLE_MS]:
            before, weight = self._mean or fmean(known), min(abs(now_ms - self._at_ms) / _MEMORY_MS, 0.5)
            self._mean, self._at_ms = before + weight * (fmean(known) - before), now_ms


def is_sure(word: Word, enough: float = _SURE) -> bool:
    return word.probability is None or word.probability >= enough


def ripe(fresh: Sequence[Word], steady: Sequence[bool], now_ms: int, unclear: bool) -> int:
    """How many of the words have settled. The last one waits, since its punctuation depends on what follows."""
    for at, word in enumerate(fresh):
        agreed = steady[at] and at + 1 < len(fresh)
        wait_ms = (_AGREED_MS if is_sure(word) else _DOUBTED_MS) if agreed else OLD_MS
        if now_ms - word.end_ms < wait_ms * (_PATIENCE if unclear else 1):
            return at
    return len(fresh)


def worth_showing(fresh: Sequence[Word], steady: Sequence[bool]) -> int:
    """All but the last few words, if those are new and doubtful."""
    count = len(fresh)
    for at in reversed(range(max(count - 3, 0), count)):
        if not steady[at] and not is_sure(fresh[at], _WORTH_SHOWING):
            count = at if at + 1 == count or not steady[at + 1] else count
    return count
