"""Past jobs and sessions. Each has a folder that holds all there is of it, so deleting it leaves nothing."""

import re
import secrets
import shutil
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from captioner.domain.errors import CaptionerError, UsageError, explain
from captioner.domain.transcript import Transcript
from captioner.storage.documents import SUFFIX, Document, Kind, digests, load_details, save_document
from captioner.storage.folders import data_folder

_DOCUMENT = f"document{SUFFIX}"


@dataclass(frozen=True)
class Entry:
    """`details` is the document without its text. One that cannot be opened has a `problem`, and can be deleted."""

    path: Path
    details: Document
    changed: datetime
    problem: str | None = None

    @property
    def name(self) -> str:
        return self.path.parent.name


def record(
    transcript: Transcript,
    media: str | Path | None = None,
    *,
    kind: Kind = "file",
    title: str | None = None,
    track: int | None = None,
    profile: str | None = None,
    show: str | None = None,
    outputs: Iterable[Path] = (),
    started: datetime | None = None,
    name: str | None = None,
    keep_media: bool = False,
) -> Path:
    """Add a finished transcript, unless an entry has this `name` already. `keep_media` moves the media into it.

    Opening one of the `outputs` that were written from it brings back the entry, with its word times.
    """
    path = new_path(name)
    if path.exists():
        return path
    media = Path(media).resolve() if media else None
    title = title or (media.name if media and not keep_media else "Live captions" if kind == "live" else "Untitled")
    document = Document.of(
        transcript,
        title=title,
        kind=kind,
        media=media,
        track=track,
        profile=profile,
        show=show,
        exports=digests(outputs),
    )
    if started:
        document = replace(document, created=started.astimezone())
    path.parent.mkdir(mode=0o700, exist_ok=True)
    if media and keep_media:
        document = replace(document, media=path.with_name(f"recording{media.suffix}"))
        if media.exists():
            shutil.move(media, str(document.media))
    save_document(document, path)
    return path


def add(document: Document) -> Path:
    path = new_path()
    path.parent.mkdir(mode=0o700)
    save_document(document, path)
    return path


def new_path(name: str | None = None) -> Path:
    """Where an entry's document goes. Its folder is not made yet."""
    if name is not None and not re.fullmatch(r"[\w-]+", name):
        raise UsageError(f"'{name}' is not the name of a history entry. 'captioner history' lists them.")
    return data_folder("history") / (name or secrets.token_hex(4)) / _DOCUMENT


def holds(path: Path) -> bool:
    """Whether `path` is the place of an entry's document."""
    return path.name == _DOCUMENT and within(path)


def within(path: Path) -> bool:
    return path.resolve().parent.parent == data_folder("history").resolve()


def entries() -> list[Entry]:
    """The most recently changed first."""
    found = []
    for folder in data_folder("history").iterdir():
        try:
            if folder.is_dir() and any(folder.iterdir()):
                found.append(_entry(folder / _DOCUMENT))
        except FileNotFoundError:  # deleted meanwhile
            continue
    return sorted(found, key=lambda entry: entry.changed, reverse=True)


def _entry(path: Path) -> Entry:
    changed = datetime.fromtimestamp((path if path.exists() else path.parent).stat().st_mtime).astimezone()
    try:
        return Entry(path, load_details(path), changed)
    except (CaptionerError, OSError) as error:
        return Entry(path, Document("Cannot be opened", created=changed), changed, explain(error))


def locate(entry: str | Path) -> Path:
    """The document of an entry that is given by its name or path."""
    path = Path(entry) if holds(Path(entry)) else new_path(str(entry))
    if not path.parent.is_dir():
        raise CaptionerError(f"The history has no entry '{path.parent.name}'. 'captioner history' lists them.")
    return path


def forget(entry: str | Path) -> None:
    """Delete an entry's text, drafts, waveform and kept recording."""
    shutil.rmtree(locate(entry).parent)


def forget_older(days: float, kind: Kind = "live") -> int:
    """Delete the entries of a kind that have not changed for so long, and count them."""
    limit = time.time() - days * 86_400
    old = [e for e in entries() if not e.problem and e.details.kind == kind and e.changed.timestamp() <= limit]
    for entry in old:
        forget(entry.path)
    return len(old)
