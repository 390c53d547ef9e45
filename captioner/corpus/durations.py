"""How long clips last: from the manifest, or else from their files' headers, which are read once."""

import hashlib
import json
import os
import wave
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from captioner.corpus.clips import Clip
from captioner.corpus.manifest import Manifest, Problem
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Progress, emit
from captioner.domain.sound import SAMPLES_PER_MS
from captioner.storage.files import write_atomically
from captioner.storage.folders import cache_folder


def measured(manifest: Manifest, *, afresh: bool = False) -> tuple[Manifest, list[Problem]]:
    """With every duration that can be had. `afresh` trusts the files rather than the duration column."""
    afresh = afresh or not _is_in_seconds(manifest.clips)
    wanted = [clip for clip in manifest.clips if afresh or clip.duration_ms is None]
    found, problems = _measure(wanted, manifest.path) if wanted else ({}, [])
    clips = [clip._replace(duration_ms=found[clip.id]) if clip.id in found else clip for clip in manifest.clips]
    return replace(manifest, clips=clips), problems


def _is_in_seconds(clips: Sequence[Clip]) -> bool:
    """Other programs' duration columns count milliseconds or samples."""
    with suppress(CaptionerError):
        if clip := next((clip for clip in clips if clip.duration_ms), None):
            return 0.5 < (clip.duration_ms or 0) / duration_of(clip.audio) < 2
    return True


def _measure(clips: Sequence[Clip], manifest: Path) -> tuple[dict[str, int], list[Problem]]:
    memory = cache_folder("durations") / f"{hashlib.sha256(bytes(manifest.resolve())).hexdigest()[:32]}.json"
    known: dict[str, int] = {}
    with suppress(OSError, ValueError):
        known = json.loads(memory.read_bytes())
    found, problems, before = {}, [], len(known)
    try:
        for done, clip in enumerate(clips):
            if not done % 250:
                emit(Progress("Measuring clips", done, len(clips)))
            try:
                status = os.stat(clip.file)  # noqa: PTH116 (a Path for each clip is slow)
                key = f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}"
                found[clip.id] = known[key] = known.get(key) or duration_of(clip.audio)
            except (OSError, ValueError):
                problems += [] if clip.rejected else [(clip.line, f"the audio file {clip.file} is missing")]
            except CaptionerError as error:
                problems += [] if clip.rejected else [(clip.line, str(error).rstrip("."))]
    finally:
        if len(known) > before:
            write_atomically(memory, json.dumps(known))
    emit(Progress("Measuring clips", len(clips), len(clips)))
    return found, problems


def duration_of(path: Path) -> int:
    """In milliseconds; never 0."""
    # Reading a WAV header is a hundred times quicker than opening the file with FFmpeg.
    with suppress(wave.Error, EOFError, OSError, RuntimeError, ZeroDivisionError):
        if path.suffix.lower() == ".wav" and path.is_file():
            with wave.open(str(path)) as file:
                if 0 < file.getnframes() * file.getnchannels() * file.getsampwidth() < path.stat().st_size:
                    return max(file.getnframes() * 1000 // file.getframerate(), 1)
    from captioner.audio.media import probe, read_audio

    if duration_ms := probe(path).duration_ms or sum(map(len, read_audio(path))) // SAMPLES_PER_MS:
        return duration_ms
    raise CaptionerError(f"{path} holds no sound.")
