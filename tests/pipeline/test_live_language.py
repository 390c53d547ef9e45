from types import SimpleNamespace

import numpy as np

from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice
from captioner.pipeline.live_language import LiveLanguage
from captioner.pipeline.stretches import Stretch


class Detector:
    """An engine whose default model knows English and German, and which has no model for Welsh."""

    fixed_language = None

    def detect_language(self, audio, careful=False):
        return self.shares

    def recogniser(self, language):
        if language == "cy":
            raise CaptionerError("There is no network.")
        return SimpleNamespace(languages=("en", "de"))


def follower():
    engine = Detector()
    language = LiveLanguage(engine)

    def hear(seconds, ended=False, **shares):
        frames, engine.shares = round(seconds / 0.032), shares
        language.hear(Stretch.of(np.zeros(frames * 512, np.float32), np.ones(frames, np.float32)))
        return language.current(ended)

    return hear


def test_the_language_is_told_once_there_is_enough_speech_and_follows_a_change():
    hear = follower()

    assert [hear(1, de=1), hear(1, de=1), hear(2, te=1), hear(2, te=1)] == [None, "de", "de", "te"]


def test_a_short_first_phrase_brings_in_another_model_only_if_the_language_is_sure():
    assert follower()(0.5, ended=True, te=0.6, de=0.4) is None
    assert follower()(0.5, ended=True, te=0.99) == "te"
    assert follower()(0.5, ended=True, de=0.6, te=0.4) == "de"


def test_a_language_with_no_model_is_reported_once_and_captions_go_on(events):
    hear = follower()

    assert [hear(2, en=1), hear(4, cy=1), hear(4, cy=1)] == ["en"] * 3
    assert ["Welsh" in event.text for event in events if isinstance(event, Notice)] == [True]
