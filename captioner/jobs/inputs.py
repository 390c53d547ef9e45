"""The media files that a list of files and folders stands for. Light enough for the window's process."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from captioner.audio.media_names import MEDIA_SUFFIXES
from captioner.domain.errors import CaptionerError


def media_in(folder: Path) -> Iterator[Path]:
    """By name, subfolders included. Hidden files are left out: they are unfinished copies or a system's own notes."""
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(root, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in MEDIA_SUFFIXES)


def find_media(paths: Iterable[str | Path]) -> dict[Path, Path | None]:
    """Each file once, in order, with the folder that it was found in if it was not named itself."""
    found: dict[str, tuple[Path, Path | None]] = {}
    folders = []
    for path in map(Path, paths):
        folder = path if os.path.isdir(path) else None  # noqa: PTH112 - a name that is too long must not raise
        folders += [folder] if folder else []
        for file in media_in(folder) if folder else [path]:
            found.setdefault(os.path.realpath(file), (file, folder))
    if folders and not found:
        raise CaptionerError(f"There is no audio or video in {folders[0]}. Choose another folder, or name the files.")
    return dict(found.values())
