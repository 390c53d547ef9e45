"""captioner transcribe"""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from typer import Argument, Option

from captioner.cli.choices import with_choices
from captioner.cli.terminal import complain
from captioner.domain.choices import Choices
from captioner.domain.events import Event, emit, listening

Formats = Annotated[
    list[str] | None, Option("--format", metavar="LIST", help="Any of srt,vtt,ass,ttml,txt,tsv,json; srt if left out.")
]
TrackNumber = Annotated[
    int | None, Option("--track", metavar="N", help="The audio track, from 1; the one with speech if left out.")
]
ProfileName = Annotated[
    str | None, Option("--profile", metavar="NAME", help="Subtitle rules: netflix, bbc, dcmp or a file of your own.")
]
Show = Annotated[
    str | None, Option("--show", metavar="original|translation|both", help="With --translate-to: what cues show.")
]
Force = Annotated[bool, Option("--force", help="Replace outputs that exist.")]
History = Annotated[bool, Option("--history/--no-history", help="Keep a copy in the history, for the editor.")]


@with_choices()
def command(
    files: Annotated[list[Path], Argument(metavar="FILE", help="Audio or video files, or folders of them.")],
    *,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="OUT", help="A file (its suffix sets the format), a folder or -."),
    ] = None,
    formats: Formats = None,
    track: TrackNumber = None,
    profile: ProfileName = None,
    show: Show = None,
    force: Force = False,
    history: History = True,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Share the files over a Dask cluster.")] = None,
    choices: Choices,
) -> None:
    """Turn recordings into subtitles. After an interruption, the same command carries on."""
    from captioner.jobs.transcribe import transcribe_files

    settings: dict[str, Any] = {"formats": formats or (), "track": track, "profile": profile, "show": show}
    run = partial(
        transcribe_files, files, force=force, history=history, scheduler=scheduler, **settings | vars(choices)
    )
    if output not in ("-", "/dev/stdout"):
        with listening(name_outputs):
            run(output=output)
        return
    with TemporaryDirectory() as folder:
        for path in (path for result in run(output=folder) for path in result.outputs):
            sys.stdout.buffer.write(path.read_bytes())


def name_outputs(event: Event) -> None:
    from captioner.jobs.delivery import Transcribed

    emit(event)
    if isinstance(event, Transcribed):
        complain(": ".join(filter(None, (f"Wrote {', '.join(map(str, event.outputs))}", event.verdict))))
