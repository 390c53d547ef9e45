"""Correlates metrics with ratings."""

from dataclasses import replace
from pathlib import Path

from captioner.evaluation.correlation import Correlations, correlate_columns, segment_columns, table_columns
from captioner.evaluation.report import Report


def correlate(source: str | Path | Report, against: str | None = None) -> Correlations:
    """The numeric columns of a table, or the segment scores of a report, each against one of them."""
    if isinstance(source, Report):
        return correlate_columns(segment_columns(source), against)
    path = Path(source)
    return replace(correlate_columns(table_columns(path, against), against), sources=(path.resolve(),))
