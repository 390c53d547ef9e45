from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from captioner.cli.choices import with_choices
from captioner.cli.terminal import printable
from captioner.domain.choices import Choices


@with_choices("translate_to", "translator", "device", "threads", "options")
def command(
    choices: Choices,
    source: Annotated[Path, Argument(metavar="IN", help="An SRT, WebVTT, ASS or TTML file, or a JSON transcript.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help="If left out, talk.srt gives talk.de.srt.")
    ] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="The text's language; detected if left out.")] = None,
    show: Annotated[str | None, Option(metavar="translation|both", help="What the cues show.")] = None,
    profile: Annotated[str | None, Option(metavar="NAME", help="The rules for breaking lines.")] = None,
    force: Annotated[bool, Option("--force", help="Replace an output that exists.")] = False,
) -> None:
    """Translate a subtitle file, keeping its times."""
    from captioner.jobs.translate import translate

    chosen = vars(choices) | {"language": language}
    print(printable(str(translate(source, output, show=show, profile=profile, force=force, **chosen))))
