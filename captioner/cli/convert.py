from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    source: Annotated[Path, Argument(metavar="IN", help="An SRT, WebVTT, ASS or TTML file, or a JSON transcript.")],
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="Its suffix chooses the format.")],
    profile: Annotated[str | None, Option(metavar="NAME", help="The rules for cutting a JSON transcript.")] = None,
    show: Annotated[
        str | None, Option(metavar="original|translation|both", help="What to show of a translated transcript.")
    ] = None,
) -> None:
    """Change a subtitle file's format, keeping its cues as they are."""
    from captioner.jobs.convert import convert

    convert(source, output, profile=profile, show=show)
