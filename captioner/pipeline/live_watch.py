"""Tells the reader when captions cannot be trusted: nothing is heard, or they run late."""

import math
from collections import deque
from collections.abc import Iterator

from captioner.domain.events import Event
from captioner.domain.live import FLOOR_DB, Level, Trouble

_LEVEL_S = 0.1
_SILENT_DB = -66
_FIRST_SILENCE_S, _LATER_SILENCE_S = 6, 20
_LATE_S, _ON_TIME_S = 1.5, 0.8
_LATE_PASSES, _ON_TIME_PASSES = 3, 10


class Watch:
    """One for each source. Times are in seconds by any clock."""

    def __init__(self, name: str, label: str | None, now: float) -> None:
        self._name, self._label = name, label
        self._measured_at = now
        self._silent_at = now + _FIRST_SILENCE_S
        self._silent = self._slow = False
        self._lags: deque[float] = deque(maxlen=_ON_TIME_PASSES)

    def level_is_due(self, now: float) -> bool:
        return now - self._measured_at >= _LEVEL_S

    def level(self, peak: float, now: float, *, excused: bool) -> Iterator[Event]:
        """Silence is `excused` while its cause is known: a pause, or a lost device."""
        decibels = max(20 * math.log10(peak), FLOOR_DB) if peak > 0 else FLOOR_DB
        self._measured_at = now
        yield Level(decibels, self._label)
        if excused or decibels > _SILENT_DB:
            self._silent_at = now + (_FIRST_SILENCE_S if excused else _LATER_SILENCE_S)
        if self._silent != (now >= self._silent_at):
            self._silent = not self._silent
            text = f"Nothing is heard from {self._name}. Check that it is the right source and is not muted."
            yield Trouble("silent", text if self._silent else "", not self._silent, self._label)

    def passed(self, lag_s: float) -> Iterator[Event]:
        self._lags.append(lag_s)
        latest = list(self._lags)[-_LATE_PASSES:]
        if not self._slow and len(latest) == _LATE_PASSES and min(latest) > _LATE_S:
            self._slow = True
            text = (
                "This computer cannot keep up, so captions come later and are updated less often. "
                "Close other programs or choose a smaller model."
            )
            yield Trouble("slow", text, source=self._label)
        elif self._slow and max(self._lags) < _ON_TIME_S:
            self._slow = False
            yield Trouble("slow", "Captions have caught up.", True, self._label)
