"""A live session's events, gathered into lines and then into a transcript."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from captioner.domain.events import Event
from captioner.domain.live import Enriched, Final, Gap, Utterance
from captioner.domain.text import join_words
from captioner.domain.transcript import Segment, Transcript, Word


def spoken_by(segment: Segment, source: str | None) -> Segment:
    return replace(segment, speaker=", ".join(filter(None, (source, segment.speaker))) or None)


def with_speakers(segments: Iterable[Segment]) -> str:
    """With each speaker's name before their words."""
    parts, speaker = [], None
    for segment in segments:
        named = segment.speaker not in (None, speaker)
        parts.append(f"{segment.speaker}: {segment.text}" if named else segment.text)
        speaker = segment.speaker or speaker
    return join_words(parts)


@dataclass(eq=False)
class Line:
    """An utterance, which grows until it is `closed`, or a gap."""

    source: str | None
    words: list[Word] = field(default_factory=list)
    language: str | None = None
    closed: bool = False
    pending: bool = False
    inference_ms: int | None = None
    enriched: tuple[Segment, ...] = ()
    gap: Gap | None = None

    @property
    def segments(self) -> tuple[Segment, ...]:
        if self.gap:
            return (Segment(self.gap.start_ms, self.gap.end_ms, str(self.gap), speaker=self.source),)
        segments = self.enriched or (Segment.of(self.words, self.language),)
        return tuple(spoken_by(segment, self.source) for segment in segments)

    @property
    def text(self) -> str:
        return with_speakers(self.segments)

    @property
    def clock(self) -> str:
        minutes, seconds = divmod(self.segments[0].start_ms // 1000, 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"

    @property
    def timing(self) -> str:
        if self.inference_ms is None:
            return ""
        spoken_ms = self.words[-1].end_ms - self.words[0].start_ms
        return f"({spoken_ms / 1000:.1f} s spoken, {self.inference_ms / 1000:.1f} s of inference)"

    @property
    def translation(self) -> str:
        return join_words(segment.translation or "" for segment in self.enriched)


class LiveLog:
    def __init__(self, translated_to: str | None = None) -> None:
        self.lines: list[Line] = []
        self._translated_to = translated_to
        self._open: dict[str | None, Line] = {}

    def add(self, event: Event) -> Line | None:
        """The line that the event made or changed, if any."""
        line = None
        if isinstance(event, Final):
            if event.source not in self._open:
                self._open[event.source] = Line(event.source, language=event.segment.language)
                self.lines.append(self._open[event.source])
            line = self._open[event.source]
            line.words += event.segment.words
        elif isinstance(event, Utterance) and (line := self._open.pop(event.source, None)):
            line.closed, line.inference_ms, line.pending = True, event.inference_ms, event.pending
        elif isinstance(event, Enriched):
            spoken = (each for each in reversed(self.lines) if each.words and each.source == event.source)
            if line := next((each for each in spoken if each.words[0].start_ms == event.start_ms), None):
                line.enriched, line.pending = event.segments, False
        elif isinstance(event, Gap):
            line = Line(event.source, closed=True, gap=event)
            self.lines.append(line)
        return line

    def transcript(self) -> Transcript:
        """Gaps are segments too, with a bracketed text and no words."""
        segments = sorted((each for line in self.lines for each in line.segments), key=lambda each: each.start_ms)
        languages = Counter(line.language for line in self.lines for _ in line.words if line.language)
        return Transcript(
            tuple(segments),
            max(languages, key=languages.__getitem__, default=None),
            self._translated_to,
            max((segment.end_ms for segment in segments), default=0),
        )
