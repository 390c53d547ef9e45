"""Putting subtitles into a copy of a video."""

import re
import tempfile
from pathlib import Path

from captioner.domain.cues import Subtitles
from captioner.domain.errors import CaptionerError
from captioner.editing import video
from captioner.editing.display import Display
from captioner.editing.opening import open_document
from captioner.storage.documents import SUFFIX
from captioner.storage.files import check_output, replacing
from captioner.subtitles.reading import read_content
from captioner.subtitles.showing import shown
from captioner.subtitles.writing import render

_LEAST_WIDTH = 1150  # in which a full line fits, where 1080 is the height of a wide picture


def embed(
    media: str | Path,
    subtitles: str | Path | Subtitles,
    output: str | Path,
    *,
    burn: bool = False,
    show: str | None = None,
) -> Path:
    """Copy a video with the subtitles as a track that viewers can switch off or, with `burn`, in the picture."""
    media, output = Path(media), Path(output)
    source = None if isinstance(subtitles, Subtitles) else Path(subtitles)
    video.check_container(output)
    check_output(output, filter(None, (media, source)))
    seen = _seen(subtitles, show)
    if not any(cue.text for cue in seen.cues):
        raise CaptionerError("There are no subtitles to add. Choose a file with cues in it.")
    picture = video.inspect_video(media)
    typeset = seen.native[0] == "ass"
    as_ass = burn or (typeset and output.suffix.lower() == ".mkv")
    suffix = ".ass" if as_ass else video.TRACK_FORMATS[output.suffix.lower()][0]
    text = _for_picture(render(seen, suffix), picture) if burn and not typeset else render(seen, suffix)
    with tempfile.TemporaryDirectory(prefix="captioner-") as folder, replacing(output) as draft:
        handed = Path(folder, f"subtitles{suffix}")
        handed.write_text(text, encoding="utf-8")
        if burn:
            video.burn_in(picture, handed, draft)
        else:
            video.add_track(picture, handed, draft, seen.language)
    return output


def _seen(subtitles: str | Path | Subtitles, show: str | None) -> Subtitles:
    if isinstance(subtitles, Subtitles):
        return shown(subtitles, show=show)
    if Path(subtitles).suffix.lower() == SUFFIX and show is None:
        return Display(open_document(Path(subtitles))[0]).all_seen()
    return shown(read_content(Path(subtitles)), show=show)


def _for_picture(ass: str, picture: video.Video) -> str:
    """Letters are sized for the picture's shape, so that lines fit an upright video too."""
    width = max(1080 * picture.width // picture.height, _LEAST_WIDTH)
    size = f"PlayResX: {width}\nPlayResY: {width * picture.height // picture.width}"
    return re.sub(r"PlayResX: \d+\nPlayResY: \d+", size, ass, count=1)
