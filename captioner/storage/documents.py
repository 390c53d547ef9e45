"""Captioner's own documents, in JSON Lines: a header, then one line for each cue or segment."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cache
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.errors import CaptionerError
from captioner.domain.transcript import Segment, Transcript
from captioner.storage.files import read_bytes, write_atomically

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FORMAT = 1
SUFFIX = ".captioner"
_MAX_HEADER_BYTES = 20_000_000

Kind = Literal["file", "live", "script", "subtitles"]


@dataclass(frozen=True)
class Document:
    """It holds `segments` as they were recognised, until the editor lays them out as `cues`."""

    title: str = "Untitled"
    kind: Kind = "subtitles"
    created: datetime = field(default_factory=lambda: datetime.now().astimezone())
    media: Path | None = None
    track: int | None = None
    duration_ms: int | None = None
    frame_rate: float | None = None
    language: str | None = None
    translated_to: str | None = None
    profile: str | None = None
    show: Literal["original", "translation", "both"] | None = None  # None shows a translation where there is one
    labels: bool = False  # whether a speaker's name opens each turn
    source: Path | None = None  # the subtitle file that was opened
    source_digest: str | None = None  # of that file's bytes at the time
    exports: dict[str, str] = field(default_factory=dict)  # the files written from it, each with its digest
    last_edit_ms: int | None = field(default=None, compare=False)  # where to carry on
    native: tuple[str, str] = ("", "")  # as in Subtitles
    segments: tuple[Segment, ...] = ()
    cues: tuple[Cue, ...] | None = None

    @classmethod
    def of(cls, content: Transcript | Subtitles, **details: Any) -> "Document":
        return cls(**vars_of(content) | details)

    @property
    def content(self) -> Transcript | Subtitles:
        shared = self.language, self.translated_to, self.duration_ms, self.frame_rate
        if self.cues is None:
            return Transcript(self.segments, *shared)
        return Subtitles(self.cues, *shared, self.native)

    @property
    def transcript(self) -> Transcript:
        """With any corrections: one segment for each cue."""
        content = self.content
        return content if isinstance(content, Transcript) else content.as_transcript()

    def stands_for(self, path: Path) -> bool:
        """Whether that file is its source or one of its exports, and has not changed since."""
        path = path.resolve()
        known = self.exports.get(str(path)) or (self.source_digest if path == self.source else None)
        return known is not None and path.is_file() and known == digest(path)


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digests(paths: Iterable[Path]) -> dict[str, str]:
    return {str(path.resolve()): digest(path) for path in paths}


def vars_of(value: Any) -> dict[str, Any]:
    return {each.name: getattr(value, each.name) for each in fields(value)}


@cache
def _adapter(kind: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def line_of(item: Cue | Segment) -> bytes:
    return _adapter(Cue if isinstance(item, Cue) else Segment).dump_json(item, exclude_defaults=True)


def save_document(document: Document, path: Path, line_of: Callable[[Any], bytes] = line_of) -> None:
    details = vars_of(document)
    segments, cues = details.pop("segments"), details.pop("cues")
    items = segments if cues is None else cues
    header = {"format": FORMAT, "holds": "segments" if cues is None else "cues", "count": len(items)} | details
    lines = [json.dumps(header, default=str).encode(), *map(line_of, items), b""]
    write_atomically(path, b"\n".join(lines), private=True)


def load_document(path: str | Path) -> Document:
    """Refuses a damaged document, or one from a newer version."""
    path = Path(path)
    first, _, lines = read_bytes(path).rstrip().partition(b"\n")
    header = _header(first, path)
    try:
        holds = header["holds"]
        items = _adapter({"cues": tuple[Cue, ...], "segments": tuple[Segment, ...]}[holds])
        header[holds] = items.validate_json(b"[%s]" % lines.replace(b"\n", b","))
        if len(header[holds]) != header["count"] or any(not 0 < cue.position < 10 for cue in header.get("cues", ())):
            raise _damaged(path)
    except (ValueError, KeyError, TypeError):
        raise _damaged(path) from None
    return _document(header, path)


def load_details(path: Path) -> Document:
    """The document without its text, from the first line alone."""
    with path.open("rb") as file:
        return _document(_header(file.readline(_MAX_HEADER_BYTES), path), path)


def _header(line: bytes, path: Path) -> dict[str, Any]:
    try:
        header: dict[str, Any] = json.loads(line)
        if header["format"] > FORMAT:
            raise CaptionerError(f"{path} was written by a newer Captioner. Update Captioner to open it.")
    except (ValueError, KeyError, TypeError, RecursionError):
        raise _damaged(path) from None
    return header


def _document(header: dict[str, Any], path: Path) -> Document:
    try:
        document: Document = _adapter(Document).validate_python(header)
    except ValueError:
        raise _damaged(path) from None
    if not 0 <= (document.frame_rate or 0) < inf:
        raise _damaged(path)
    return document


def _damaged(path: Path) -> CaptionerError:
    return CaptionerError(f"{path} is damaged or is not a Captioner document. It was left as it is; open a backup.")
