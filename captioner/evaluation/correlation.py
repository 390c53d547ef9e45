"""How closely metrics follow ratings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, Progress, emit
from captioner.evaluation.report import Report
from captioner.evaluation.significance import Numbers
from captioner.storage.tables import Table, column_key, parse_number, read_table

RATING = "rating"
_MISSING = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none", "undefined", "#div/0!", "?"}
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|avg|median|overall)[.:]?", re.IGNORECASE)
_LABELS = ("id", "system", "name", "model", "segment", "speaker", "line", "")
_RATINGS = (RATING, "human", "mos", "judge")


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
        against = next((key for word in _RATINGS for key in keys if key.startswith(word)), list(keys)[-1])
    if (target := keys.get(column_key(against))) is None:
        raise UsageError(f"There is no column of numbers called '{against}'. Choose one of {', '.join(columns)}.")
    found: dict[str, Correlation] = {}
    for name in columns:
        if name != target:
            emit(Progress("Correlating", len(found), len(columns) - 1))
            found[name] = _correlation(columns[name], columns[target])
    emit(Progress("Correlating", 1, 1))
    return Correlations(target, found, tuple(columns))


def table_columns(path: Path, against: str | None = None) -> dict[str, Numbers]:
    """The columns that hold numbers, with NaN for an empty cell."""
    table = read_table(path, [against] if against else _RATINGS)
    if sums := [row for row in table.rows if _SUMMARY.fullmatch(row.cells[0])]:
        emit(Notice(f"The row '{sums[0].cells[0]}' sums up the others, so it is left out."))
        table = replace(table, rows=[row for row in table.rows if not _SUMMARY.fullmatch(row.cells[0])])
    columns = {}
    for index, name in enumerate(table.columns):
        wanted = against is not None and index == table.find(against)
        if (wanted or column_key(name) not in _LABELS) and (values := _numbers(table, index, wanted)) is not None:
            columns[name] = values
    return columns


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


def _numbers(table: Table, index: int, wanted: bool) -> Numbers | None:
    cells = [(line, cells[index]) for line, cells in table.rows]
    values = [parse_number(cell.rstrip("% \u00a0")) for _, cell in cells]
    bad = [row for row, value in zip(cells, values, strict=True) if value is None and row[1].lower() not in _MISSING]
    good = len(values) - values.count(None)
    if bad and (wanted or good > len(bad)):
        raise CaptionerError(
            f"Row {bad[0][0]} of {table.path} has '{bad[0][1][:40]}' under {table.columns[index]}, which is not a "
            "number. Correct it or leave the cell empty."
        )
    if good and bad:
        emit(Notice(f"The column {table.columns[index]} is mostly text, so it is left out."))
    return np.array(values, float) if good and not bad else None


def _correlation(x: Numbers, y: Numbers) -> Correlation:
    from scipy import stats

    both = np.isfinite(x) & np.isfinite(y)
    x, y = x[both], y[both]
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return Correlation(None, None, None, x, y)
    pearson, spearman, kendall = (float(test(x, y)[0]) for test in (stats.pearsonr, stats.spearmanr, stats.kendalltau))
    return Correlation(pearson, spearman, kendall, x, y)
