"""Passes recognised segments through the enrichers that the choices and the recogniser call for."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from captioner.audio.speech import FRAME_MS, FRAME_SAMPLES
from captioner.domain.choices import Choices
from captioner.domain.sound import SAMPLES_PER_MS, Audio
from captioner.domain.transcript import Segment
from captioner.extension import Enricher, EnricherSpec, Recogniser
from captioner.extension.registry import registry
from captioner.models import catalogue
from captioner.pipeline.stretches import Stretch


class Enrichment:
    """One for each recording or live source. Enrichers are loaded when first wanted."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._loaded: dict[str, Enricher] = {}

    def wanted(self, recogniser: Recogniser) -> bool:
        return bool(self._specs(recogniser))

    def warm_up(self, recogniser: Recogniser) -> None:
        self._enrichers(recogniser)

    def enrich(
        self, segments: Iterable[Segment], audio_of: Callable[[Segment], Audio], recogniser: Recogniser
    ) -> list[Segment]:
        """`audio_of` gives the unbroken sound from a segment's start to its end."""
        segments = list(segments)
        for enricher in self._enrichers(recogniser) if segments else ():
            segments = [part for segment in segments for part in enricher.enrich(segment, audio_of(segment))]
        return segments

    def finish(self, segments: Sequence[Segment]) -> list[Segment]:
        """Revise all that `enrich` gave."""
        for enricher in self._loaded.values():
            segments = enricher.finish(segments)
        return list(segments)

    def _specs(self, recogniser: Recogniser) -> list[EnricherSpec]:
        return [spec for spec in registry().specs(EnricherSpec).values() if spec.wanted(self._choices, recogniser)]

    def _enrichers(self, recogniser: Recogniser) -> list[Enricher]:
        choices, specs = self._choices, self._specs(recogniser)
        for spec in specs:
            if spec.name not in self._loaded:
                enricher = catalogue.load_spec(spec, choices.options, choices.device, choices.threads)
                enricher.prepare(choices)
                self._loaded[spec.name] = enricher
        return [self._loaded[spec.name] for spec in specs]


def sound_of(stretch: Stretch, segment: Segment) -> Audio:
    """A segment's sound, with silence in place of the pauses that the stretch left out."""
    part = stretch.between(segment.start_ms, segment.end_ms)
    audio = np.zeros((segment.end_ms - segment.start_ms + 4 * FRAME_MS) * SAMPLES_PER_MS, np.float32)
    starts = (part.times - segment.start_ms + 2 * FRAME_MS) * SAMPLES_PER_MS
    audio[starts[:, None] + np.arange(FRAME_SAMPLES)] = part.audio.reshape(-1, FRAME_SAMPLES)
    return audio[2 * FRAME_SAMPLES : -2 * FRAME_SAMPLES]
