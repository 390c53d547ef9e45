"""Changing a subtitle file's format."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.errors import UsageError
from captioner.domain.transcript import Segment
from captioner.storage.files import check_output
from captioner.subtitles.profiles import load_profile
from captioner.subtitles.reading import read_content
from captioner.subtitles.writing import format_of, write_subtitles

_Part = TypeVar("_Part", Cue, Segment)


def convert(
    source: str | Path,
    output: str | Path,
    *,
    profile: str | Path | None = None,
    show: str | None = None,
    rename: Mapping[str, str] | None = None,
) -> Path:
    """Write `source` in the format of `output`'s suffix. Cues stay as they are; `profile` cuts a transcript.

    `rename` goes from speakers' names to new ones.
    """
    source, output = Path(source), Path(output)
    format_of(output)
    check_output(output, [source])
    content = read_content(source)
    if rename and isinstance(content, Subtitles):
        content = replace(content, cues=_renamed(content.cues, rename))
    elif rename and not isinstance(content, Subtitles):
        content = replace(content, segments=_renamed(content.segments, rename))
    write_subtitles(output, content, profile=load_profile(profile), show=show)
    return output


def _renamed(parts: tuple[_Part, ...], names: Mapping[str, str]) -> tuple[_Part, ...]:
    known = dict.fromkeys(part.speaker for part in parts if part.speaker)
    if unknown := [name for name in names if name not in known]:
        remedy = f"Choose from {', '.join(known)}" if known else "Give a JSON, WebVTT, ASS or TTML file with speakers"
        raise UsageError(f"The file has no speaker '{unknown[0]}'. {remedy}.")
    return tuple(replace(part, speaker=names.get(part.speaker or "", part.speaker) or None) for part in parts)
