"""Follows the language of a live source, looking at each bit of speech once."""

from captioner.domain.events import emit
from captioner.domain.live import Trouble
from captioner.pipeline.engine import Engine
from captioner.pipeline.language import LanguageTracker
from captioner.pipeline.live_loading import Loader
from captioner.pipeline.stretches import Stretch

_FIRST_MS = 1_500
_AGAIN_MS = 3_000
_MOST_FRAMES = 320
_SURE = 0.9


class LiveLanguage:
    def __init__(self, engine: Engine, loader: Loader, label: str | None = None) -> None:
        self._engine, self._loader, self._label = engine, loader, label
        self._tracker = LanguageTracker(engine)
        self._unheard = Stretch.empty()
        self._trouble = ""
        self.known = engine.fixed_language is not None

    def hear(self, piece: Stretch) -> None:
        if not self._engine.fixed_language:
            self._unheard = (self._unheard + piece)[-_MOST_FRAMES:]

    def current(self, ended: bool) -> str | None:
        """None while the first words are too few to tell by."""
        if self._unheard.speech_ms >= (_AGAIN_MS if self.known and not ended else _FIRST_MS):
            before = self._tracker.language
            if not self._is_served(self._tracker.hear(self._unheard)):
                self._tracker.language = before
            self._unheard, self.known = Stretch.empty(), True
        elif ended and not self.known:
            guess = self._guess()
            return guess if self._is_served(guess) else None
        return self._tracker.language

    def _guess(self) -> str | None:
        """For a first short phrase. A doubtful guess must not bring in another model."""
        guess = LanguageTracker(self._engine).hear(self._unheard)
        served = self._engine.recogniser(None).languages
        if guess is None or served is None or guess in served:
            return guess
        return guess if self._engine.detect_language(self._unheard.audio, careful=True)[guess] >= _SURE else None

    def _is_served(self, language: str | None) -> bool:
        if (trouble := self._loader.trouble_with(language)) != self._trouble:
            self._trouble = trouble
            emit(Trouble("language", trouble, not trouble, self._label))
        return not trouble
