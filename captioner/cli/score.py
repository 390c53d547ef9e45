"""captioner score"""

from pathlib import Path
from typing import Annotated

from typer import Option

from captioner.cli import reports
from captioner.cli.choices import with_choices
from captioner.domain.choices import Choices


@with_choices("device", "threads", "options")
def command(
    *,
    ref: Annotated[list[Path], Option(metavar="R", help="A text, subtitle or JSON file, a table or a folder.")],
    hyp: Annotated[list[Path], Option(metavar="H", help="A system's output, in any of the same forms.")],
    metrics: reports.Metrics = None,
    normalize: reports.Normalize = None,
    pair: Annotated[str, Option(metavar="auto|id|line|time|words", help="How outputs find their reference.")] = "auto",
    ref_column: Annotated[list[str] | None, Option(metavar="NAME", help="A table's column of references.")] = None,
    hyp_column: Annotated[list[str] | None, Option(metavar="NAME", help="A table's column of outputs.")] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="The language of the texts.")] = None,
    baseline: reports.Baseline = None,
    samples: reports.Samples = 1000,
    as_json: reports.AsJson = False,
    exports: reports.Exports = None,
    segments: reports.Segments = None,
    alignment: reports.Alignment = False,
    details: reports.Details = False,
    choices: Choices,
) -> None:
    """Score outputs against references. Repeat --hyp to compare systems, and --ref for several references."""
    from captioner.jobs.score import score

    showing = reports.Showing(as_json, exports or (), segments, alignment, details)
    showing.check([*ref, *hyp])
    report = score(
        ref,
        hyp,
        metrics=metrics,
        normalize=normalize,
        pair=pair,
        baseline=baseline,
        samples=samples,
        language=language,
        ref_columns=ref_column or (),
        hyp_columns=hyp_column or (),
        options=choices.options,
        device=choices.device,
        threads=choices.threads,
        details=showing.needs_details,
    )
    showing.show(report)
