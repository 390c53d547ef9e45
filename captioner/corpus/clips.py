"""A clip with its texts, and what a person has said about it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

RATINGS = {
    5: "Perfect and natural",
    4: "Minor variations, meaning kept",
    3: "Acceptable, needs moderate changes",
    2: "Significant gaps",
    1: "Needs retranslating",
}
ACCEPTABLE = 3
BY_MODEL, BY_PERSON = "model-labelled", "person-verified"
PARTS = ("train", "dev", "test")
UNUSED = "unused"  # in no part: found faulty, or a draft by a speaker who is held out


class Clip(NamedTuple):
    """One row of a manifest. A tuple of plain values is several times as quick to make, copy and pickle."""

    id: str
    file: str  # the audio's absolute path
    language: str | None = None
    transcript: str = ""
    translation: str = ""
    speaker: str = ""
    dialect: str = ""
    rating: int | None = None
    verified: bool = True
    rejected: bool = False
    corrected: bool = False  # a person has changed the draft
    draft_transcript: str = ""  # the texts before that change
    draft_translation: str = ""
    labels: str = ""  # BY_MODEL or BY_PERSON; empty if the manifest does not say
    flags: str = ""  # reasons to listen closely, separated by commas
    duration_ms: int | None = None
    split: str = ""
    others: Mapping[str, str] = {}  # the user's own columns
    line: int = 0

    @property
    def audio(self) -> Path:
        return Path(self.file)

    def text(self, translated: bool) -> str:
        return self.translation if translated else self.transcript

    @property
    def voice(self) -> str:
        """What clips of one speaker share. A clip that names no speaker stands alone."""
        return self.speaker.casefold() or f"\0{self.file}"

    @property
    def needs_correction(self) -> bool:
        return self.rating is not None and self.rating < ACCEPTABLE and not (self.verified or self.rejected)

    @property
    def counts_as_verified(self) -> bool:
        return self.verified and not self.rejected

    @property
    def usable(self) -> bool:
        """Whether it may be trained on: nobody has found fault with it."""
        return not (self.rejected or self.needs_correction)


def total_ms(clips: Iterable[Clip]) -> int:
    return sum(clip.duration_ms or 0 for clip in clips)
