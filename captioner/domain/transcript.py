"""Words, the segments that hold them, and a whole transcript."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from captioner.domain.text import join_words


@dataclass(frozen=True, slots=True)
class Word:
    """A word with its punctuation and without spaces around it."""

    text: str
    start_ms: int
    end_ms: int
    probability: float | None = None

    def shifted(self, by_ms: int) -> "Word":
        return replace(self, start_ms=self.start_ms + by_ms, end_ms=self.end_ms + by_ms)


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence or less by one speaker. `language` is that of `text`."""

    start_ms: int
    end_ms: int
    text: str
    words: tuple[Word, ...] = ()
    language: str | None = None
    speaker: str | None = None
    translation: str | None = None

    @classmethod
    def of(cls, words: Sequence[Word], language: str | None = None, speaker: str | None = None) -> "Segment":
        return cls(words[0].start_ms, words[-1].end_ms, text_of(words), tuple(words), language, speaker)


@dataclass(frozen=True, slots=True)
class Transcript:
    """Segments in time order. `language` is the one spoken most."""

    segments: tuple[Segment, ...] = ()
    language: str | None = None
    translated_to: str | None = None
    duration_ms: int | None = None
    frame_rate: float | None = None

    @property
    def text(self) -> str:
        return join_words(segment.text for segment in self.segments)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for segment in self.segments for word in segment.words)


def text_of(words: Iterable[Word]) -> str:
    return join_words(word.text for word in words)


def spread_words(texts: Sequence[str], start_ms: int, end_ms: int) -> tuple[Word, ...]:
    """Times for words that have none, in proportion to their length."""
    total = sum(len(text) + 1 for text in texts)
    words, before = [], 0
    for text in texts:
        after = before + len(text) + 1
        start, end = (start_ms + (end_ms - start_ms) * share // total for share in (before, after))
        words.append(Word(text, start, end))
        before = after
    return tuple(words)


def without_overlap(words: Iterable[Word]) -> tuple[Word, ...]:
    """Each word starts no earlier than the one before ends, and lasts at least a millisecond."""
    result: list[Word] = []
    for word in words:
        start = max(word.start_ms, result[-1].end_ms if result else 0)
        result.append(replace(word, start_ms=start, end_ms=max(word.end_ms, start + 1)))
    return tuple(result)
