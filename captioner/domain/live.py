"""What live captions tell their listener, and how it steers them. Times count from `Listening`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from captioner.domain.events import Event
from captioner.domain.transcript import Segment

MICROPHONE, SYSTEM, BOTH, PIPE = "microphone", "system", "both", "-"
YOU, THEM = "You", "Them"
FLOOR_DB = -90.0


class Controls:
    """Stops or pauses a session, from any thread or a signal handler."""

    def __init__(self) -> None:
        self.paused = False
        self.stopped = False

    def pause(self) -> None:
        self.paused = True

    def resume(self) -> None:
        self.paused = False

    def stop(self) -> None:
        """The words already spoken are finished first."""
        self.stopped = True


@dataclass(frozen=True, slots=True)
class Listening(Event):
    """The model is warm and the sources are open. `sources` are their names."""

    sources: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Partial(Event):
    """The words after the last final; replaces the last partial. `source` is YOU or THEM where there are two."""

    text: str
    source: str | None = None


@dataclass(frozen=True, slots=True)
class Final(Event):
    """A few words that never change. Clears the partial."""

    segment: Segment
    source: str | None = None


@dataclass(frozen=True, slots=True)
class Utterance(Event):
    """The finals since the last utterance make up a sentence, or were followed by a pause."""

    start_ms: int
    end_ms: int
    inference_ms: int
    source: str | None = None
    pending: bool = False  # an Enriched event is to come


@dataclass(frozen=True, slots=True)
class Enriched(Event):
    """The utterance that starts at `start_ms`, with its speakers, punctuation or translation."""

    start_ms: int
    segments: tuple[Segment, ...]
    source: str | None = None


@dataclass(frozen=True, slots=True)
class Gap(Event):
    """Sound that was not captioned."""

    start_ms: int
    end_ms: int
    reason: Literal["device", "paused", "slow"] = "device"
    source: str | None = None

    def __str__(self) -> str:
        cause = {"device": "no sound from the device", "paused": "paused", "slow": "skipped to catch up"}[self.reason]
        return f"[{(self.end_ms - self.start_ms) / 1000:.1f} s not captioned: {cause}]"


@dataclass(frozen=True, slots=True)
class Level(Event):
    """The peak of the last tenth of a second, in decibels below full scale."""

    decibels: float
    source: str | None = None


@dataclass(frozen=True, slots=True)
class Trouble(Event):
    """A state that the reader must know of. It lasts until one of the same kind and source comes with `over`."""

    kind: Literal["device", "silent", "slow", "language", "storage", "obs", "enrichment"]
    text: str
    over: bool = False
    source: str | None = None


@dataclass(frozen=True, slots=True)
class Kept(Event):
    """The session has ended and is in the history."""

    entry: Path
    has_audio: bool


@dataclass(frozen=True, slots=True)
class Ended(Event):
    """The last words are out, and the sources are closed."""
