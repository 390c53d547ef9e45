"""The last few paragraphs of live captions, for displays that roll. Text is only ever added at a paragraph's end."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from captioner.domain.events import Event
from captioner.domain.live import Enriched, Final, Gap, Partial, Utterance
from captioner.domain.text import join_words

_KEPT = 24
_LONG = 400  # characters, after which a paragraph ends with its utterance
_PAUSE_S = 3
_FADED_S = 15


@dataclass(eq=False)
class Paragraph:
    source: str | None
    final: str = ""
    partial: str = ""
    at_rest: bool = False  # between utterances

    @property
    def settled(self) -> str:
        return f"{self.source}: {self.final}" if self.source else self.final

    @property
    def text(self) -> str:
        return join_words([self.settled.rstrip(), self.partial])


class Roll:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.spoken: deque[Paragraph] = deque(maxlen=_KEPT)
        self.translated: deque[Paragraph] = deque(maxlen=_KEPT)
        self._translated_to: dict[str | None, int] = {}
        self._clock = clock
        self._changed_at = clock()

    def add(self, event: Event) -> bool:
        """Whether anything to be shown has changed. Any event will clear captions that have grown old."""
        match event:
            case Partial():
                paragraph = self._paragraph(event.source)
                paragraph.partial = event.text
                if not paragraph.final and not paragraph.partial:
                    self.spoken.remove(paragraph)
            case Final():
                paragraph = self._paragraph(event.source)
                paragraph.final, paragraph.partial = join_words([paragraph.final, event.segment.text]), ""
            case Gap():
                self.spoken.append(Paragraph("", str(event), at_rest=True))
            case Enriched() if translation := join_words(each.translation or "" for each in event.segments):
                if event.start_ms < self._translated_to.get(event.source, 0):  # a latecomer
                    return False
                self._translated_to[event.source] = event.start_ms
                if not self._goes_on(self.translated, event.source):
                    self.translated.append(Paragraph(event.source))
                self.translated[-1].final = join_words([self.translated[-1].final, translation])
            case Utterance():
                for paragraph in self.spoken:
                    paragraph.at_rest |= paragraph.source == event.source and not paragraph.partial
                return False
            case _:
                return self._fade()
        self._changed_at = self._clock()
        return True

    def _paragraph(self, source: str | None) -> Paragraph:
        last = next((each for each in reversed(self.spoken) if each.source == source), None)
        paused = self._clock() - self._changed_at > _PAUSE_S
        if last is None or (last.at_rest and (paused or not self._goes_on(self.spoken, source))):
            self.spoken.append(last := Paragraph(source))
        last.at_rest = False
        return last

    @staticmethod
    def _goes_on(paragraphs: deque[Paragraph], source: str | None) -> bool:
        return bool(paragraphs) and paragraphs[-1].source == source and len(paragraphs[-1].final) < _LONG

    def _fade(self) -> bool:
        if not (self.spoken or self.translated) or self._clock() - self._changed_at < _FADED_S:
            return False
        self.spoken.clear()
        self.translated.clear()
        return True
