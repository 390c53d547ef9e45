"""captioner correlate"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from captioner.cli import reports
from captioner.cli.terminal import printable


def command(
    table: Annotated[Path, Argument(help="A CSV, TSV or JSON Lines table with a column for each metric.")],
    against: Annotated[str, Option(metavar="COLUMN", help="The column of ratings.")],
    as_json: reports.AsJson = False,
    exports: reports.Exports = None,
) -> None:
    """Show how closely each metric follows the ratings: Pearson, Spearman and Kendall."""
    from captioner.evaluation import grids
    from captioner.evaluation.exports import check_export, export, render
    from captioner.jobs.correlate import correlate

    for path in exports or ():
        check_export(path, [table])
    result = correlate(table, against)
    print(render(result, ".json").rstrip() if as_json else printable(grids.as_text(grids.coefficients(result))))
    for path in exports or ():
        export(result, path)
