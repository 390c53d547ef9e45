"""A stream that goes on: sources in, live events out."""

import threading
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from captioner.audio.recording import Recording
from captioner.audio.sources import POLL_S, Block, Source
from captioner.audio.speech import SpeechDetector
from captioner.domain.errors import explain
from captioner.domain.events import Event, Progress, emit
from captioner.domain.live import THEM, YOU, Controls, Gap, Listening, Trouble
from captioner.domain.sound import SAMPLE_RATE
from captioner.pipeline.engine import Engine
from captioner.pipeline.live_channel import Channel
from captioner.pipeline.live_feed import Feed
from captioner.pipeline.live_follow_up import FollowUp
from captioner.pipeline.live_loading import Loader
from captioner.pipeline.live_watch import Watch
from captioner.pipeline.stretches import Stretch

_WARMING = "Getting ready to listen"
_WARM_UP_S = (1, 6)  # the first long pass is as slow to start as the first short one
_PATIENCE_S = 6  # enough to load a model, though not to download or prepare one


def caption(
    sources: Sequence[Source], engine: Engine, controls: Controls, recording: Recording | None = None
) -> Generator[Event, None, None]:
    """One source, or two that are labelled YOU and THEM. Runs until they end or the controls say stop."""
    wake = threading.Event()
    labels = (YOU, THEM) if len(sources) == 2 else (None,)
    follow_up = FollowUp(engine, labels, wake)
    loader = Loader(engine, None if all(source.can_wait for source in sources) else _PATIENCE_S)
    feeds = [
        Feed(source, controls, wake, partial(recording.write, at) if recording else None)
        for at, source in enumerate(sources)
    ]
    try:
        _warm_up(engine, follow_up)
        if controls.stopped:
            return
        for source in sources:
            source.open()
        started, lanes = time.monotonic(), []
        for source, label, feed in zip(sources, labels, feeds, strict=True):
            feed.start(started)
            channel = Channel(engine, label, partial(follow_up.add, label), loader)
            lanes.append(_Lane(feed, channel, Watch(source.name, label, started), label, controls))
        if len(lanes) == 2:
            lanes[0].channel.echo_of = lanes[1].channel
        yield Listening(tuple(source.name for source in sources))
        while follow_up.busy or not all(feed.exhausted for feed in feeds):
            wake.wait(POLL_S)
            wake.clear()
            for lane in reversed(lanes):  # what was played is known before its echo
                yield from lane.turn(wake)
            yield from follow_up.results()
        for error in filter(None, (feed.error for feed in feeds)):
            raise error
    finally:
        controls.stop()
        follow_up.close()
        for source, feed in zip(sources, feeds, strict=True):
            feed.abandon()
            source.close()


def _warm_up(engine: Engine, follow_up: FollowUp) -> None:
    emit(Progress(_WARMING))
    language = engine.fixed_language
    engine.detect_language(np.zeros(SAMPLE_RATE, np.float32), careful=True)
    for seconds in _WARM_UP_S:
        hush = np.zeros(seconds * SAMPLE_RATE, np.float32)
        engine.recognise([Stretch.of(hush, SpeechDetector().feed(hush))], language, hurry=True)
    follow_up.warm_up(language)
    emit(Progress(_WARMING, 1, 1))


class _Lane:
    def __init__(self, feed: Feed, channel: Channel, watch: Watch, label: str | None, controls: Controls) -> None:
        self.channel = channel
        self._feed, self._watch, self._label, self._controls = feed, watch, label, controls
        self._disconnected = False

    def turn(self, wake: threading.Event) -> Iterator[Event]:
        """Take all the sound that has come, then make one pass over it: a slow machine simply makes fewer."""
        while not self.channel.full and (item := self._feed.take()) is not None:
            if isinstance(item, Gap) or (isinstance(item, Block) and not len(item.audio)):
                yield from self.channel.finish()
            if isinstance(item, Block):
                self.channel.feed(item)
            else:
                if isinstance(item, Trouble) and item.kind == "device":
                    self._disconnected = not item.over
                yield replace(item, source=self._label)
        if self._feed.error and self._label and not self._disconnected:  # the other source goes on
            self._disconnected = True
            text = f"Captions of “{self._label}” have stopped. {explain(self._feed.error)}"
            yield Trouble("device", text, source=self._label)
        if self.channel.due:
            yield from self.channel.step()
            yield from self._watch.passed(self._feed.lag_s)
            wake.set()
        if self._watch.level_is_due(now := time.monotonic()):
            excused = self._controls.paused or self._disconnected or self._feed.exhausted
            yield from self._watch.level(self._feed.peak(), now, excused=excused)
