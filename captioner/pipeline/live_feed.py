"""Reads a source on a thread of its own, so that no sound is lost while the recogniser is busy."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextvars import copy_context

import numpy as np

from captioner.audio.sources import POLL_S, Block, Item, Source
from captioner.domain.errors import explain
from captioner.domain.live import Controls, Gap, Trouble
from captioner.domain.sound import SAMPLE_RATE, SAMPLES_PER_MS, Audio

MOST_BEHIND = 30 * SAMPLE_RATE
_AFTER_SKIP = 3 * SAMPLE_RATE

Keeper = Callable[[int, Audio], None]


class Feed:
    """Holds a bounded backlog. Past the bound a source that can wait does so; any other is skipped, with a gap."""

    def __init__(self, source: Source, controls: Controls, wake: threading.Event, keep: Keeper | None) -> None:
        self.error: BaseException | None = None
        self._source, self._controls, self._wake, self._keep = source, controls, wake, keep
        self._items: deque[tuple[float, Item]] = deque()
        self._lock = threading.Lock()
        self._backlog = 0
        self._peak = 0.0
        self._sounding_at = self._started = time.monotonic()
        self._reading, self._abandoned = True, False
        self._thread = threading.Thread(target=copy_context().run, args=[self._read], name="feed", daemon=True)

    def start(self, started: float) -> None:
        self._sounding_at = self._started = started
        self._thread.start()

    def abandon(self) -> None:
        """Call after stopping the controls."""
        self._abandoned = True
        if self._thread.is_alive():
            self._thread.join(3)

    @property
    def exhausted(self) -> bool:
        return not self._reading and not self._items

    @property
    def lag_s(self) -> float:
        """How long ago the sound that was last taken was spoken."""
        return time.monotonic() - self._sounding_at

    def peak(self) -> float:
        """Since the last call."""
        peak, self._peak = self._peak, 0
        return peak

    def take(self) -> Item | None:
        with self._lock:
            if not self._items:
                return None
            came_at, item = self._items.popleft()
            if isinstance(item, Block):
                self._backlog -= len(item.audio)
                # A pipe may run ahead of the clock, or start late.
                self._sounding_at = max(came_at, self._started + item.end / SAMPLE_RATE)
            return item

    def _read(self) -> None:
        try:
            for item in self._source.items(self._controls, self._started):
                if isinstance(item, Block) and len(item.audio):
                    self._peak = max(self._peak, float(np.abs(item.audio).max()))
                    self._record(item)
                self._put(item)
                while self._source.can_wait and self._backlog >= MOST_BEHIND and not self._abandoned:
                    time.sleep(POLL_S)
        except BaseException as error:
            self.error = error
        self._put(Block.break_at(0))
        self._reading = False
        self._wake.set()

    def _record(self, block: Block) -> None:
        try:
            if self._keep:
                self._keep(block.start, block.audio)
        except OSError as error:
            self._keep = None
            self._put(Trouble("storage", f"The sound is no longer being kept. {explain(error)}"))

    def _put(self, item: Item) -> None:
        with self._lock:
            self._items.append((time.monotonic(), item))
            self._backlog += len(item.audio) if isinstance(item, Block) else 0
            if self._backlog > MOST_BEHIND and not self._source.can_wait:
                self._skip()
        self._wake.set()

    def _skip(self) -> None:
        """Drop the oldest sound. News of it, and any other news among it, stays in the queue."""
        news: list[tuple[float, Item]] = []
        skipped: list[Block] = []
        while self._backlog > _AFTER_SKIP:
            came_at, item = self._items.popleft()
            if not isinstance(item, Block):
                news.append((came_at, item))
            elif len(item.audio):
                skipped.append(item)
                self._backlog -= len(item.audio)
        gap = Gap(skipped[0].start // SAMPLES_PER_MS, skipped[-1].end // SAMPLES_PER_MS, "slow")
        if news and isinstance(earlier := news[-1][1], Gap) and earlier.reason == "slow":
            gap = Gap(earlier.start_ms, gap.end_ms, "slow")
            news.pop()
        self._items.extendleft(reversed([*news, (came_at, gap)]))
