"""Translates a recording passage by passage, so that an interruption loses one passage at most."""

from collections.abc import Iterator, Sequence
from functools import partial

from captioner.domain.events import Event, Progress, emit, listening
from captioner.domain.text import ends_sentence
from captioner.domain.transcript import Segment
from captioner.jobs.resuming import Trail, fingerprint
from captioner.pipeline.translation import Translation

PASSAGE_SEGMENTS = 100  # enough to fill the translator's batches with sentences of like length


def translate_passages(segments: Sequence[Segment], translation: Translation, trail: Trail) -> list[Segment]:
    known, translated = trail.translations(), list[Segment]()
    for start, passage in _passages(segments):
        if (key := fingerprint(passage)) not in known:
            with listening(partial(_as_part, start, len(passage), len(segments))):
                known[key] = translation.whole(passage)
            trail.add_translation(key, known[key])
        translated += known.pop(key)
    return translated


def _passages(segments: Sequence[Segment]) -> Iterator[tuple[int, Sequence[Segment]]]:
    start = 0
    for end, segment in enumerate(segments, 1):
        enough = PASSAGE_SEGMENTS if ends_sentence(segment.text.rpartition(" ")[2]) else 2 * PASSAGE_SEGMENTS
        if end == len(segments) or end - start >= enough:
            yield start, segments[start:end]
            start = end


def _as_part(before: int, size: int, total: int, event: Event) -> None:
    if isinstance(event, Progress) and event.task == "Translating" and event.total:
        event = Progress(event.task, before + size * event.done / event.total, total)
    emit(event)
