"""Speakers, punctuation and translation for finished utterances, on a thread that holds no caption up."""

import queue
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextvars import copy_context
from functools import partial

from captioner.domain.errors import Cancelled, explain
from captioner.domain.events import Event
from captioner.domain.live import Enriched, Trouble
from captioner.pipeline.engine import Engine
from captioner.pipeline.enrichment import Enrichment, sound_of
from captioner.pipeline.live_loading import optional_downloads
from captioner.pipeline.recognition import Heard
from captioner.pipeline.translation import Translation

_LATE_S = 10  # past this, the newest utterance goes first and the others wait for a lull
_MOST_WAITING = 100


class FollowUp:
    def __init__(self, engine: Engine, labels: Sequence[str | None], wake: threading.Event) -> None:
        self._engine, self._wake = engine, wake
        self._enrichments = {label: Enrichment(engine.choices) for label in labels}
        self._translation = Translation(engine.choices)
        self._what = "Translations" if engine.choices.translate_to else "Speakers and punctuation"
        self._waiting: deque[tuple[float, str | None, Heard]] = deque()
        self._changed = threading.Condition()
        self._results: queue.SimpleQueue[Event | Cancelled] = queue.SimpleQueue()
        self._owed = 0
        self._trouble = ""
        self._closed = False
        with optional_downloads():
            threading.Thread(target=copy_context().run, args=[self._work], name="follow-up", daemon=True).start()

    @property
    def busy(self) -> bool:
        return self._owed > 0

    def warm_up(self, language: str | None) -> None:
        self._translation.warm_up(language)
        for enrichment in self._enrichments.values():
            enrichment.warm_up(self._engine.recogniser(language))

    def add(self, label: str | None, heard: Heard) -> bool:
        """Whether there is anything to be done for this utterance."""
        target = self._engine.choices.translate_to
        if target in (None, heard.segments[0].language) and not self._enrichments[label].wanted(heard.recogniser):
            return False
        self._owed += 1
        with self._changed:
            self._waiting.append((time.monotonic(), label, heard))
            if len(self._waiting) > _MOST_WAITING:
                _, label, oldest = self._waiting.popleft()
                self._report(f"{self._what} are left out in places, as this computer cannot keep up.")
                self._results.put(Enriched(oldest.segments[0].start_ms, oldest.segments, label))
            self._changed.notify()
        return True

    def results(self) -> Iterator[Event]:
        while not self._results.empty():
            result = self._results.get()
            if isinstance(result, Cancelled):
                raise result
            self._owed -= isinstance(result, Enriched)
            yield result

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                late = time.monotonic() - self._waiting[0][0] > _LATE_S
                _, label, heard = self._waiting.pop() if late else self._waiting.popleft()
            try:
                self._follow(label, heard, late)
            except Cancelled as cancelled:
                self._results.put(cancelled)
            self._wake.set()

    def _follow(self, label: str | None, heard: Heard, late: bool) -> None:
        segments = list(heard.segments)
        try:
            segments = self._enrichments[label].enrich(segments, partial(sound_of, heard.stretch), heard.recogniser)
            segments = self._translation.push(segments) + self._translation.flush()
            self._report(f"{self._what} are running late." if late else "")
        except Exception as error:  # the captions themselves must go on
            self._report(f"{self._what} failed, but captions go on. {explain(error)}")
        self._results.put(Enriched(heard.segments[0].start_ms, tuple(segments), label))

    def _report(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            self._results.put(Trouble("enrichment", trouble, over=not trouble))
