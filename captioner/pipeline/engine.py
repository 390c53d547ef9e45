"""The recognisers that serve one job's choices, loaded as the languages turn up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from captioner.audio.speech import FRAME_MS, SPEECH
from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, emit
from captioner.domain.languages import language_name
from captioner.domain.sound import SAMPLE_RATE, Audio
from captioner.domain.text import split_words
from captioner.domain.transcript import spread_words, without_overlap
from captioner.extension import MetricSpec, Recogniser, RecogniserSpec, Recognition, Request
from captioner.extension.registry import check_options, registry
from captioner.models import catalogue
from captioner.models.download import Unavailable
from captioner.pipeline.stretches import Stretch
from captioner.pipeline.systems import pick_system

_QUIET_PEAK = 0.2


class Engine:
    def __init__(self, choices: Choices) -> None:
        specs = (spec for plugin in registry().plugins for spec in plugin.specs if not isinstance(spec, MetricSpec))
        check_options(choices.options, specs)
        self.choices = choices
        self._recognisers: dict[str | None, Recogniser] = {}

    def warm_up(self) -> None:
        """Load what is sure to be needed, and run it once."""
        if self.choices.language or self.choices.model:
            hush = np.zeros(SAMPLE_RATE, np.float32)
            self.recogniser(self.fixed_language).recognise([hush], Request(self.fixed_language, hurry=True))

    @cached_property
    def fixed_language(self) -> str | None:
        """The language, if the user or the chosen model leaves only one."""
        if self.choices.language or not self.choices.model:
            return self.choices.language
        languages = self.recogniser(None).languages
        return next(iter(languages)) if languages and len(languages) == 1 else None

    def recogniser(self, language: str | None) -> Recogniser:
        if language not in self._recognisers:
            name = pick_system(self.choices, language).recogniser
            try:
                recogniser = catalogue.load(RecogniserSpec, name, self.choices)
            except Unavailable:
                if self.choices.model or self.choices.translate_to or not (stand_in := _downloaded_for(language)):
                    raise
                emit(Notice(f"The best model, {name}, cannot be downloaded just now, so {stand_in} is used."))
                recogniser = catalogue.load(RecogniserSpec, stand_in, self.choices)
            if language and recogniser.languages is not None and language not in recogniser.languages:
                raise UsageError(
                    f"{name} does not know {language_name(language)}. Leave out the model to get one that does."
                )
            self._recognisers[language] = recogniser
        return self._recognisers[language]

    def written_language(self, language: str | None) -> str | None:
        """The language of the words that `recognise` gives for speech in `language`."""
        return self._direct_target(language) or language

    def detect_language(self, audio: Audio, *, careful: bool = False) -> dict[str, float]:
        """Probabilities of the languages that can be served; empty if there is no telling."""
        if self.fixed_language:
            return {self.fixed_language: 1}
        found = self._detector.detect_language(_levelled(audio), careful) if self._detector else {}
        known = self.recogniser(None).languages if self.choices.model else None
        return {code: share for code, share in found.items() if known is None or code in known}

    def recognise(
        self, stretches: Sequence[Stretch], language: str | None, *, hurry: bool = False, careful: bool = False
    ) -> list[Recognition]:
        """One pass, unguarded. Every result has `words`, with times in the recording."""
        request = Request(language, self._direct_target(language), self.choices.vocabulary, hurry, careful)
        results = self.recogniser(language).recognise([_levelled(stretch.audio) for stretch in stretches], request)
        if len(results) != len(stretches):
            raise CaptionerError("The recogniser did not give one result for each clip. Tell the plugin's author.")
        return [_placed(result, stretch) for result, stretch in zip(results, stretches, strict=True)]

    def _direct_target(self, language: str | None) -> str | None:
        if not self.choices.translate_to or not (system := pick_system(self.choices, language)).direct:
            return None
        target = system.via or self.choices.translate_to
        if target not in self.recogniser(language).translates_to:
            raise UsageError(f"This model cannot translate into {language_name(target)}. Add a --translator.")
        return target

    @cached_property
    def _detector(self) -> Recogniser | None:
        """The chosen model if it can tell languages apart, or else a small one that can."""
        if self.choices.model:
            chosen = self.recogniser(None)
            if chosen.detects_language or chosen.languages is None:
                return chosen
        able = [card for _, card in catalogue.cards(RecogniserSpec) if card.detector_rank]
        able.sort(key=lambda card: -card.detector_rank)
        for card in (*able[:1], *filter(catalogue.is_downloaded, able)):
            try:
                return catalogue.load(RecogniserSpec, card.name, self.choices)
            except Unavailable:
                continue
        return None


def _downloaded_for(language: str | None) -> str | None:
    card = catalogue.best_card(
        RecogniserSpec, lambda card: catalogue.takes(card, language) and catalogue.is_downloaded(card)
    )
    return card.name if card else None


def _levelled(audio: Audio) -> Audio:
    peak = float(np.abs(audio).max(initial=0))
    return audio * np.float32(_QUIET_PEAK / peak) if 0 < peak < _QUIET_PEAK else audio


def _placed(result: Recognition, stretch: Stretch) -> Recognition:
    words = result.words
    if not words and result.text:
        voiced = np.flatnonzero(stretch.speech >= SPEECH) if stretch.speech_ms else (0, len(stretch) - 1)
        words = spread_words(split_words(result.text), int(voiced[0]) * FRAME_MS, int(voiced[-1] + 1) * FRAME_MS)
    return replace(result, words=without_overlap(map(stretch.place, words)))
