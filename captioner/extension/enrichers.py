"""The contract of an enricher: it adds to recognised segments, such as speakers or punctuation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from captioner.domain.choices import Choices
from captioner.domain.sound import Audio
from captioner.domain.transcript import Segment
from captioner.extension.recognisers import Recogniser
from captioner.extension.specs import Spec


class Enricher(ABC):
    """One instance serves one recording or live source."""

    def prepare(self, choices: Choices) -> None:  # noqa: B027
        """Called once, before anything else."""

    @abstractmethod
    def enrich(self, segment: Segment, audio: Audio) -> Sequence[Segment]:
        """The segment, changed or split. `audio` runs from its start to its end."""

    def finish(self, segments: Sequence[Segment]) -> Sequence[Segment]:
        """Revise a file's segments with all of them in view."""
        return segments


@dataclass(frozen=True, kw_only=True)
class EnricherSpec(Spec[Enricher]):
    wanted: Callable[[Choices, Recogniser], bool] = lambda choices, recogniser: True
