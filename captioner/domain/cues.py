"""Cues: text on screen for a span of time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from captioner.domain.text import join_words
from captioner.domain.transcript import Segment, Transcript, Word

BOTTOM_CENTRE = 2


class Style(NamedTuple):
    italic: bool = False
    bold: bool = False
    underline: bool = False
    colour: str | None = None  # as #rrggbb


class Run(NamedTuple):
    text: str
    style: Style = Style()


@dataclass(frozen=True, slots=True)
class Cue:
    """On screen from `start_ms` up to, but not including, `end_ms`. Text is plain, with "\\n" between lines."""

    start_ms: int
    end_ms: int
    text: str
    words: tuple[Word, ...] = ()
    speaker: str | None = None
    translation: str | None = None
    language: str | None = None
    runs: tuple[Run, ...] = ()  # the styling that it was read with; empty if plain
    position: int = BOTTOM_CENTRE  # 1 to 9, as on a numeric keypad
    native: str = ""  # settings that only its own format can hold; they go with `Subtitles.native`

    @property
    def duration_ms(self) -> int:
        return self.end_ms - self.start_ms

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def shifted(self, by_ms: int) -> "Cue":
        words = tuple(word.shifted(by_ms) for word in self.words)
        return replace(self, start_ms=self.start_ms + by_ms, end_ms=self.end_ms + by_ms, words=words)

    def styled(self) -> list[Run]:
        """The text in runs. Styling outlives new line breaks and splits; other edits keep it only if it was uniform."""
        if not self.runs or "".join(run.text for run in self.runs) == self.text:
            return list(self.runs) or [Run(self.text)]
        styles = [run.style for run in self.runs for _ in "".join(run.text.split())]
        at = "".join("".join(run.text.split()) for run in self.runs).find("".join(self.text.split()))
        if at < 0 or not styles:
            return [Run(self.text, styles[0] if len(set(styles)) == 1 else Style())]
        return list(_in_runs(self.text, iter(styles[at:])))

    def runs_of(self, parts: Sequence[str]) -> list[tuple[Run, ...]]:
        """The styling of each of the texts that this cue's is cut into."""
        styles = (run.style for run in self.styled() for _ in "".join(run.text.split()))
        return [_in_runs(part, styles) if self.runs else () for part in parts]

    def as_segment(self) -> Segment:
        translation = self.translation and unwrapped(self.translation)
        text = unwrapped(self.text)
        return Segment(self.start_ms, self.end_ms, text, self.words, self.language, self.speaker, translation)


@dataclass(frozen=True, slots=True)
class Subtitles:
    """Cues in order of their starts. `language` is that of cues that name none."""

    cues: tuple[Cue, ...] = ()
    language: str | None = None
    translated_to: str | None = None
    duration_ms: int | None = None
    frame_rate: float | None = None
    native: tuple[str, str] = ("", "")  # the format that was read, and its header of styles and regions

    def as_transcript(self) -> Transcript:
        segments = tuple(cue.as_segment() for cue in self.cues)
        return Transcript(segments, self.language, self.translated_to, self.duration_ms, self.frame_rate)


def unwrapped(text: str) -> str:
    """The lines of a cue as one."""
    return join_words(line.strip() for line in text.split("\n"))


def _in_runs(text: str, styles: Iterator[Style]) -> tuple[Run, ...]:
    """Takes one style for each character that is not a space."""
    style = Style()
    each = [(c, style := style if c.isspace() else next(styles, style)) for c in text]
    return tuple(Run("".join(c for c, _ in group), key) for key, group in groupby(each, key=lambda pair: pair[1]))
