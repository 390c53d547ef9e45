"""The contract of a metric: numbers for each line that can be summed, and a score from the sums.

Intervals, significance and scores by speaker all come from summing other selections of lines, so every metric has them.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from captioner.domain.text import is_unspaced, split_words
from captioner.extension.specs import Spec

Row = Sequence[float]

_SPACES = re.compile(r"\s\s+")
_SAMPLED_LINES = 500


@dataclass(frozen=True)
class Task:
    """What is about to be scored. `references[i]` holds the references of line i, already normalised."""

    references: Sequence[Sequence[str]] = ()
    language: str | None = None
    normaliser: str = "none"

    @cached_property
    def letters(self) -> str:
        """A sample of the references' letters, from which to tell their script."""
        lines = self.references[:: len(self.references) // _SAMPLED_LINES + 1]
        return "".join(filter(str.isalpha, "".join(line[0][:200] for line in lines)))

    @cached_property
    def unspaced(self) -> bool:
        """Whether much of the text is in a script that puts no spaces between words."""
        return not self.letters.isascii() and 5 * sum(map(is_unspaced, self.letters)) > len(self.letters)

    def words(self, text: str) -> list[str]:
        """The units of a word error rate. Normalised text is also cut at each character of an unspaced script."""
        if self.normaliser != "none":
            return split_words(text)
        return [word for word in _SPACES.sub(" ", text).strip().split(" ") if word]


class Metric(ABC):
    """One instance serves one scoring job. Scores are on a 0-100 scale."""

    task = Task()
    batch_size = 1000  # lines between two reports of progress

    def prepare(self, task: Task) -> None:
        """Called once, before anything else."""
        self.task = task

    @abstractmethod
    def statistics(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Sequence[Row]:
        """One row for each hypothesis, all of one length. `references[i]` are those of `hypotheses[i]`."""

    @abstractmethod
    def score(self, totals: Row) -> float | None:
        """The score of the lines whose rows add up to `totals`; None if it is undefined."""

    def line_score(self, row: Row) -> float | None:
        return self.score(row)

    def counts(self, totals: Row) -> Mapping[str, int]:
        """Figures to show beside the score."""
        return {}

    def signature(self) -> str:
        """What else someone needs to reproduce the score, as 'key:value|key:value'."""
        return ""


class MeanMetric(Metric):
    """The mean of the lines' scores, each against its best reference. Write `rate` and nothing else."""

    @abstractmethod
    def rate(self, hypothesis: str, reference: str) -> float | None:
        """One line's score. None leaves the line out of the mean, and the report says how many were left out."""

    def best(self, ratings: Sequence[float]) -> float:
        """Override with `min` if lower is better."""
        return max(ratings)

    def statistics(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Sequence[Row]:
        rows: list[Row] = []
        for hypothesis, choices in zip(hypotheses, references, strict=True):
            ratings = [rating for choice in choices if (rating := self.rate(hypothesis, choice)) is not None]
            rows.append((self.best(ratings), 1, 0) if ratings else (0, 0, 1))
        return rows

    def score(self, totals: Row) -> float | None:
        return totals[0] / totals[1] if totals[1] else None

    def counts(self, totals: Row) -> Mapping[str, int]:
        return {"rated": round(totals[1]), "unrated": round(totals[2])} if totals[2] else {}


@dataclass(frozen=True, kw_only=True)
class MetricSpec(Spec[Metric]):
    label: str = ""  # as a table's heading; the name if empty
    lower_is_better: bool = False
    several_references: bool = True  # if False, it is given only the first
    normaliser: str = "none"  # applied unless the user chooses another
    default: bool = False  # scored when the user names no metric

    @property
    def title(self) -> str:
        return self.label or self.name
