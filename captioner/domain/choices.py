"""What a user can choose about recognition, for files and live alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from captioner.domain.errors import UsageError
from captioner.domain.languages import language_code

DEVICES = ("auto", "cpu", "cuda", "mps")


@dataclass(frozen=True)
class Choices:
    """None lets Captioner decide. Jobs take these fields as keywords: `job(..., **vars(choices))`."""

    model: str | None = None
    language: str | None = None
    translate_to: str | None = None
    translator: str | None = None
    vocabulary: Sequence[str] = ()
    speakers: bool = False
    speaker_count: int | None = None
    device: str = "auto"
    threads: int | None = None
    options: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("language", "translate_to"):
            value = getattr(self, name)
            object.__setattr__(self, name, None if value in (None, "auto") else language_code(value))
        for name in ("speaker_count", "threads"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise UsageError(f"The {name.replace('_', ' ')} must be 1 or more, not {value}.")
        if isinstance(self.vocabulary, str):
            raise UsageError("The vocabulary must be a list of terms, not one string.")
        if self.device not in DEVICES:
            raise UsageError(f"'{self.device}' is not a device. Choose one of {', '.join(DEVICES)}.")
        if self.translator and not self.translate_to:
            raise UsageError("A translator needs a target language. Add --translate-to.")
        object.__setattr__(self, "model", str(self.model) if self.model else None)
        object.__setattr__(
            self, "vocabulary", tuple(" ".join(term.split()) for term in self.vocabulary if term.strip())
        )
        object.__setattr__(self, "speakers", self.speakers or self.speaker_count is not None)
