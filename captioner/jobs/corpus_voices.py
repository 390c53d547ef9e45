"""Who is heard in a corpus's clips, where nobody has said."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from captioner.audio.media import load_audio
from captioner.corpus.clips import Clip, total_ms
from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice, Progress, emit
from captioner.domain.sound import SAMPLES_PER_MS, Audio
from captioner.domain.text import split_words
from captioner.domain.transcript import Segment, spread_words
from captioner.extension import Recogniser, Recognition, Request
from captioner.models.download import Unavailable
from captioner.pipeline.enrichment import Enrichment

_NUMBERED = re.compile(r"speaker[\s_]*\d+( in .+)?", re.IGNORECASE)
_LEAST_MS, _SAMPLE_MS = 10_000, 20_000  # of a voice, to know it again; with less, strangers are taken for each other
_PAUSE_MS = 1_000


class _Author(Recogniser):
    """Stands in for the recogniser where the text is already written."""

    def recognise(self, clips: Sequence[Audio], request: Request) -> Sequence[Recognition]:
        raise NotImplementedError


def can_tell_speakers(choices: Choices) -> bool:
    try:
        Enrichment(replace(choices, speakers=True)).warm_up(_Author())
    except Unavailable as error:
        emit(Notice(f"Speakers are not told apart, so clips with several are not flagged. {error}"))
        return False
    return True


def speaker_name(recording: str, label: str | None) -> str:
    """A name that a person gave holds across recordings. A number holds only within one."""
    return label if label and not _NUMBERED.fullmatch(label) else f"{label or 'Speaker 1'} in {recording}"


def has_several_voices(audio: Audio, text: str, choices: Choices) -> bool:
    enrichment = Enrichment(replace(choices, speaker_count=None))
    return len({part.speaker for part in enrichment.finish(_heard(enrichment, audio, text, 0))}) > 1


def same_voices(clips: Sequence[Clip], choices: Choices) -> dict[str, str]:
    """For each numbered speaker who is also in an earlier recording, the name there.

    A split would otherwise put one person in two parts. Samples of all are heard as if they were one recording.
    """
    voices: defaultdict[str, list[Clip]] = defaultdict(list)
    for clip in clips:
        if " in " in clip.speaker and _NUMBERED.fullmatch(clip.speaker):
            voices[clip.speaker].append(clip)
    sources = {name: {clip.others.get("source") for clip in own} for name, own in voices.items()}
    if len(set().union(*sources.values())) < 2:
        return {}
    known = {name: own for name, own in voices.items() if total_ms(own) >= _LEAST_MS}
    if brief := len(voices) - len(known):
        emit(
            Notice(
                f"Speakers who say too little to be known again in another recording: {brief:,}. "
                "Name those who are in several, so that a split keeps them together."
            )
        )
    names: dict[str, str] = {}
    first_heard: dict[str | None, str] = {}
    for name, label in _labels(known, choices):
        first = first_heard.setdefault(label, name)
        if sources[first].isdisjoint(sources[name]):  # those who were told apart in one recording stay apart
            sources[first] |= sources[name]
            names[name] = first
    return names


def _labels(voices: dict[str, list[Clip]], choices: Choices) -> Iterator[tuple[str, str | None]]:
    enrichment = Enrichment(replace(choices, speaker_count=None))
    room_ms, parts = 10 * _SAMPLE_MS, []
    for number, own in enumerate(voices.values()):
        emit(Progress("Matching voices across the recordings", number, len(voices)))
        used_ms = 0
        for clip in sorted(own, key=lambda clip: bool(clip.flags)):
            if used_ms < _SAMPLE_MS and clip.transcript:
                with suppress(CaptionerError):  # its file has gone
                    audio = load_audio(clip.audio, end_ms=_SAMPLE_MS)
                    parts += _heard(enrichment, audio, clip.transcript, number * room_ms + used_ms)
                    used_ms += len(audio) // SAMPLES_PER_MS + _PAUSE_MS
    heard: defaultdict[int, Counter[str | None]] = defaultdict(Counter)
    for part in enrichment.finish(parts):
        heard[part.start_ms // room_ms][part.speaker] += part.end_ms - part.start_ms
    for number, name in enumerate(voices):
        if number in heard and (label := heard[number].most_common(1)[0][0]):
            yield name, label


def _heard(enrichment: Enrichment, audio: Audio, text: str, start_ms: int) -> list[Segment]:
    whole = Segment.of(spread_words(split_words(text), start_ms, start_ms + len(audio) // SAMPLES_PER_MS))
    return enrichment.enrich([whole], lambda part: audio[(part.start_ms - start_ms) * SAMPLES_PER_MS :], _Author())
