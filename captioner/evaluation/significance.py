"""Intervals and paired tests from resampling the segments. The draws and the p-value are sacrebleu's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from captioner.domain.events import Progress, emit

Numbers = NDArray[np.float64]  # NaN where undefined
Verdict = Literal["same", "better", "worse", "borderline", "unclear", "too few"]

SAMPLES = 1000
MAX_SAMPLES = 100_000
SEED = 12345
LEVEL = 0.05
_CELLS = 1_000_000  # draws held at once


@dataclass(frozen=True)
class Difference:
    """A system's score minus the baseline's."""

    value: float
    interval: tuple[float, float] | None
    p: float | None
    verdict: Verdict

    @property
    def significant(self) -> bool:
        return self.verdict in ("better", "worse")


def resampled_totals(rows: Numbers, samples: int) -> Numbers:
    """The column sums of each resample. All systems and metrics share `rows`, which pairs their samples."""
    size, random = len(rows), np.random.default_rng(SEED)
    totals = np.empty((samples, rows.shape[1]))
    step = max(_CELLS // size, 1)
    for start in range(0, samples, step):
        emit(Progress("Resampling", start, samples))
        draws = random.integers(size, size=(min(step, samples - start), size))
        totals[start : start + step] = np.array([np.bincount(draw, minlength=size) for draw in draws], float) @ rows
    return totals


def interval(samples: Numbers) -> tuple[float, float] | None:
    """The middle 95%."""
    ranked = np.sort(samples[np.isfinite(samples)])
    tail = len(ranked) // 40
    return (float(ranked[tail]), float(ranked[-tail - 1])) if len(ranked) else None


def paired_test(observed: float, differences: Numbers, differing: int, lower_is_better: bool) -> Difference:
    """`differences` has one value for each resample; `differing` counts the segments that score differently."""
    span = interval(differences)
    if abs(observed) < 1e-9:
        return Difference(0.0, span, 1.0, "same")
    if span is None:
        return Difference(observed, None, None, "too few")
    sizes = np.abs(differences[np.isfinite(differences)])
    p = (1 + int((sizes - sizes.mean() > abs(observed)).sum())) / (len(sizes) + 1)
    # The bootstrap is overconfident about a handful of segments: they all fall on one side this often by luck.
    luck = min(2.0 ** (1 - differing), 1.0)
    verdict: Verdict
    if luck >= LEVEL:
        verdict = "too few"
    elif p >= LEVEL:
        verdict = "unclear"
    elif span[0] <= 0 <= span[1]:
        verdict = "borderline"
    else:
        verdict = "better" if (observed < 0) == lower_is_better else "worse"
    return Difference(observed, span, max(p, luck), verdict)
