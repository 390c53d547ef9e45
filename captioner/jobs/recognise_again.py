"""Recognising a part of a recording again, with other choices."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from captioner.audio.media import probe, read_audio
from captioner.domain.choices import Choices
from captioner.domain.cues import Cue
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Progress, emit
from captioner.domain.transcript import Segment, Transcript
from captioner.pipeline.engine import Engine
from captioner.pipeline.enrichment import Enrichment, sound_of
from captioner.pipeline.recognition import recognise_stream
from captioner.subtitles.building import build_cues

_MARGIN_MS = 300  # a cue's edge may lie inside its first or last word


def recognise_again(
    media: str | Path,
    start_ms: int,
    end_ms: int,
    *,
    track: int | None = None,
    profile: str | None = None,
    **choices: Any,
) -> tuple[Cue, ...]:
    """New cues for the speech between two times. They stay within those times."""
    chosen, info, first = Choices(**choices), probe(media), max(start_ms - _MARGIN_MS, 0)
    enrichment, segments = Enrichment(chosen), []
    emit(Progress("Recognising again"))
    for heard in recognise_stream(read_audio(media, track, first, end_ms + _MARGIN_MS), Engine(chosen), first):
        for segment in enrichment.enrich(heard.segments, partial(sound_of, heard.stretch), heard.recogniser):
            if words := [word for word in segment.words if start_ms <= (word.start_ms + word.end_ms) / 2 < end_ms]:
                segments.append(Segment.of(words, segment.language, segment.speaker))
        emit(Progress("Recognising again", heard.stretch.end_ms - first, end_ms - first))
    if not segments:
        raise CaptionerError("No speech was found there, so nothing was changed. Select more, or try another model.")
    built = build_cues(Transcript(tuple(segments), segments[0].language, None, end_ms, info.frame_rate), profile)
    starts = [min(max(cue.start_ms, start_ms), end_ms - 1) for cue in built.cues]
    return tuple(
        replace(cue, start_ms=start, end_ms=max(min(cue.end_ms, end_ms), start + 1))
        for cue, start in zip(built.cues, starts, strict=True)
    )
