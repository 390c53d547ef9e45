"""The HTML report: one file, with no script and nothing to fetch."""

from pathlib import Path

import jinja2
import numpy as np

from captioner import __version__
from captioner.evaluation import grids, wording
from captioner.evaluation.alignment import align_words
from captioner.evaluation.axes import Axis, score_axis
from captioner.evaluation.correlation import Correlations, correlate_columns, segment_columns
from captioner.evaluation.ratings_table import RATING
from captioner.evaluation.report import Report

MOST_SEGMENTS = 500
MOST_POINTS = 1500


def web_page(result: Report | Correlations) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    report = result if isinstance(result, Report) else None
    correlations = result if isinstance(result, Correlations) else None
    worst: list[int] = []
    if report and report.detailed:
        worst = np.argsort(-report.badness(report.measures[0]), kind="stable")[:MOST_SEGMENTS].tolist()
        if any(system.ratings for system in report.systems):
            correlations = correlate_columns(segment_columns(report), RATING)
    return environment.get_template("web_page.html").render(
        report=report,
        correlations=correlations,
        worst=worst,
        version=__version__,
        grids=grids,
        wording=wording,
        align_words=align_words,
        score_axis=score_axis,
        around=Axis.around,
        zip=zip,
        most_points=MOST_POINTS,
    )
