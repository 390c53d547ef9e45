"""captioner embed"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    media: Annotated[Path, Argument(metavar="VIDEO", help="It is copied, never changed.")],
    subtitles: Annotated[Path, Argument(metavar="SUBTITLES", help="A subtitle file, transcript or document.")],
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="An .mp4, .mov, .mkv or .webm file.")],
    burn: Annotated[bool, Option("--burn", help="Draw them into the picture instead of adding a track.")] = False,
    show: Annotated[
        str | None, Option(metavar="original|translation|both", help="What to show of a translated transcript.")
    ] = None,
) -> None:
    """Add subtitles to a copy of a video, as a track or burnt in."""
    from captioner.jobs.embed import embed

    embed(media, subtitles, output, burn=burn, show=show)
