"""The contract of a recogniser: clips of speech in, timed words out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from captioner.domain.sound import Audio
from captioner.domain.transcript import Word
from captioner.extension.specs import Checkpoint, Spec

if TYPE_CHECKING:
    from captioner.extension.training import Trainee


@dataclass(frozen=True, slots=True)
class Request:
    language: str | None = None
    translate_to: str | None = None  # only ever one of the recogniser's `translates_to`
    vocabulary: Sequence[str] = ()
    hurry: bool = False  # a live pass: delay matters most
    careful: bool = False  # a second try after a bad result: take no short cuts


@dataclass(frozen=True, slots=True)
class Recognition:
    """One clip's result. Give `words`, timed from the clip's start, or else plain `text`."""

    words: Sequence[Word] = ()
    text: str = ""
    language: str | None = None
    truncated: bool = False  # the model hit its token limit


class Recogniser(ABC):
    languages: Collection[str] | None = None  # None for any
    translates_to: Collection[str] = ()
    punctuates: bool = True
    detects_language: bool = False
    batch_size: int = 1  # how many clips it likes at once
    fixed_window: bool = False  # a short clip costs as much as a full one, so clips should be full

    @abstractmethod
    def recognise(self, clips: Sequence[Audio], request: Request) -> Sequence[Recognition]:
        """One result for each clip, in order."""

    def window_ms(self, language: str | None) -> int:
        """The longest clip that it takes."""
        return 20_000

    def detect_language(self, clip: Audio, careful: bool) -> dict[str, float]:
        """Probabilities by language code; empty if it cannot tell. Unless `careful`, a quick guess will do."""
        return {}


@dataclass(frozen=True, kw_only=True)
class RecogniserSpec(Spec[Recogniser]):
    word_times: bool = True
    trainee: Callable[[Checkpoint], "Trainee"] | None = None  # makes its checkpoints trainable
