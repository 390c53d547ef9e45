"""The columns of numbers in a table of scores and ratings, as a spreadsheet shows them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice, emit
from captioner.evaluation.significance import Numbers
from captioner.storage.tables import Table, column_key, parse_number, read_table

RATING = "rating"
RATING_NAMES = (RATING, "human", "mos", "judge")
_LABELS = ("id", "system", "name", "model", "segment", "speaker", "line", "#", "no", "no.", "index", "")
_MISSING = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none", "undefined", "#div/0!", "?"}
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|means?|averages?|avg|median|overall|minimum|maximum|sd|std\.? ?(dev)?|stdev"
    r"|standard deviation|pearson|spearman|kendall|correlation)( (scores?|average|mean|r|of .*|\(.*\)))?[.:]?",
    re.IGNORECASE,
)
_EXTREME = re.compile(r"(min|max)\.?", re.IGNORECASE)  # a person's name, unless other rows sum up
_SPACED = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_GROUPED = {
    point: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{other}]\d\d)*([{other}]\d{{3}})+([{point}]\d+)?")
    for point, other in (".,", ",.")
}
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 is a thousand in English and about one in German


def table_columns(path: Path, against: str | None = None) -> dict[str, Numbers]:
    """The columns that hold numbers, with NaN for an empty cell."""
    table = _without_summaries(read_table(path, [against] if against else RATING_NAMES))
    cells = {
        index: [_bare(row.cells[index]) for row in table.rows]
        for index, name in enumerate(table.columns)
        if column_key(name) not in _LABELS or (against and index == table.find(against))
    }
    points = {index: _decimal_mark(column) for index, column in cells.items()}
    usual = set(points.values()) - {None}
    columns = {}
    for index, column in cells.items():
        point = points[index] or (min(filter(None, usual)) if len(usual) == 1 else None)
        if point is None:
            _check_unambiguous(table, index, column)
        values = [_number(cell, point) for cell in column]
        bad = [at for at, value in enumerate(values) if value is None and column[at].lower() not in _MISSING]
        good = len(values) - values.count(None)
        if bad and (good > len(bad) or (against and index == table.find(against))):
            raise _refusal(table, index, bad[0], "which is not a number. Correct it or leave the cell empty.")
        if good and bad:
            emit(Notice(f"The column {table.columns[index]} is mostly text, so it is left out."))
        elif good:
            columns[table.columns[index]] = np.array(values, float)
    return columns


def _without_summaries(table: Table) -> Table:
    labels = [index for index, name in enumerate(table.columns) if not index or column_key(name) in _LABELS]
    texts = {row.cells[index] for row in table.rows for index in labels}
    if summing := set(filter(_SUMMARY.fullmatch, texts)):
        summing.update(filter(_EXTREME.fullmatch, texts))
    rows, names = [], []
    for row in table.rows:
        if name := next((row.cells[index] for index in labels if row.cells[index] in summing), None):
            names.append(f"'{name}'")
        else:
            rows.append(row)
    if len(rows) > 3 and _sums_up(rows[-1].cells, (row.cells for row in rows[:-1])):
        names.append(f"row {rows.pop().line}")
    if names:
        emit(Notice(f"Left out as summing up other rows: {', '.join(names[:5])}."))
    return replace(table, rows=rows)


def _sums_up(last: Sequence[str], others: Iterable[Sequence[str]]) -> bool:
    """Whether a row without a label holds the sums or the means of the labelled rows above it."""
    labels, *columns = zip(*others, strict=True)
    if last[0] or not all(labels):
        return False
    pairs = [
        (value, numbers)
        for value, column in zip(map(parse_number, last[1:]), columns, strict=True)
        if value is not None and (numbers := [each for each in map(parse_number, column) if each is not None])
    ]
    return len(pairs) > 1 and any(
        all(math.isclose(value, summary(numbers), rel_tol=0.01) for value, numbers in pairs)
        for summary in (np.sum, np.mean)
    )


def _bare(cell: str) -> str:
    """Without a per cent sign, or spaces between the thousands."""
    return _SPACED.sub("", unicodedata.normalize("NFKC", cell).replace("\u2212", "-").rstrip("% "))


def _decimal_mark(column: Sequence[str]) -> str | None:
    """As the first number that can be read only one way has it."""
    for cell in column:
        if ("." in cell or "," in cell) and not _EITHER.fullmatch(cell):
            for point, grouped in _GROUPED.items():
                if grouped.fullmatch(cell) or (point in cell and parse_number(cell) is not None):
                    return point
    return None


def _number(cell: str, point: str | None) -> float | None:
    if point and _GROUPED[point].fullmatch(cell):
        cell = cell.replace("," if point == "." else ".", "")
    return parse_number(cell)


def _check_unambiguous(table: Table, index: int, column: Sequence[str]) -> None:
    """A column that is all like 1,234 correlates the same either way. Beside 950, it matters."""
    doubtful = {at: abs(parse_number(cell) or 0) for at, cell in enumerate(column) if _EITHER.fullmatch(cell)}
    others = (abs(parse_number(cell) or 0) for at, cell in enumerate(column) if at not in doubtful)
    if doubtful and max(others, default=0) > 3 * max(doubtful.values()):
        raise _refusal(table, index, min(doubtful), "which may be thousands or decimals. Write it another way.")


def _refusal(table: Table, index: int, at: int, why: str) -> CaptionerError:
    line, cells = table.rows[at]
    return CaptionerError(f"Row {line} of {table.path} has '{cells[index][:40]}' under {table.columns[index]}, {why}")
