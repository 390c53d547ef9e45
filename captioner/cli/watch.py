"""captioner watch"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from captioner.cli.choices import with_choices
from captioner.cli.transcribe import Force, Formats, History, ProfileName, Show, TrackNumber, name_outputs
from captioner.domain.choices import Choices
from captioner.domain.events import listening
from captioner.jobs.arrivals import SETTLE_S


@with_choices()
def command(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Its subfolders are watched too.")],
    *,
    output: Annotated[str | None, Option("--output", "-o", metavar="FOLDER", help="Where the subtitles go.")] = None,
    formats: Formats = None,
    track: TrackNumber = None,
    profile: ProfileName = None,
    show: Show = None,
    force: Force = False,
    history: History = True,
    settle: Annotated[float, Option(metavar="SECONDS", min=0, help="How long a file must stay unchanged.")] = SETTLE_S,
    choices: Choices,
) -> None:
    """Make subtitles for each recording that lands in a folder, until Ctrl+C."""
    from captioner.jobs.watch import watch

    with listening(name_outputs):
        watch(
            folder,
            output,
            formats=formats or (),
            track=track,
            profile=profile,
            show=show,
            force=force,
            history=history,
            settle_s=settle,
            **vars(choices),
        )
