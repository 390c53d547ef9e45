"""The result of scoring: plain values that pickle quickly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from captioner.domain.errors import UsageError
from captioner.evaluation.alignment import Step
from captioner.evaluation.significance import Difference, Numbers, interval, paired_test


def usual_metrics(translating: bool) -> tuple[str, ...]:
    """For systems that are run, whose task is known."""
    return ("bleu", "chrf++", "ter") if translating else ("wer", "mer", "cer")


class Measure(NamedTuple):
    """A metric, as far as showing it goes."""

    name: str
    title: str
    lower_is_better: bool


@dataclass(frozen=True, eq=False)
class Score:
    value: float | None  # None if undefined, as for an empty reference
    signature: str
    counts: Mapping[str, int]
    samples: Numbers = field(repr=False)  # the score of each resample
    lines: Numbers = field(repr=False)  # the score of each segment; empty without details
    marks: Numbers = field(repr=False)  # a fingerprint of each segment's counts

    @property
    def interval(self) -> tuple[float, float] | None:
        return interval(self.samples)


class Group(NamedTuple):
    """The scores of one speaker, dialect or the like."""

    kind: str
    name: str
    segments: int
    scores: Mapping[str, float | None]


@dataclass(frozen=True)
class Cost:
    """What running a system took, loading aside."""

    audio_seconds: float
    seconds: float
    peak_memory_mb: float

    @property
    def speed(self) -> float | None:
        """Seconds of audio in a second."""
        return self.audio_seconds / self.seconds if self.seconds else None


@dataclass(frozen=True)
class System:
    name: str
    outputs: Sequence[str] = field(repr=False)  # one for each segment
    failures: Mapping[int, str] = field(default_factory=dict)  # why a segment has no output; it is scored as empty
    ratings: Sequence[float | None] = field(default=(), repr=False)
    recut: str = ""
    cost: Cost | None = None
    scores: Mapping[str, Score] = field(default_factory=dict)
    confusions: Sequence[tuple[Step, int]] = field(default=(), repr=False)
    groups: Sequence[Group] = field(default=(), repr=False)


class Item(NamedTuple):
    """A segment of the reference."""

    id: str
    references: tuple[str, ...]
    audio: str = ""
    start_ms: int | None = None
    end_ms: int | None = None
    groups: Mapping[str, str] = {}


@dataclass(frozen=True)
class Report:
    measures: Sequence[Measure]
    systems: Sequence[System]
    items: Sequence[Item] = field(repr=False)
    normaliser: str = "basic"  # that of the alignments
    samples: int = 0
    baseline: int = 0
    notes: Sequence[str] = ()
    sources: Sequence[Path] = field(default=(), repr=False)  # never to be overwritten by an export

    def __getstate__(self) -> dict[str, Any]:
        """Columns pickle several times as fast as named tuples, and the window waits for this."""
        return vars(self) | {"items": list(zip(*self.items, strict=True))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, items=list(map(Item._make, zip(*state["items"], strict=True))))

    @property
    def detailed(self) -> bool:
        return len(self.systems[0].scores[self.measures[0].name].lines) > 0

    def badness(self, measure: Measure, system: System | None = None) -> Numbers:
        """For each segment, higher where the system, or the worst system, does worse."""
        lines = np.array([each.scores[measure.name].lines for each in ([system] if system else self.systems)])
        worst: Numbers = np.nan_to_num(lines if measure.lower_is_better else -lines, nan=-np.inf).max(axis=0)
        return worst

    def system(self, name: str) -> System:
        return self.systems[find_system([system.name for system in self.systems], name)]

    def against(self, baseline: str) -> "Report":
        return replace(self, baseline=find_system([system.name for system in self.systems], baseline))

    def ranked(self, measure: Measure | None = None) -> list[System]:
        """Best first."""
        by = measure or self.measures[0]

        def rank(system: System) -> float:
            value = system.scores[by.name].value
            return np.inf if value is None else value if by.lower_is_better else -value

        return sorted(self.systems, key=rank)

    def best(self, measure: Measure) -> float | None:
        """None if there is nothing to beat."""
        return self.ranked(measure)[0].scores[measure.name].value if len(self.systems) > 1 else None

    def difference(self, system: System, measure: Measure) -> Difference | None:
        """None for the baseline itself, or where a score is undefined."""
        baseline = self.systems[self.baseline]
        ours, theirs = system.scores[measure.name], baseline.scores[measure.name]
        if system is baseline or ours.value is None or theirs.value is None:
            return None
        differing = int((ours.marks != theirs.marks).sum())
        return paired_test(ours.value - theirs.value, ours.samples - theirs.samples, differing, measure.lower_is_better)


def find_system(names: Sequence[str], wanted: str) -> int:
    """By its name, or by the path that it was named after."""
    path = Path(wanted)
    for form in (wanted, path.name, path.stem, path.parent.name):
        if form in names:
            return names.index(form)
    raise UsageError(f"There is no system '{wanted}'. Choose one of {', '.join(names)}.")
