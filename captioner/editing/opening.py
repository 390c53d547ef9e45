"""Turning whatever the user opens into a document with cues."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from captioner.audio.media_names import media_beside
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice, emit
from captioner.domain.transcript import Transcript
from captioner.storage import history
from captioner.storage.documents import SUFFIX, Document, digest, load_document
from captioner.subtitles.building import build_cues
from captioner.subtitles.profiles import load_profile
from captioner.subtitles.reading import READABLE, read_content

_TEXT = (".txt", ".sub", ".stl", ".tsv")  # not media, so that the reader of subtitles says what is wrong


def is_media(path: Path) -> bool:
    return path.suffix.lower() not in (SUFFIX, *READABLE, *_TEXT)


def open_document(path: Path, media: Path | None = None, resume: bool = True) -> tuple[Document, Path | None]:
    """The document, and where it is stored if it is. Nothing is written."""
    path = path.resolve()
    stored = None
    if path.suffix.lower() == SUFFIX:
        document, stored = load_document(path), path
    elif resume and (earlier := _earlier_work(path)):
        document, stored = earlier
    elif is_media(path):
        if beside := next(filter(Path.is_file, map(path.with_suffix, (".srt", ".vtt", ".ass", ".ttml"))), None):
            return open_document(beside, path, resume)
        document, media = Document(path.name, cues=()), path
    else:
        content = read_content(path)
        document = Document.of(content, title=path.name, source=path, source_digest=digest(path))
    document = _laid_out(document)
    if media:
        document = replace(document, **media_details(document, media))
    elif not (document.media and document.media.is_file()) and (found := _media_beside(path, document)):
        try:
            document = replace(document, **media_details(document, found))
        except CaptionerError as error:
            emit(Notice(str(error)))
    return document, stored


def media_details(document: Document, media: Path) -> dict[str, Any]:
    """What changes in a document when its recording is found at `media`."""
    from captioner.audio.media_info import probe

    info = probe(media)
    if document.duration_ms and info.duration_ms and abs(document.duration_ms - info.duration_ms) > 2000:
        emit(Notice(f"{media.name} is not as long as the recording that these cues were made for. Check the timing."))
    return {
        "media": media.resolve(),
        "track": document.track if (document.track or 0) <= len(info.tracks) else None,
        "duration_ms": info.duration_ms,
        "frame_rate": info.frame_rate or document.frame_rate,
    }


def _laid_out(document: Document) -> Document:
    try:
        profile = load_profile(document.profile)
    except CaptionerError as error:
        emit(Notice(f"{error} The default profile is used meanwhile."))
        document, profile = replace(document, profile=None), load_profile()
    if isinstance(content := document.content, Transcript):
        cues = build_cues(content, profile, halved=document.show == "both").cues
        return replace(document, cues=cues, segments=(), labels=True)
    return replace(document, cues=tuple(sorted(content.cues, key=lambda cue: cue.start_ms)))


def _earlier_work(path: Path) -> tuple[Document, Path] | None:
    """The latest entry for a recording, or for a subtitle file that has not changed since."""
    for entry in history.entries():
        if path == entry.details.media or entry.details.stands_for(path):
            try:
                return load_document(entry.path), entry.path
            except CaptionerError as error:
                emit(Notice(f"Your earlier work on {path.name} cannot be opened. {error}"))
    return None


def _media_beside(path: Path, document: Document) -> Path | None:
    """A moved recording of the same name, or the one that the file is named after, as in talk.de.srt."""
    if document.media is None:
        return media_beside(path)
    return moved if (moved := path.with_name(document.media.name)).is_file() else None
