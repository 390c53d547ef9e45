"""Follows which language is spoken, and where it changes."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from math import log

import numpy as np

from captioner.audio.speech import FRAME_MS
from captioner.pipeline.engine import Engine
from captioner.pipeline.stretches import Stretch, cut_at_pauses

_PIECE_MS = (3_000, 14_000)  # the language is checked once in each piece
_TURN_MS = 800
_GLANCE_MS = 3_000
_STILL_SAME = 0.5  # a glance that gives the current language this much ends the check
_ENOUGH_SPEECH_MS = 1_500  # less cannot change the language
_CHANGE_ODDS = 20
_ENGLISH_PRIOR = 4  # detectors hear a foreign accent as a foreign language
_ACCENT_PRIOR = 15  # and given some seconds of a language that really is foreign, they leave English next to nothing


class LanguageTracker:
    """One for each stream. Sticks with the current language until the evidence for another is strong."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.language = engine.fixed_language

    def hear(self, stretch: Stretch) -> str | None:
        """The language of the next few seconds of speech."""
        if self._engine.fixed_language:
            return self.language
        if self.language:
            if stretch.speech_ms < _ENOUGH_SPEECH_MS:
                return self.language
            margin = max(len(stretch) - _GLANCE_MS // FRAME_MS, 0) // 2
            glance = self._engine.detect_language(stretch[margin : len(stretch) - margin].audio)
            if glance.get(self.language, 0) >= _STILL_SAME * sum(glance.values()):
                return self.language
        shares = self._engine.detect_language(stretch.audio, careful=True)
        odds = {code: share * self._prior(code, stretch) for code, share in shares.items()}
        self.language = max(odds, key=odds.__getitem__, default=None)
        return self.language

    def _prior(self, code: str, stretch: Stretch) -> float:
        if code == self.language:
            return _CHANGE_ODDS
        if code != "en":
            return 1
        return _ACCENT_PRIOR if not self.language and stretch.speech_ms >= _GLANCE_MS else _ENGLISH_PRIOR


def by_language(speech: Iterable[Stretch], engine: Engine) -> Iterator[tuple[str | None, Stretch]]:
    """The same frames again, each piece with its language."""
    if engine.fixed_language:
        yield from ((engine.fixed_language, piece) for piece in speech)
        return
    tracker, held, before = LanguageTracker(engine), Stretch.empty(), None
    for piece in chain.from_iterable(map(_turns, cut_at_pauses(speech, *_PIECE_MS))):
        language = tracker.hear(piece)
        if before and language and language != before:
            both = held + piece
            cut = _change_point(both, before, language, engine)
            held, piece = both[:cut], both[cut:]
        if len(held):
            yield before, held
        held, before = piece, language
    if len(held):
        yield before, held


def _turns(piece: Stretch) -> Iterator[Stretch]:
    """Split at each long pause, where another speaker may take over."""
    start, least = 0, _PIECE_MS[0] // FRAME_MS
    for frame, length_ms in piece.pauses():
        if length_ms >= _TURN_MS and start + least <= frame <= len(piece) - least:
            yield piece[start:frame]
            start = frame
    yield piece[start:]


def _change_point(stretch: Stretch, old: str, new: str, engine: Engine) -> int:
    """The pause that best parts speech in `old` from speech in `new`."""
    edges = [0, len(stretch)]
    for frame, _ in sorted(stretch.pauses(), key=lambda pause: -pause[1]):
        if all(abs(frame - edge) * FRAME_MS >= _ENOUGH_SPEECH_MS for edge in edges):
            edges.append(frame)
    edges.sort()
    leads = []
    for start, end in pairwise(edges):
        shares = engine.detect_language(stretch[start:end].audio, careful=True)
        leads.append(log((shares.get(old, 0) + 1e-6) / (shares.get(new, 0) + 1e-6)))
    return edges[int(np.argmax(np.cumsum([0, *leads[:-1]])))]
