"""captioner compare"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from captioner.cli import reports
from captioner.cli.choices import with_choices
from captioner.domain.choices import Choices


@with_choices("language", "translate_to", "vocabulary", "device", "threads", "options")
def command(
    manifest: Annotated[Path, Argument(help="A table of clips and their references, or a corpus's folder.")],
    *,
    system: Annotated[list[str], Option(metavar="NAME", help="A model, or RECOGNISER+TRANSLATOR. Repeat it.")],
    metrics: reports.Metrics = None,
    normalize: reports.Normalize = None,
    split: Annotated[
        str | None, Option(metavar="NAME", help="train, dev, test or all. [default: test, if it is split]")
    ] = None,
    baseline: reports.Baseline = None,
    samples: reports.Samples = 1000,
    fresh: Annotated[bool, Option("--fresh", help="Run every clip again, instead of reusing outputs.")] = False,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Spread the clips over a Dask cluster.")] = None,
    as_json: reports.AsJson = False,
    exports: reports.Exports = None,
    segments: reports.Segments = None,
    alignment: reports.Alignment = False,
    details: reports.Details = False,
    choices: Choices,
) -> None:
    """Run several systems over a manifest, and report their scores, speed and memory."""
    from captioner.corpus.manifest import manifest_path
    from captioner.jobs.compare import compare

    showing = reports.Showing(as_json, exports or (), segments, alignment, details)
    showing.check([manifest_path(manifest)])
    report = compare(
        manifest,
        system,
        metrics=metrics,
        normalize=normalize,
        split=split,
        baseline=baseline,
        samples=samples,
        fresh=fresh,
        scheduler=scheduler,
        details=showing.needs_details,
        **vars(choices),
    )
    showing.show(report)
