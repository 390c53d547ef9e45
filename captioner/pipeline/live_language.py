"""Follows the language of a live source, looking at each bit of speech once."""

from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice, emit
from captioner.domain.languages import language_name
from captioner.pipeline.engine import Engine
from captioner.pipeline.language import LanguageTracker
from captioner.pipeline.stretches import Stretch

_FIRST_MS = 1_500
_AGAIN_MS = 3_000
_MOST_FRAMES = 320
_SURE = 0.9


class LiveLanguage:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._tracker = LanguageTracker(engine)
        self._unheard = Stretch.empty()
        self._unserved: set[str] = set()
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
        """A language whose model cannot be had must not end the session."""
        if language and language not in self._unserved:
            try:
                self._engine.recogniser(language)
            except CaptionerError as error:
                self._unserved.add(language)
                emit(Notice(f"The speech seems to be in {language_name(language)}, so captions may be wrong. {error}"))
        return language not in self._unserved
