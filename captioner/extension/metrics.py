"""The contract of a metric."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from captioner.extension.specs import Spec


class Metric(ABC):
    @abstractmethod
    def statistics(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Sequence[Sequence[float]]:
        """Numbers for each line that can be summed over lines."""


@dataclass(frozen=True, kw_only=True)
class MetricSpec(Spec[Metric]):
    pass
