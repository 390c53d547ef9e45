"""What a training run reports as it goes, and when it ends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from captioner.domain.events import Event


@dataclass(frozen=True, slots=True)
class Trained(Event):
    """A point of the loss curve. Steps count from 1."""

    step: int
    steps: int
    loss: float


@dataclass(frozen=True, slots=True)
class Evaluated(Event):
    """A point of the dev curve. Step 0 is the base model."""

    step: int
    metric: str
    score: float
    loss: float
    kept: bool  # the best so far


@dataclass(frozen=True)
class Judge:
    """Scores what the model writes for the dev clips."""

    metric: str
    lower_is_better: bool
    score: Callable[[Sequence[str]], float]
    noise: float  # a difference in the score that chance alone would give


@dataclass(frozen=True)
class Tuned:
    """A finished run."""

    folder: Path
    base: str
    language: str | None
    translate_to: str | None
    held_out: Path  # a manifest on which to compare the model with its base
    losses: Sequence[float]  # one for each step
    evaluations: Sequence[Evaluated]

    @property
    def best(self) -> Evaluated:
        return next(point for point in reversed(self.evaluations) if point.kept)

    def __str__(self) -> str:
        before, best = self.evaluations[0], self.best
        if not best.step:
            return f"Nothing beat {self.base}'s dev {best.metric} of {best.score:.1f}, so its own weights are kept."
        when = f"step {best.step} of {len(self.losses)}"
        return f"Dev {best.metric} went from {before.score:.1f} to {best.score:.1f} ({when})."
