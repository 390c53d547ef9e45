"""Correlates metrics with ratings."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from captioner.domain.errors import UsageError
from captioner.evaluation.correlation import Correlations, correlate_columns, segment_columns
from captioner.evaluation.ratings_table import table_columns
from captioner.evaluation.report import Report


def correlate(source: str | Path | Report | Mapping[str, ArrayLike], against: str | None = None) -> Correlations:
    """A table's numeric columns, a report's segment scores or named lists of numbers, each against one of them."""
    if isinstance(source, Report):
        titles = {measure.name: measure.title for measure in source.measures}
        return correlate_columns(segment_columns(source), titles.get(against or "", against))
    if isinstance(source, Mapping):
        columns = {name: np.array(values, float) for name, values in source.items()}
        if len({values.shape for values in columns.values()}) > 1:
            raise UsageError("The columns differ in length. Put None where a value is missing.")
        return correlate_columns(columns, against)
    path = Path(source)
    return replace(correlate_columns(table_columns(path, against), against), sources=(path.resolve(),))
