"""Timing a script that exists."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from captioner.domain.choices import Choices
from captioner.domain.cues import Subtitles
from captioner.domain.errors import CaptionerError, UsageError, explain
from captioner.domain.events import Notice, emit
from captioner.editing.retiming import short_clock
from captioner.editing.scripts import Script
from captioner.editing.timing import Timing, time_words
from captioner.jobs.transcribe import transcribe
from captioner.storage.documents import Document, digests
from captioner.storage.files import check_output
from captioner.storage.history import add
from captioner.subtitles.profiles import load_profile
from captioner.subtitles.writing import format_of, write_subtitles

_LEAST_MATCHED = 0.25  # of the script or of the speech, whichever is shorter
_NOTICES = 10


@dataclass(frozen=True)
class Aligned:
    subtitles: Subtitles
    entry: Path | None  # in the history


def align(
    media: str | Path,
    script: str | Path,
    output: str | Path | None = None,
    *,
    track: int | None = None,
    profile: str | None = None,
    history: bool = True,
    **choices: Any,
) -> Aligned:
    """Cues that hold exactly the words of `script`, a text or subtitle file, at the times that they are spoken."""
    media, rules = Path(media), load_profile(profile)
    if Choices(**choices).translate_to:
        raise UsageError("A script is timed in the language that is spoken. Translate the result afterwards.")
    if output:
        format_of(Path(output))
        check_output(Path(output), [media, Path(script)])
    text = Script(Path(script))
    heard = transcribe(media, track=track, **choices)
    if not (words := heard.words):
        raise CaptionerError(f"No speech was found in {media}. Check the recording and its audio track.")
    timing = time_words(text.words, words, text.boundaries)
    if timing.matched < _LEAST_MATCHED * min(len(text.words), len(words)):
        raise CaptionerError(
            f"Only {timing.matched} words of {script} were heard in {media}. "
            "Check that they belong together, or name the language."
        )
    _report(timing)
    subtitles, entry = text.subtitles(timing, heard, rules), None
    if output:
        write_subtitles(Path(output), subtitles, show="original")
    if history:
        document = Document.of(subtitles, title=media.name, kind="script", media=media.resolve())
        try:
            entry = add(
                replace(document, track=track, profile=profile, exports=digests([Path(output)] if output else []))
            )
        except OSError as error:
            if not output:
                raise
            emit(Notice(f"The result is not in the history. {explain(error)}"))
    return Aligned(subtitles, entry)


def _report(timing: Timing) -> None:
    found = [
        (start, f"The speech from {short_clock(start)} to {short_clock(end)} is not in the script.")
        for start, end in timing.unscripted
    ]
    for passage in timing.unspoken:
        words = timing.words[passage.start : passage.stop]
        opening, start = " ".join(word.text for word in words[:6]), words[0].start_ms
        found.append((start, f"{len(words)} words from “{opening}” were not heard. They are at {short_clock(start)}."))
    for _, text in sorted(found)[:_NOTICES]:
        emit(Notice(text))
    if len(found) > _NOTICES:
        emit(Notice(f"The script and the speech differ in {len(found) - _NOTICES} more places."))
