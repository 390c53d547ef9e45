"""Recordings to transcripts, and to subtitle files."""

from pathlib import Path
from typing import Any

from captioner.domain.choices import Choices
from captioner.domain.transcript import Transcript
from captioner.jobs.recording import Recording


def transcribe(path: str | Path, *, track: int | None = None, **choices: Any) -> Transcript:
    """The timed words of an audio or video file. Writes no output. Tracks count from 1."""
    recording = Recording(Path(path), track, Choices(**choices))
    transcript = recording.transcribe()
    recording.trail.remove()
    return transcript
