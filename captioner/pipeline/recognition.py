"""A stream that ends, recognised in batches of finished stretches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from captioner.domain.sound import Audio
from captioner.domain.text import ends_sentence
from captioner.domain.transcript import Segment, Word
from captioner.extension import Recogniser
from captioner.pipeline.engine import Engine
from captioner.pipeline.guard import believable, mended
from captioner.pipeline.language import by_language
from captioner.pipeline.seams import Seams
from captioner.pipeline.stretches import Stretch, cut_at_pauses, speech_in

_SEGMENT_PAUSE_MS = 1_500
_LEAST_SPEECH_MS = 96
_MARGIN_MS = 300


@dataclass(frozen=True)
class Heard:
    """One stretch's result. A job can resume at `stretch.end_ms`."""

    stretch: Stretch
    segments: tuple[Segment, ...]
    spoken: str | None  # differs from the segments' language after direct translation
    recogniser: Recogniser


def recognise_stream(blocks: Iterable[Audio], engine: Engine, start_ms: int = 0) -> Iterator[Heard]:
    """`blocks` are consecutive, and the first begins at `start_ms`."""
    pieces = by_language(speech_in(blocks, start_ms), engine)
    batch_size = 1  # the first words come at once; later batches are quicker
    for language, run in groupby(pieces, key=lambda pair: pair[0]):
        recogniser, seams = engine.recogniser(language), Seams(_SEGMENT_PAUSE_MS)
        longest = recogniser.window_ms(language)
        shortest = longest * 4 // 5 if recogniser.fixed_window else longest * 2 // 5
        cut = cut_at_pauses((piece for _, piece in run), shortest, longest)
        stretches = (stretch for stretch in cut if stretch.speech_ms >= _LEAST_SPEECH_MS)
        while batch := list(islice(stretches, min(batch_size, recogniser.batch_size))):
            batch_size = recogniser.batch_size
            for stretch, result in zip(batch, engine.recognise(batch, language), strict=True):
                words = seams.joined(mended(engine, stretch, result, language))
                written = engine.written_language(language) or result.language
                segments = (Segment.of(sentence, written) for sentence in sentences(words))
                spoken = tuple(segment for segment in segments if _is_speech(segment, stretch))
                yield Heard(stretch, spoken, language or result.language, recogniser)


def _is_speech(segment: Segment, stretch: Stretch) -> bool:
    return believable(segment.words, stretch.between(segment.start_ms - _MARGIN_MS, segment.end_ms + _MARGIN_MS))


def sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Split where a sentence ends or the speaker stops for long."""
    start = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or ends_sentence(word.text) or words[end].start_ms - word.end_ms >= _SEGMENT_PAUSE_MS:
            yield words[start:end]
            start = end
