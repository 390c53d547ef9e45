"""captioner edit"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from captioner.cli.terminal import complain
from captioner.domain.errors import UsageError


def command(
    source: Annotated[Path, Argument(metavar="IN", help="A subtitle file, transcript or document. It is not changed.")],
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="Its suffix sets the format.")],
    *,
    replace: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Whole words, in any case; repeatable.")
    ] = None,
    frame_rate: Annotated[str | None, Option(metavar="OLD=NEW", help="As in 23.976=25.")] = None,
    sync: Annotated[
        list[str] | None, Option(metavar="IS=SHOULD", help="Two times, early and late; give it twice.")
    ] = None,
    shift: Annotated[str | None, Option(metavar="TIME", help="As in 1:02.5, or -0.4 for earlier.")] = None,
    reflow: Annotated[str | None, Option(metavar="PROFILE", help="Cut the words into cues that suit it.")] = None,
) -> None:
    """Replace words, retime or re-flow all cues, in the order of the options below."""
    from captioner.editing.editor import Editor
    from captioner.editing.finding import Search
    from captioner.editing.retiming import parse_time
    from captioner.storage.files import check_output

    if not (replace or frame_rate or sync or shift or reflow):
        raise UsageError("No edit was given. See 'captioner edit --help', or use 'captioner convert'.")
    if sync and len(sync) != 2:
        raise UsageError("Syncing needs two points, as in --sync 0:12=0:10.5 --sync 58:40=57:02.")
    check_output(output, [source])
    editor = Editor.open(source, resume=False)
    for old, new in map(_pair, replace or ()):
        complain(f"Replaced “{old}”: {editor.replace_text(Search(old, whole_words=True), new):,}")
    if frame_rate:
        try:
            editor.change_frame_rate(*map(float, _pair(frame_rate.replace(",", "."))))
        except ValueError:
            raise UsageError("Frame rates are numbers, as in --frame-rate 23.976=25.") from None
    if sync:
        editor.sync(*((parse_time(now), parse_time(then)) for now, then in map(_pair, sync)))
    if shift:
        editor.shift(parse_time(shift))
    if reflow:
        editor.reflow(reflow)
    editor.export(output)


def _pair(text: str) -> tuple[str, str]:
    old, sign, new = text.partition("=")
    if not (old and sign):
        raise UsageError(f"'{text}' needs two values with an equals sign between them. Write it as OLD=NEW.")
    return old, new
