"""Adds sources to a corpus, a few at a time, so that an interruption loses little."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from captioner.corpus.clips import Clip
from captioner.corpus.manifest import SUFFIXES, Manifest, changing, manifest_path, read_manifest, rewrite
from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Event, Notice, Progress, emit, listening
from captioner.jobs.cluster import check_scheduler, spread
from captioner.jobs.corpus_drafting import LONGEST_MS, Drafter
from captioner.jobs.corpus_sources import Source, find_sources
from captioner.jobs.corpus_voices import can_tell_speakers, same_voices
from captioner.storage.files import check_output

_COLUMNS = ("language", "transcript", "speaker", "dialect", "rating", "verified", "labels", "flags", "duration")
_SAVE_EVERY_S = 10
_SHOWN_FAILURES = 10


def build(
    paths: Iterable[str | Path],
    output: Path,
    choices: Choices,
    max_seconds: float,
    scheduler: str | None,
    *,
    speaker: str,
    dialect: str,
    verified: bool,
) -> Path:
    if not 2 <= max_seconds <= LONGEST_MS / 1000:
        raise UsageError(f"The longest clip must be from 2 to {LONGEST_MS // 1000} seconds, not {max_seconds:g}.")
    if scheduler:
        check_scheduler(scheduler)
    manifest = _manifest_in(output.expanduser().resolve())
    sources = find_sources(paths, manifest)
    held = {name: clip for clip in _current(manifest).clips for name in (clip.id, clip.others.get("source"))}
    for source in sources:
        if source.row and (clip := held.get(source.name)) and clip.id == source.name and not _is_same(clip, source):
            raise CaptionerError(f"The corpus already has another clip with the id '{source.name}'. Change the id.")
    new = [source for source in sources if source.name not in held]
    if len(new) < len(sources):
        emit(
            Notice(
                f"Already in the corpus, and left as they are: {len(sources) - len(new):,} of {len(sources):,} sources."
            )
        )
    if new:
        if choices.model and Path(choices.model).is_dir():
            choices = replace(choices, model=str(Path(choices.model).resolve()))
        told_apart = can_tell_speakers(choices)
        choices = replace(choices, speakers=told_apart, speaker_count=choices.speaker_count if told_apart else None)
        (folder := manifest.parent / "clips").mkdir(parents=True, exist_ok=True)
        _add(manifest, new, Drafter(folder, choices, round(max_seconds * 1000), speaker, dialect, verified), scheduler)
        if told_apart and not speaker:
            _rename(manifest, same_voices(_current(manifest).clips, choices))
    return manifest


def _manifest_in(output: Path) -> Path:
    """`output` is a corpus's folder, or a manifest's name."""
    if output.is_dir() or not (output.suffix.lower() in SUFFIXES or output.exists()):
        output = manifest_path(output) if output.is_dir() else output / "manifest.tsv"
    elif output.suffix.lower() not in SUFFIXES:
        raise UsageError(f"The output {output} is a file, but not a manifest. Give a folder for the corpus.")
    check_output(next(folder for folder in output.parents if folder.exists()) / output.name)
    return output


def _is_same(clip: Clip, source: Source) -> bool:
    return clip.audio.resolve() == source.media.resolve()


def _current(manifest: Path) -> Manifest:
    return read_manifest(manifest) if manifest.exists() else Manifest(manifest, (), _COLUMNS)


def _add(manifest: Path, sources: Sequence[Source], drafter: Drafter, scheduler: str | None) -> None:
    waiting: list[Clip] = []
    failures: list[str] = []
    done, saved_at = 0, time.monotonic()

    def overall(event: Event) -> None:
        """With several sources, one bar covers them all."""
        if isinstance(event, Progress) and len(sources) > 1 and event.task.startswith(("Transcribing", "Cutting")):
            event = Progress("Building the corpus", done, len(sources))
        emit(event)

    try:
        with listening(overall):
            for result in spread(drafter, sources, scheduler):
                if isinstance(result, str):
                    failures.append(result)
                else:
                    waiting += result
                done += 1
                emit(Progress("Building the corpus", done, len(sources)))
                if time.monotonic() - saved_at > _SAVE_EVERY_S:
                    _append(manifest, waiting)
                    waiting, saved_at = [], time.monotonic()
    finally:
        with listening(lambda _: None):  # a cancelled job still keeps what it has made
            _append(manifest, waiting)
    if failures and not manifest.exists():
        raise CaptionerError("\n".join(dict.fromkeys(failures[:_SHOWN_FAILURES])))
    if failures:
        shown = "".join(f"\n  {failure}" for failure in failures[:_SHOWN_FAILURES])
        emit(Notice(f"{len(failures):,} of {len(sources):,} sources gave no clips:{shown}"))


def _rename(manifest: Path, speakers: Mapping[str, str]) -> None:
    if speakers:
        with changing(manifest):
            current = _current(manifest)
            rewrite(
                current, [each._replace(speaker=speakers.get(each.speaker, each.speaker)) for each in current.clips]
            )


def _append(manifest: Path, clips: Sequence[Clip]) -> None:
    if clips:
        with changing(manifest):
            current = _current(manifest)
            ids = {clip.id for clip in current.clips}
            rewrite(current, [*current.clips, *(clip for clip in clips if clip.id not in ids)])
