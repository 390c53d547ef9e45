"""The scale of a chart, for the window and the HTML report alike."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from captioner.evaluation.report import Measure, Report


class Axis(NamedTuple):
    ticks: tuple[float, ...]

    @classmethod
    def around(cls, values: Iterable[float], steps: int = 5) -> "Axis":
        """Round ticks that take in all the values."""
        values = list(values) or [0]
        low, high = min(values), max(values)
        rough = ((high - low) or abs(high) or 1) / steps
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first, last = math.floor(low / step), math.ceil(high / step)
        return cls(tuple(round(index * step, 10) for index in range(first, max(last, first + 1) + 1)))

    def place(self, value: float, start: float, end: float) -> float:
        return start + (end - start) * (value - self.ticks[0]) / ((self.ticks[-1] - self.ticks[0]) or 1)


def score_axis(report: Report, measure: Measure) -> Axis:
    scores = [system.scores[measure.name] for system in report.systems]
    return Axis.around([0, *(value for score in scores for value in (score.value or 0, *(score.interval or ())))])
