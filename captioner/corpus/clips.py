"""A clip with its texts, and what a person has said about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

RATINGS = {
    5: "Perfect and natural",
    4: "Minor variations, meaning kept",
    3: "Acceptable, needs moderate changes",
    2: "Significant gaps",
    1: "Needs retranslating",
}
ACCEPTABLE = 3


@dataclass(frozen=True, slots=True)
class Clip:
    """One row of a manifest."""

    id: str
    audio: Path  # absolute
    language: str | None = None
    transcript: str = ""
    translation: str = ""
    speaker: str = ""
    dialect: str = ""
    rating: int | None = None
    verified: bool = True
    rejected: bool = False
    corrected: bool = False  # a person has changed the draft
    labels: str = ""  # "model-labelled" or "person-verified"; empty if the manifest does not say
    flags: str = ""  # reasons to listen closely, separated by commas
    duration_ms: int | None = None
    split: str = ""
    others: Mapping[str, str] = field(default_factory=dict)  # the user's own columns
    line: int = field(default=0, compare=False)

    def text(self, translated: bool) -> str:
        return self.translation if translated else self.transcript

    @property
    def needs_correction(self) -> bool:
        return self.rating is not None and self.rating < ACCEPTABLE and not (self.verified or self.rejected)
