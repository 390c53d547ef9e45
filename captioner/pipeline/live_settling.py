"""Recognises the growing last stretch again and again, and gives out the words that have settled."""

from collections.abc import Sequence
from dataclasses import replace

from captioner.audio.speech import FRAME_MS
from captioner.domain.text import ends_sentence
from captioner.domain.transcript import Word
from captioner.extension import Recognition
from captioner.pipeline.engine import Engine
from captioner.pipeline.guard import is_spoilt, lost_speech, mended
from captioner.pipeline.live_window import key_of, unsettled, window_start
from captioner.pipeline.stretches import Stretch

_AGREED_MS = 600  # a word this old settles if two passes agree on it
_OLD_MS = 1_600  # and one this old, if they do not
_LOST_MS = 600
_STUCK_MS = 3_000  # passes have lost speech for so long that it is mended as in a file
_PHRASE_MS = 8_000  # words with no true times settle a phrase at a time
_LONGEST_MS = 16_000
_HISTORY_MS = 8_000
_STALE_MS = 3_000  # after such a pause, earlier sound is no help


class Settler:
    """One for each source."""

    def __init__(self, engine: Engine) -> None:
        self.guess: list[Word] = []
        self.language: str | None = None  # of the words, where the recogniser says
        self._engine = engine
        self._sound = Stretch.empty()
        self._settled: list[Word] = []
        self.settled_ms = 0
        self._last = Word(".", 0, 0)
        self._failed: list[int] = []
        self._lost_since: int | None = None
        self._untimed = False

    @property
    def waiting_ms(self) -> int:
        """How much of the sound has not settled."""
        return (len(self._sound) - self._sound.frame_at(self.settled_ms)) * FRAME_MS

    @property
    def full(self) -> bool:
        return self.waiting_ms >= _LONGEST_MS

    @property
    def recent(self) -> list[Word]:
        return self._settled + self.guess

    def hear(self, piece: Stretch) -> None:
        if not self.waiting_ms:
            if piece.start_ms - self.settled_ms > _STALE_MS:
                self._sound, self._settled = Stretch.empty(), []
            self.settled_ms = max(self.settled_ms, piece.start_ms)
        self._sound += piece

    def settle(self, language: str | None, *, ended: bool, hold: bool = False) -> list[Word]:
        """One pass. If the speech has `ended`, all of it settles; with `hold`, none does."""
        window, cut = self._window(language)
        (result,) = self._engine.recognise([window], language, hurry=True)
        self.language = self._engine.written_language(language) or result.language
        if result.words:
            self._untimed = bool(result.text) or self._engine.written_language(language) != language
        whole = ended or cut or (self._lost_since is not None and window.end_ms - self._lost_since > _STUCK_MS)
        fresh = self._fresh(window, result.words)
        if self._is_bad(window, result, fresh, whole):
            if not whole:
                self._lost_since = self._lost_since or window.end_ms
                self._failed = [*self._failed[-2:], window.start_ms]
                return []
            fresh = self._fresh(window, mended(self._engine, window, result, language))
        self._lost_since = None
        if ended or cut:
            return self._commit(fresh, len(fresh), window.end_ms)
        count = 0 if hold or self._untimed else self._ripe(fresh, window.end_ms)
        # Sound that gave no words even when mended must not be tried for ever.
        return self._commit(fresh, count, window.end_ms - _OLD_MS if whole and count == len(fresh) else 0)

    def _window(self, language: str | None) -> tuple[Stretch, bool]:
        """The sound for a pass, and whether it had to be cut short at a pause."""
        sound, longest = self._sound, self._engine.recogniser(language).window_ms(language)
        edge = sound.frame_at(self.settled_ms)
        start = edge if self._untimed else window_start(sound, self._settled, self.settled_ms, self._failed)
        start = max(start, edge - longest // 2 // FRAME_MS)
        context_ms = (edge - start) * FRAME_MS
        room_ms = min(_PHRASE_MS if self._untimed else _LONGEST_MS, longest - context_ms)
        window = sound[start:]
        if self.waiting_ms < room_ms:
            return window, False
        return window[: window.best_cut(context_ms + room_ms // 2, context_ms + room_ms)], True

    def _fresh(self, window: Stretch, words: Sequence[Word]) -> list[Word]:
        heard = [word for word in self._settled if word.start_ms + word.end_ms > 2 * window.start_ms]
        return [word for word in unsettled(words, heard, self.settled_ms) if word.text.strip()]

    def _is_bad(self, window: Stretch, result: Recognition, fresh: Sequence[Word], whole: bool) -> bool:
        if is_spoilt(result, self.language):
            return True
        waiting = window[window.frame_at(self.settled_ms) :]
        if not len(waiting) or (self._untimed and fresh):
            return False
        return bool(lost_speech(waiting, fresh, _LOST_MS if fresh or not whole else 250))

    def _ripe(self, fresh: Sequence[Word], now_ms: int) -> int:
        """How many of the words have settled."""
        count = max((at + 1 for at, word in enumerate(fresh) if now_ms - word.end_ms >= _OLD_MS), default=0)
        earlier = (
            [key_of(word) for word in unsettled(self.guess, fresh[:count], fresh[count - 1].end_ms)]
            if count
            else [*map(key_of, self.guess)]
        )
        for word, before in zip(fresh[count:], earlier, strict=False):
            if key_of(word) != before or now_ms - word.end_ms < _AGREED_MS:
                break
            count += 1
        return count

    def _commit(self, fresh: Sequence[Word], count: int, done_ms: int) -> list[Word]:
        self.guess = list(fresh[count:])
        words = []
        for word in fresh[:count]:
            start = max(word.start_ms, self._last.end_ms)
            self._last = replace(self._following(word), start_ms=start, end_ms=max(word.end_ms, start + 1))
            words.append(self._last)
        self.guess[:1] = map(self._following, self.guess[:1])
        self.settled_ms = max(self.settled_ms, done_ms, self._last.end_ms)
        self._sound = self._sound[max(self._sound.frame_at(self.settled_ms) - _HISTORY_MS // FRAME_MS, 0) :]
        self._settled = [word for word in self._settled + words if word.start_ms >= self._sound.start_ms]
        return words

    def _following(self, word: Word) -> Word:
        """A full stop that has been given out stands, even if later sound shows that the sentence goes on."""
        if self._last.end_ms and ends_sentence(self._last.text) and word.text.islower():
            return replace(word, text=word.text.capitalize())
        return word
