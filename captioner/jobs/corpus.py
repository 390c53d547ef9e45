"""Building, verifying, splitting and counting a corpus."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from captioner.corpus.clips import PARTS, Clip, total_ms
from captioner.corpus.copies import Copies
from captioner.corpus.durations import measured
from captioner.corpus.manifest import (
    SUFFIXES,
    Manifest,
    changing,
    inspect_manifest,
    manifest_path,
    read_manifest,
    report,
    rewrite,
)
from captioner.corpus.review import renamed, reviewed
from captioner.corpus.splitting import RATIO, parse_ratio, split_clips
from captioner.corpus.stats import Stats, stats_of
from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, emit
from captioner.storage.files import check_output

MAX_SECONDS = 12.0  # Whisper can write about this much Telugu, and SeamlessM4T trains on 15 s


def build_corpus(
    sources: str | Path | Iterable[str | Path],
    output: str | Path,
    *,
    speaker: str = "",
    dialect: str = "",
    verified: bool = False,
    max_seconds: float = MAX_SECONDS,
    scheduler: str | None = None,
    **choices: Any,
) -> Path:
    """Turn recordings, documents, subtitles or manifests into clips with draft texts. Returns the corpus's manifest.

    A corpus that exists is added to, and its reviews stay, so the same call resumes after an interruption.
    `verified` says that a person has checked the documents' texts.
    """
    from captioner.jobs.corpus_building import build

    paths = [sources] if isinstance(sources, str | Path) else sources
    return build(
        paths,
        Path(output),
        Choices(**choices),
        max_seconds,
        scheduler,
        speaker=speaker.strip(),
        dialect=dialect.strip(),
        verified=verified,
    )


def open_corpus(manifest: str | Path) -> Manifest:
    """Its clips, with their durations and the latest reviews. A clip whose audio cannot be read has no duration."""
    found, unreadable = measured(read_manifest(manifest))
    if unreadable:
        line, problem = min(unreadable)
        emit(Notice(f"The hours leave out {len(unreadable):,} of the clips. Row {line}: {problem}."))
    return found


def verify_clip(
    manifest: str | Path,
    clip_id: str,
    *,
    rating: int | None = None,
    transcript: str | None = None,
    translation: str | None = None,
    rejected: bool | None = None,
    speaker: str | None = None,
    dialect: str | None = None,
    rename: bool = False,
) -> Clip:
    """Record a person's rating, correction or rejection. A rating under 3 verifies a clip only with a correction.

    With `rename`, all the clips of this clip's speaker take the name `speaker`.
    """
    if rename and not speaker:
        raise UsageError("Renaming a speaker needs the new name. Give it with --speaker.")
    path = manifest_path(manifest)
    with changing(path):
        current = read_manifest(path)
        before = find_clip(current, clip_id)
        texts = {"transcript": transcript, "translation": translation, "speaker": speaker, "dialect": dialect}
        after = reviewed(before, rating=rating, rejected=rejected, **texts)
        others = renamed(current.clips, before.speaker, after.speaker) if rename else {}
        rewrite(current, [after if clip is before else others.get(at, clip) for at, clip in enumerate(current.clips)])
    return after


def find_clip(manifest: Manifest, clip_id: str) -> Clip:
    for clip in manifest.clips:
        if clip.id == clip_id:
            return clip
    raise UsageError(f"{manifest.path} has no clip '{clip_id}'. Give an id from its id column.")


def corpus_stats(manifest: str | Path) -> Stats:
    """Hours, ratings, dialects, parts and the share retained."""
    return stats_of(_checked(manifest, texts=False).clips)


def split_corpus(
    manifest: str | Path,
    output: str | Path | None = None,
    *,
    ratio: str | Sequence[float] = RATIO,
    seed: int = 0,
    force: bool = False,
) -> Stats:
    """Write train, dev and test manifests, and the whole manifest with a split column.

    They go beside the manifest, which is updated, or into the folder `output`, which leaves the manifest alone.
    """
    shares, path = parse_ratio(ratio), manifest_path(manifest)
    folder = Path(output) if output else path.parent
    suffix = path.suffix.lower() if path.suffix.lower() in SUFFIXES else ".tsv"
    files = {part: folder / f"{part}{suffix}" for part in PARTS}
    in_place = folder.resolve() == path.resolve().parent
    whole = path if in_place else folder / f"manifest{suffix}"
    with changing(path):
        current = _checked(path, texts=True)
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"The output {folder} is a file. Give a folder for the parts.")
        clips = split_clips(current.clips, shares, seed)
        folder.mkdir(parents=True, exist_ok=True)
        copies = Copies(folder, path)
        parts = {file: [clip for clip in clips if clip.split == part] for part, file in files.items()}
        parts |= {} if in_place else {whole: clips}
        for file in parts:
            check_output(file, [path])
            if not (force or copies.may_replace(file)):
                raise CaptionerError(f"{file} exists and holds other work. Choose another folder, or add --force.")
        for file, chosen in parts.items():
            copies.write(Manifest(file, chosen, (*current.columns, "split")))
        if in_place:
            rewrite(current, clips)
    _remark(clips, shares)
    return stats_of(clips)


def _checked(path: str | Path, texts: bool) -> Manifest:
    manifest, problems = inspect_manifest(path, audio=texts)
    manifest, unreadable = measured(manifest)
    empty = [clip for clip in manifest.kept if texts and not (clip.transcript or clip.translation)]
    report(manifest.path, {*problems, *unreadable, *((clip.line, "the text is empty") for clip in empty)})
    return manifest


def _remark(clips: Sequence[Clip], shares: Sequence[float]) -> None:
    verified = [clip for clip in clips if clip.counts_as_verified]
    if nameless := sum(not clip.speaker for clip in clips):
        emit(Notice(f"{nameless:,} clips name no speaker, so their voices may be in more than one part."))
    got = [total_ms(clip for clip in verified if clip.split == part) / total_ms(verified) for part in PARTS]
    if any(abs(share - wanted) > 0.05 for share, wanted in zip(got, shares, strict=True)):
        nearest = ", ".join(f"{part} {share:.0%}" for part, share in zip(PARTS, got, strict=True))
        emit(Notice(f"With whole speakers, the nearest to that ratio is {nearest}."))
