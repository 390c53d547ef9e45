"""Knows a recording by its name, without opening it."""

import os
import re
from pathlib import Path

_VIDEO = "mp4 mkv mov webm avi m4v mxf ts m2ts mts mpg mpeg vob wmv asf flv ogv dv 3gp 3g2"
_AUDIO = (
    "wav flac mp3 m4a opus ogg aac ac3 aif aifc aiff amr "
    "ape au caf dts eac3 m4b mka mp2 mpga oga sph spx w64 weba wma wv"
)

VIDEO_SUFFIXES = tuple(f".{suffix}" for suffix in _VIDEO.split())
MEDIA_SUFFIXES = (*VIDEO_SUFFIXES, *(f".{suffix}" for suffix in _AUDIO.split()))

_ADDITION = re.compile(r"(?: \(\d+\)|\.[^.]*)$")


def media_beside(path: Path) -> Path | None:
    """The recording that talk.srt, talk.de.srt, talk.mp4.srt or 'talk (2).srt' is named after; videos first."""
    stems = dict.fromkeys((path.stem, _ADDITION.sub("", path.stem)))
    names = [path.stem] if Path(path.stem).suffix.lower() in MEDIA_SUFFIXES else []
    names += [stem + end for stem in stems for suffix in MEDIA_SUFFIXES for end in (suffix, suffix.upper())]
    return next(filter(os.path.isfile, map(path.parent.joinpath, names)), None)
