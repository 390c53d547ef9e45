"""Changing a subtitle file's format."""

from pathlib import Path

from captioner.storage.files import check_output
from captioner.subtitles.profiles import load_profile
from captioner.subtitles.reading import read_content
from captioner.subtitles.writing import format_of, write_subtitles


def convert(
    source: str | Path, output: str | Path, *, profile: str | Path | None = None, show: str | None = None
) -> Path:
    """Write `source` in the format of `output`'s suffix. Cues stay as they are; `profile` cuts a transcript."""
    source, output = Path(source), Path(output)
    format_of(output)
    check_output(output, [source])
    write_subtitles(output, read_content(source), profile=load_profile(profile), show=show)
    return output
