"""The last few paragraphs of live captions, for displays that roll."""

import time
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from captioner.domain.events import Event
from captioner.domain.live import Enriched, Final, Gap, Partial, Utterance
from captioner.domain.live_log import with_speakers
from captioner.domain.text import join_words
from captioner.domain.transcript import Segment

_KEPT = 24
_LONG = 400  # characters, after which a paragraph ends with its utterance
_PAUSE_S = 3
_FADED_S = 15


@dataclass(eq=False)
class Paragraph:
    source: str | None
    segments: list[Segment] = field(default_factory=list)
    partial: str = ""
    at_rest: bool = False  # between utterances

    @property
    def words(self) -> str:
        return join_words([with_speakers(self.segments), self.partial])

    @property
    def text(self) -> str:
        return f"{self.source}: {self.words}" if self.source else self.words


class Roll:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.spoken: deque[Paragraph] = deque(maxlen=_KEPT)
        self.translated: deque[Paragraph] = deque(maxlen=_KEPT)
        self.translating = False  # a translation has come: a model that translates directly gives none
        self._translated_to: dict[str | None, int] = {}
        self._clock = clock
        self._changed_at = clock()

    def add(self, event: Event) -> bool:
        """Whether anything to be shown has changed. Any event will clear captions that have grown old."""
        match event:
            case Partial():
                paragraph = self._paragraph(event.source)
                paragraph.partial = event.text
                if not paragraph.words:
                    self.spoken.remove(paragraph)
            case Final():
                paragraph = self._paragraph(event.source)
                paragraph.segments.append(event.segment)
                paragraph.partial = ""
            case Gap():
                self.spoken.append(Paragraph("", [Segment(event.start_ms, event.end_ms, str(event))], at_rest=True))
            case Enriched():
                self._rewrite(event)
                self._translate(event)
            case Utterance():
                for paragraph in self.spoken:
                    paragraph.at_rest |= paragraph.source == event.source and not paragraph.partial
                return False
            case _:
                return self._fade()
        self._changed_at = self._clock()
        return True

    def _rewrite(self, event: Enriched) -> None:
        """The same words again, with their speakers and punctuation."""
        for paragraph in self.spoken:
            if paragraph.source == event.source and event.segments:
                starts = [segment.start_ms for segment in paragraph.segments]
                first, last = bisect_left(starts, event.start_ms), bisect_left(starts, event.segments[-1].end_ms)
                if event.start_ms in starts:
                    paragraph.segments[first:last] = event.segments

    def _translate(self, event: Enriched) -> None:
        segments = [replace(each, text=each.translation) for each in event.segments if each.translation]
        if segments and event.start_ms >= self._translated_to.get(event.source, 0):  # a latecomer would confuse
            self.translating, self._translated_to[event.source] = True, event.start_ms
            if not self._goes_on(self.translated, event.source):
                self.translated.append(Paragraph(event.source))
            self.translated[-1].segments += segments

    def _paragraph(self, source: str | None) -> Paragraph:
        last = next((each for each in reversed(self.spoken) if each.source == source), None)
        paused = self._clock() - self._changed_at > _PAUSE_S
        if last is None or (last.at_rest and (paused or not self._goes_on(self.spoken, source))):
            self.spoken.append(last := Paragraph(source))
        last.at_rest = False
        return last

    @staticmethod
    def _goes_on(paragraphs: deque[Paragraph], source: str | None) -> bool:
        return bool(paragraphs) and paragraphs[-1].source == source and len(paragraphs[-1].words) < _LONG

    def _fade(self) -> bool:
        if not (self.spoken or self.translated) or self._clock() - self._changed_at < _FADED_S:
            return False
        self.spoken.clear()
        self.translated.clear()
        return True
