"""How closely metrics follow ratings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Progress, emit
from captioner.evaluation.ratings_table import RATING, RATING_NAMES
from captioner.evaluation.report import Report
from captioner.evaluation.significance import Numbers
from captioner.storage.tables import column_key


@dataclass(frozen=True, eq=False)
class Correlation:
    """Coefficients are None where they are undefined: with a constant column or fewer than three points."""

    pearson: float | None
    spearman: float | None
    kendall: float | None
    x: Numbers = field(repr=False)  # the metric
    y: Numbers = field(repr=False)  # the rating

    @property
    def n(self) -> int:
        return len(self.x)


@dataclass(frozen=True)
class Correlations:
    against: str
    metrics: Mapping[str, Correlation]
    columns: tuple[str, ...] = ()  # all that could be correlated against
    sources: tuple[Path, ...] = ()


def correlate_columns(columns: Mapping[str, Numbers], against: str | None) -> Correlations:
    """Without `against`, a column named like a rating, or else the last."""
    keys = {column_key(name): name for name in columns}
    if len(columns) < 2:
        raise CaptionerError("Correlation needs two columns of numbers. Give a metric's scores and the ratings.")
    if against is None:
        against = next((key for word in RATING_NAMES for key in keys if key.startswith(word)), list(keys)[-1])
    if (target := keys.get(column_key(against))) is None:
        raise UsageError(f"There is no column of numbers called '{against}'. Choose one of {', '.join(columns)}.")
    found: dict[str, Correlation] = {}
    for name in columns:
        if name != target:
            emit(Progress("Correlating", len(found), len(columns) - 1))
            found[name] = _correlation(columns[name], columns[target])
    emit(Progress("Correlating", 1, 1))
    return Correlations(target, found, tuple(columns))


def segment_columns(report: Report) -> dict[str, Numbers]:
    """Each metric's score for every segment of every system, and the outputs' ratings if there are any."""
    columns = {
        measure.title: np.concatenate([system.scores[measure.name].lines for system in report.systems])
        for measure in report.measures
    }
    if any(system.ratings for system in report.systems):
        unrated = [None] * len(report.items)
        columns[RATING] = np.array([system.ratings or unrated for system in report.systems], float).ravel()
    return columns


def _correlation(x: Numbers, y: Numbers) -> Correlation:
    from scipy import stats

    both = np.isfinite(x) & np.isfinite(y)
    x, y = x[both], y[both]
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return Correlation(None, None, None, x, y)
    pearson, spearman, kendall = (float(test(x, y)[0]) for test in (stats.pearsonr, stats.spearmanr, stats.kendalltau))
    return Correlation(pearson, spearman, kendall, x, y)
