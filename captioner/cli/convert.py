from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from captioner.domain.errors import UsageError


def command(
    source: Annotated[Path, Argument(metavar="IN", help="An SRT, WebVTT, ASS or TTML file, or a JSON transcript.")],
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="Its suffix chooses the format.")],
    profile: Annotated[str | None, Option(metavar="NAME", help="The rules for cutting a JSON transcript.")] = None,
    show: Annotated[
        str | None, Option(metavar="original|translation|both", help="What to show of a translated transcript.")
    ] = None,
    rename: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Rename a speaker, as in 'Speaker 1=Ann'; may be repeated.")
    ] = None,
) -> None:
    """Change a subtitle file's format, keeping its cues as they are."""
    from captioner.jobs.convert import convert

    pairs = [pair.partition("=") for pair in rename or ()]
    if not all(sign for _, sign, _ in pairs):
        raise UsageError("--rename needs the old name and the new one, as in --rename 'Speaker 1=Ann'.")
    convert(source, output, profile=profile, show=show, rename={old.strip(): new.strip() for old, _, new in pairs})
