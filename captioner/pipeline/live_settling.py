"""Recognises the growing last stretch again and again, and gives out the words that have settled."""

from collections.abc import Sequence
from dataclasses import replace

from captioner.audio.speech import FRAME_MS, SPEECH
from captioner.domain.text import ends_sentence
from captioner.domain.transcript import Word
from captioner.extension import Recognition
from captioner.pipeline.engine import Engine
from captioner.pipeline.guard import believable, is_spoilt, lost_speech, mended
from captioner.pipeline.live_trust import OLD_MS, Clarity, is_sure, ripe, worth_showing
from captioner.pipeline.live_window import agreed, repeated, unsettled, window_start
from captioner.pipeline.stretches import Stretch

_CONTEXT_MS, _UNCLEAR_CONTEXT_MS = 4_000, 6_000  # of settled sound in a pass
_SHUNNED_MS = 1_200  # a start that has lost speech is avoided for so long
_LOST_MS = 600
_STUCK_MS = 1_500  # passes have lost speech for so long that it is mended as in a file
_PHRASE_MS = 8_000  # words with no true times settle a phrase at a time
_LONGEST_MS = 16_000
_HISTORY_MS = 8_000
_STALE_MS = 3_000  # after such a pause, earlier sound is no help


class Settler:
    """One for each source. `shown` are the unsettled words that are worth showing."""

    def __init__(self, engine: Engine) -> None:
        self.shown: list[Word] = []
        self.language: str | None = None  # of the words, where the recogniser says
        self.settled_ms = 0
        self._engine = engine
        self._sound = Stretch.empty()
        self._settled: list[Word] = []
        self._guess: list[Word] = []
        self._last = Word("", 0, 0)
        self._failed: dict[int, int] = {}  # where passes started, and until when that is shunned
        self._lost_since: int | None = None
        self._bare_until = self._mended_ms = 0
        self._clarity = Clarity()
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
        return self._settled + self.shown

    def hear(self, piece: Stretch) -> None:
        if not self.waiting_ms:
            if piece.start_ms - self.settled_ms > _STALE_MS:
                self._sound, self._settled = Stretch.empty(), []
            self.settled_ms = piece.start_ms
        self._sound += piece

    def settle(self, language: str | None, *, paused: bool, ended: bool, hold: bool = False) -> list[Word]:
        """One pass. All clear speech settles once it has `paused`, and any once it has `ended`; with `hold`, none."""
        window, cut = self._window(language)
        (result,) = self._engine.recognise([window], language, hurry=True)
        written = self._engine.written_language(language)
        self.language = written or result.language
        if result.words:
            self._untimed = bool(result.text) or written != language
        if not self._engine.recogniser(language).fixed_window:  # those are slower, and doubt even clear speech
            self._clarity.hear(result.words, window.end_ms)
        last_chance = paused or cut or window.end_ms - (self._lost_since or window.end_ms) > _STUCK_MS
        fresh = self._fresh(window, result.words)
        spoilt = is_spoilt(result, self.language)
        if spoilt or self._lost_speech(window, fresh, last_chance):
            if not last_chance:
                self._try_again(window, [] if spoilt else fresh)
                return []
            fresh = self._mended(window, result, language)
        self._lost_since = None
        if ended or cut or (paused and not (fresh and self._clarity.low)):
            return self._commit(fresh, len(fresh), window.end_ms)
        steady = agreed(fresh, self._guess)
        count = 0 if hold or self._untimed else ripe(fresh, steady, window.end_ms, self._clarity.low)
        # A word is replaced rather than blinking out.
        visible = len(fresh) if paused else max(worth_showing(fresh, steady), len(self.shown))
        # Sound that gave no words even when mended must not be tried for ever.
        words = self._commit(fresh, count, window.end_ms - OLD_MS if last_chance and not fresh else 0)
        self.shown = self._guess[: max(visible - count, 0)]
        return words

    def _window(self, language: str | None) -> tuple[Stretch, bool]:
        """The sound for a pass, and whether it had to be cut short at a pause."""
        sound, longest = self._sound, self._engine.recogniser(language).window_ms(language)
        edge = sound.frame_at(self.settled_ms)
        self._failed = {start: until for start, until in self._failed.items() if until > sound.end_ms}
        wanted_ms = _UNCLEAR_CONTEXT_MS if self._clarity.low else _CONTEXT_MS
        if sound.end_ms < self._bare_until:  # another voice before this one can make passes fail
            wanted_ms = 0
        start = edge if self._untimed else window_start(sound, self._settled, self.settled_ms, self._failed, wanted_ms)
        start = max(start, edge - longest // 2 // FRAME_MS)
        context_ms = (edge - start) * FRAME_MS
        room_ms = min(_PHRASE_MS if self._untimed else _LONGEST_MS, longest - context_ms)
        window = sound[start:]
        if self.waiting_ms < room_ms:
            return window, False
        return window[: window.best_cut(context_ms + room_ms // 2, context_ms + room_ms)], True

    def _fresh(self, window: Stretch, words: Sequence[Word]) -> list[Word]:
        if not believable(words, self._sound):
            return []
        heard = [word for word in self._settled if word.start_ms + word.end_ms > 2 * window.start_ms]
        spoken = window.times[(window.speech >= SPEECH) & (window.times < self.settled_ms)]
        fresh = unsettled(words, heard, self.settled_ms, self.settled_ms - int(spoken.max(initial=window.start_ms)))
        return [word for word in fresh[repeated(words, fresh, self._settled) :] if word.text.strip(" .,")]

    def _lost_speech(self, window: Stretch, fresh: Sequence[Word], last_chance: bool) -> bool:
        waiting = window[window.frame_at(max(self.settled_ms, self._mended_ms)) :]
        if not len(waiting) or (self._untimed and fresh):
            return False
        return self._shrank(fresh) or bool(lost_speech(waiting, fresh, _LOST_MS if fresh or not last_chance else 250))

    def _try_again(self, window: Stretch, fresh: Sequence[Word]) -> None:
        """Nothing settles, and the next pass starts elsewhere. Words beyond the hole are shown meanwhile."""
        if self._lost_since:
            self._bare_until = window.end_ms + _SHUNNED_MS
        self._lost_since = self._lost_since or window.end_ms
        self._failed[window.start_ms] = window.end_ms + _SHUNNED_MS
        if fresh and (not self.shown or fresh[-1].start_ms >= self.shown[-1].end_ms):
            self.shown = max(self.shown, list(fresh[: worth_showing(fresh, agreed(fresh, self.shown))]), key=len)

    def _mended(self, window: Stretch, result: Recognition, language: str | None) -> list[Word]:
        """A hole that is left after this, such as a laugh, holds nothing up any more."""
        fresh = self._fresh(window, mended(self._engine, window, result, language))
        if self._shrank(fresh):
            fresh += unsettled(self.shown, fresh, fresh[-1].end_ms if fresh else self.settled_ms)
        self._mended_ms = fresh[-1].start_ms if fresh else 0
        return fresh

    def _shrank(self, fresh: Sequence[Word]) -> bool:
        """Whether the pass stops short of a word that the recogniser was sure of before."""
        sure = [word for word in self.shown if is_sure(word)]
        return len(fresh) < len(sure) and sure[-1].start_ms >= (fresh[-1].end_ms if fresh else 0)

    def _commit(self, fresh: Sequence[Word], count: int, done_ms: int) -> list[Word]:
        words = []
        for word in fresh[:count]:
            start = max(word.start_ms, self._last.end_ms)
            self._last = replace(self._following(word), start_ms=start, end_ms=max(word.end_ms, start + 1))
            words.append(self._last)
        self._guess = [*map(self._following, fresh[count : count + 1]), *fresh[count + 1 :]]
        self.shown = []
        self.settled_ms = max(self.settled_ms, done_ms, self._last.end_ms)
        self._sound = self._sound[max(self._sound.frame_at(self.settled_ms) - _HISTORY_MS // FRAME_MS, 0) :]
        self._settled = [word for word in self._settled + words if word.end_ms > self._sound.start_ms]
        return words

    def _following(self, word: Word) -> Word:
        """A full stop that has been given out stands, even if later sound shows that the sentence goes on."""
        if ends_sentence(self._last.text) and word.text.islower():
            return replace(word, text=word.text.capitalize())
        return word
