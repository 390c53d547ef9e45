import threading
import time
from types import SimpleNamespace

import numpy as np

from captioner.domain.errors import Cancelled, CaptionerError
from captioner.domain.events import Download, emit, listening
from captioner.pipeline.live_language import LiveLanguage
from captioner.pipeline.live_loading import Loader
from captioner.pipeline.stretches import Stretch


class Detector:
    """An engine whose default model knows English and German, and which has no model for Welsh and must fetch Thai."""

    fixed_language = None

    def detect_language(self, audio, careful=False):
        return self.shares

    def recogniser(self, language):
        if language == "cy":
            raise CaptionerError("There is no network.")
        if language == "th":
            emit(Download("thai", 1, "MIT"))
        return SimpleNamespace(languages=("en", "de"))


def follower(patience_s=None):
    engine = Detector()
    language = LiveLanguage(engine, Loader(engine, patience_s))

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
    assert hear(4, de=1) == "de"
    assert [("Welsh" in event.text, event.over) for event in events] == [(True, False), (False, True)]


def test_captions_go_on_while_a_model_is_fetched_and_change_over_when_it_is_there():
    hear, fetched, told = follower(patience_s=0), threading.Event(), []
    with listening(lambda event: fetched.wait(300) if isinstance(event, Download) else told.append(event)):
        assert hear(4, th=1) is None
        fetched.set()
        while hear(4, th=1) != "th":
            time.sleep(0.01)

    assert [("on its way" in event.text, event.over) for event in told] == [(True, False), (False, True)]


def test_declining_a_download_does_not_end_the_captions():
    hear, asked = follower(), []

    def decline(event):
        if isinstance(event, Download):
            asked.append(event.name)
            raise Cancelled

    with listening(decline):
        assert [hear(2, en=1), hear(4, th=1), hear(4, th=1)] == ["en"] * 3
    assert asked == ["thai"]
