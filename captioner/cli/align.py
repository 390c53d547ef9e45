"""captioner align"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from captioner.cli.choices import with_choices
from captioner.cli.terminal import complain
from captioner.cli.transcribe import History, ProfileName, TrackNumber
from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError


@with_choices("model", "language", "vocabulary", "device", "threads", "options")
def command(
    media: Annotated[Path, Argument(metavar="MEDIA", help="An audio or video file.")],
    script: Annotated[Path, Argument(metavar="SCRIPT", help="Plain text, or subtitles whose times are wrong.")],
    *,
    output: Annotated[Path | None, Option("--output", "-o", metavar="OUT", help="Its suffix sets the format.")] = None,
    track: TrackNumber = None,
    profile: ProfileName = None,
    force: Annotated[bool, Option("--force", help="Replace the SRT file beside the media.")] = False,
    history: History = True,
    choices: Choices,
) -> None:
    """Time an existing script. Its words are kept exactly."""
    from captioner.jobs.align import align

    if output is None and (output := media.parent / f"{media.stem}.srt").exists() and not force:
        raise CaptionerError(f"{output} exists already. Use --force to replace it, or -o for another name.")
    align(media, script, output, track=track, profile=profile, history=history, **vars(choices))
    complain(f"Wrote {output}")
