"""One source's sound in, its captions out. There is no clock here: the caller decides when to take a step."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from captioner.audio.sources import Block
from captioner.domain.events import Event
from captioner.domain.live import Final, Partial, Utterance
from captioner.domain.sound import SAMPLES_PER_MS
from captioner.domain.text import ends_sentence
from captioner.domain.transcript import Segment, Word, text_of
from captioner.pipeline.engine import Engine
from captioner.pipeline.live_gate import Gate
from captioner.pipeline.live_language import LiveLanguage
from captioner.pipeline.live_loading import Loader
from captioner.pipeline.live_settling import Settler
from captioner.pipeline.live_window import echoes
from captioner.pipeline.recognition import Heard
from captioner.pipeline.stretches import Stretch

_STEP_MS = 96  # the least new sound that is worth a pass
_PAUSE_MS = 1_500  # ends an utterance that has no full stop
_ENDED_MS = 900  # after the gate has shut
_LONG_MS, _LONGEST_MS = 8_000, 15_000  # a long utterance ends at a comma or a breath, the longest anywhere
_BREATH_MS = 300


class Channel:
    """`follow_up` is given each utterance with its sound, and says whether an Enriched event is to come."""

    def __init__(
        self,
        engine: Engine,
        label: str | None = None,
        follow_up: Callable[[Heard], bool] = lambda heard: False,
        loader: Loader | None = None,
    ) -> None:
        self.echo_of: Channel | None = None  # a source that this one may overhear
        self._engine, self._label, self._follow_up = engine, label, follow_up
        self._gate: Gate | None = None
        self._settler = Settler(engine)
        self._language = LiveLanguage(engine, loader or Loader(engine), label)
        self._spoken: str | None = None
        self._written: str | None = None
        self._position = 0
        self._new_ms = self._heard_ms = 0
        self._partial = ""
        self._words: list[Word] = []  # of the open utterance
        self._sound = Stretch.empty()  # likewise
        self._inference_s = 0.0

    @property
    def full(self) -> bool:
        """It needs a step before it is fed more. After a pause, the next phrase may be in another language."""
        phrase = not self._speaking and self._new_ms > 0 and self._settler.waiting_ms >= _PAUSE_MS
        return self._settler.full or (phrase and not self._engine.fixed_language)

    @property
    def due(self) -> bool:
        if self._settler.waiting_ms:
            return self._new_ms >= (_STEP_MS if self._speaking else 1) or self._ended or self.full
        return bool(self._words) and self._ended

    def feed(self, block: Block) -> None:
        if not len(block.audio):
            return
        if self._gate is None or block.start != self._position:
            self._gate = Gate(block.start // SAMPLES_PER_MS)
        self._position = block.end
        if len(piece := self._gate.feed(block.audio)):
            self._settler.hear(piece)
            self._language.hear(piece)
            self._sound += piece
            self._heard_ms = piece.end_ms
            self._new_ms += piece.length_ms

    def finish(self) -> Iterator[Event]:
        """The sound has broken off: settle all that was spoken."""
        self._gate = None
        while self.due:
            yield from self.step()

    def step(self) -> Iterator[Event]:
        if self._settler.waiting_ms:
            yield from self._pass()
        if self._words and not self._settler.waiting_ms and self._ended:
            yield self._close()
        keep_ms = self._words[0].start_ms if self._words else self._settler.settled_ms - _PAUSE_MS
        self._sound = self._sound[self._sound.frame_at(keep_ms) :]

    @property
    def _speaking(self) -> bool:
        return self._gate is not None and self._gate.open

    @property
    def _ended(self) -> bool:
        """The pause is too long for the same sentence to go on."""
        return self._gate is None or self._position // SAMPLES_PER_MS - self._heard_ms >= _ENDED_MS

    def _pass(self) -> Iterator[Event]:
        started, self._new_ms = time.perf_counter(), 0
        spoken = self._language.current(not self._speaking)
        if self._words and spoken != self._spoken:
            yield self._close()
        words = self._settler.settle(
            spoken, paused=not self._speaking, ended=self._ended, hold=not self._language.known
        )
        self._spoken, self._written = spoken, self._settler.language
        self._inference_s += time.perf_counter() - started
        guess = list(self._settler.shown)
        if self.echo_of:
            echoed = echoes(self._settler.recent, self.echo_of._settler.recent)
            words, guess = ([word for word in each if word not in echoed] for each in (words, guess))
        yield from self._finals(words)
        if guess:  # recognisers end every clip with a full stop
            guess[-1] = replace(guess[-1], text=guess[-1].text.rstrip(".,?!…。，-") or guess[-1].text)
        if text_of(guess) != self._partial:
            self._partial = text_of(guess)
            yield Partial(self._partial, self._label)

    def _finals(self, words: Sequence[Word]) -> Iterator[Event]:
        given = len(self._words)
        for word in words:
            if self._words and _breaks_before(word, self._words):
                yield from self._give(given)
                yield self._close()
                given = 0
            self._words.append(word)
            if ends_sentence(word.text):
                yield from self._give(given)
                yield self._close()
                given = 0
        yield from self._give(given)

    def _give(self, given: int) -> Iterator[Event]:
        if self._words[given:]:
            self._partial = ""
            yield Final(Segment.of(self._words[given:], self._written), self._label)

    def _close(self) -> Utterance:
        segment, self._words = Segment.of(self._words, self._written), []
        # One pass may have served later utterances too.
        served_ms = max(word.end_ms for word in (*segment.words, *self._settler.recent)) - segment.start_ms
        inference_ms = round(1000 * self._inference_s * (segment.end_ms - segment.start_ms) / served_ms)
        self._inference_s = max(self._inference_s - inference_ms / 1000, 0)
        sound = self._sound.between(segment.start_ms, segment.end_ms)
        heard = Heard(sound, (segment,), self._spoken or self._written, self._engine.recogniser(self._spoken))
        return Utterance(segment.start_ms, segment.end_ms, inference_ms, self._label, self._follow_up(heard))


def _breaks_before(word: Word, earlier: Sequence[Word]) -> bool:
    pause_ms, length_ms = word.start_ms - earlier[-1].end_ms, word.end_ms - earlier[0].start_ms
    breath = pause_ms >= _BREATH_MS or not earlier[-1].text[-1].isalnum()
    return pause_ms >= _PAUSE_MS or length_ms > (_LONG_MS if breath else _LONGEST_MS)
