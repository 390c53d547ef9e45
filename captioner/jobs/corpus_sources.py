"""What a corpus is built from: recordings, documents and subtitles with their recordings, and manifests' rows."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import regex

from captioner.audio.media import probe
from captioner.audio.media_names import media_beside
from captioner.corpus.clips import Clip
from captioner.corpus.durations import measured
from captioner.corpus.manifest import SUFFIXES, inspect_manifest, manifest_path, report
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, Progress, emit
from captioner.domain.transcript import Transcript
from captioner.jobs.inputs import find_media
from captioner.storage import documents
from captioner.subtitles.reading import READABLE, read_transcript

_SAMPLED_BYTES = 1 << 18


@dataclass(frozen=True)
class Source:
    name: str  # unique in the corpus; its clips' ids start with it
    media: Path
    track: int | None = None
    transcript: Transcript | None = None  # of a document
    row: Clip | None = None  # of a manifest


def find_sources(paths: Iterable[str | Path], corpus: Path) -> list[Source]:
    """Each recording once; with a text if one is given for it. Anything unreadable is refused here, before the work."""
    found: dict[str, Source] = {}
    for path in map(Path, paths):
        for source in _sources_in(path, corpus):
            emit(Progress("Checking the sources"))
            other = found.get(source.name)
            if other and other.row and other.media != source.media:
                raise CaptionerError(f"Two manifests use the id '{source.name}' for different clips. Change one.")
            if other is None or (source.transcript and not other.transcript):
                found[source.name] = source
    if not found:
        raise UsageError("There is nothing to build from. Give recordings, documents or a manifest.")
    return list(found.values())


def _sources_in(path: Path, corpus: Path) -> Iterator[Source]:
    suffix = path.suffix.lower()
    if path.is_dir() and path.resolve() != corpus.parent and manifest_path(path).exists():
        emit(Notice(f"{path} is read by way of its {manifest_path(path).name}."))
        yield from _rows(manifest_path(path), corpus)
    elif path.is_dir():
        own = corpus.parent / "clips"
        yield from (_recording(media) for media in find_media([path]) if not media.resolve().is_relative_to(own))
    elif suffix in SUFFIXES:
        yield from _rows(path, corpus)
    elif suffix == documents.SUFFIX:
        document = documents.load_document(path)
        media = document.media if document.media and document.media.exists() else _recording_of(path)
        yield _recording(media, document.track, document.transcript)
    elif suffix in READABLE:
        transcript = read_transcript(path)
        yield _recording(_recording_of(path), None, transcript)
    else:
        yield _recording(path)


def _rows(path: Path, corpus: Path) -> Iterator[Source]:
    if path.resolve() == corpus:
        raise UsageError(f"{path} is the corpus that is being built. Choose another output folder.")
    manifest, problems = inspect_manifest(path)
    manifest, unreadable = measured(manifest, afresh=True)
    report(path, [*problems, *unreadable])
    return (Source(clip.id, clip.audio, row=clip) for clip in manifest.clips)


def _recording(media: Path, track: int | None = None, transcript: Transcript | None = None) -> Source:
    """Named by its content too, so that a namesake is not taken for it."""
    probe(media)
    size = media.stat().st_size
    digest = hashlib.sha256(f"{size}:{track or 1}".encode())
    with media.open("rb") as file:
        for share in range(4):
            file.seek(size * share // 4)
            digest.update(file.read(_SAMPLED_BYTES))
    return Source(f"{file_name(media.stem)}-{digest.hexdigest()[:8]}", media.resolve(), track, transcript)


def file_name(name: str) -> str:
    return regex.sub(r"[^\p{L}\p{M}\p{N}_]+", "-", name).strip("-")[:48] or "clip"


def _recording_of(text: Path) -> Path:
    if media := media_beside(text):
        return media
    raise CaptionerError(f"The recording for {text} was not found. Put it in the same folder, with the same name.")
