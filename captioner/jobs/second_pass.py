"""A live session's kept sound, recognised again as a file is: with whole sentences in view and no hurry."""

import tempfile
from bisect import bisect_left
from dataclasses import replace
from pathlib import Path
from typing import Any

from captioner.audio.recording import split_channels
from captioner.domain.errors import CaptionerError
from captioner.domain.events import emit
from captioner.domain.live import THEM, YOU, Kept
from captioner.domain.live_log import spoken_by
from captioner.domain.transcript import Segment, Transcript
from captioner.jobs.live_keeping import export_session
from captioner.jobs.transcribe import transcribe
from captioner.pipeline.live_window import ECHO_MS, echoes
from captioner.storage import history
from captioner.storage.documents import load_document


def second_pass(entry: str | Path, output: str | Path | None = None, **choices: Any) -> Transcript:
    """`entry` is the session's name or path in the history. The result is kept beside it as a new entry."""
    path = Path(entry) if history.holds(Path(entry)) else history.new_path(str(entry))
    document = load_document(path)
    if document.kind != "live" or not document.media or not document.media.exists():
        raise CaptionerError("No sound was kept with that session. Choose to keep the audio before the next one.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        parts = [transcribe(part, **choices) for part in split_channels(document.media, Path(folder))]
    segments = list(parts[0].segments) if len(parts) == 1 else _conversation(*parts)
    segments += [gap for gap in document.segments if not gap.words and not _covered(gap, segments)]
    ordered = tuple(sorted(segments, key=lambda segment: segment.start_ms))
    transcript = replace(max(parts, key=lambda part: len(part.words)), segments=ordered)
    title = f"{document.title}, second pass"
    kept = history.record(transcript, document.media, kind="live", title=title, started=document.created)
    if output:
        export_session(transcript, output)
    emit(Kept(kept, has_audio=False))
    return transcript


def _conversation(you: Transcript, them: Transcript) -> list[Segment]:
    own, played = [], them.words
    for segment in you.segments:
        first, last = (
            bisect_left(played, time_ms, key=lambda word: word.start_ms)
            for time_ms in (segment.start_ms - ECHO_MS, segment.end_ms + ECHO_MS)
        )
        if 2 * len(echoes(segment.words, played[first:last])) <= len(segment.words):
            own.append(spoken_by(segment, YOU))
    return own + [spoken_by(segment, THEM) for segment in them.segments]


def _covered(span: Segment, segments: list[Segment]) -> bool:
    return any(each.start_ms < span.end_ms and span.start_ms < each.end_ms for each in segments)
