"""References and outputs as lines, whatever they were read from."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from captioner.domain.events import Notice, emit
from captioner.domain.text import split_words
from captioner.domain.transcript import Transcript, Word

_SAMPLED_LINES = 2000


@dataclass(frozen=True, slots=True)
class Line:
    """Lines with the same `id` are the parts of one recording."""

    text: str
    id: str = ""
    start_ms: int | None = None
    end_ms: int | None = None
    translation: str = ""
    words: tuple[Word, ...] = ()
    audio: Path | None = None
    language: str | None = None
    groups: Mapping[str, str] = field(default_factory=dict)  # by kind, such as speaker or dialect
    rating: float | None = None
    verified: bool = True  # if not, it pairs like any line but is not scored


@dataclass(frozen=True)
class Text:
    name: str
    lines: Sequence[Line]
    corpus: tuple[Path, bool] | None = None  # a reviewed manifest that it came from, and whether as the translation

    @classmethod
    def of(cls, text: str | Iterable[str] | Transcript, name: str = "text") -> "Text":
        """From a string with a segment on each line, a list of segments or a transcript."""
        if isinstance(text, Transcript):
            lines = [
                Line(
                    " ".join(segment.text.split("\n")),
                    start_ms=segment.start_ms,
                    end_ms=segment.end_ms,
                    translation=segment.translation or "",
                    words=segment.words,
                    language=segment.language or text.language,
                    groups={"speaker": segment.speaker} if segment.speaker else {},
                )
                for segment in text.segments
            ]
            return cls(name, lines)
        if isinstance(text, str):
            text = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
        return cls(name, [Line(line) for line in text])

    @property
    def keyed(self) -> bool:
        return any(line.id for line in self.lines)

    @property
    def bilingual(self) -> bool:
        return any(line.translation for line in self.lines)

    def side(self, translation: bool) -> "Text":
        """With the transcript alone or the translation alone."""
        if not translation:
            return Text(self.name, [replace(line, translation="") for line in self.lines]) if self.bilingual else self
        lines = [replace(line, text=line.translation, translation="", words=(), language=None) for line in self.lines]
        return Text(self.name, lines)


def composed(text: Text) -> Text:
    """Some programs save every accent and vowel sign in pieces, which would match nothing that looks the same."""
    whole = "\n".join(line.text for line in text.lines)
    if unicodedata.is_normalized("NFC", whole) or not unicodedata.is_normalized("NFD", whole):
        return text
    emit(Notice(f"{text.name} has decomposed letters (NFD), which were composed for scoring."))
    return Text(text.name, [replace(line, text=unicodedata.normalize("NFC", line.text)) for line in text.lines])


def matching_sides(texts: Sequence[Text]) -> list[Text]:
    """Where a text has both a transcript and a translation, the one that is in the language of the other texts."""
    both = [text.bilingual for text in texts]
    if not any(both):
        return list(texts)
    known = {word for text, has_both in zip(texts, both, strict=True) if not has_both for word in _sample(text)}

    def overlap(text: Text) -> float:
        words = _sample(text)
        return sum(word in known for word in words) / max(len(words), 1)

    chosen = []
    for text, has_both in zip(texts, both, strict=True):
        if has_both:
            transcript, translation = text.side(False), text.side(True)
            text = translation if overlap(translation) > overlap(transcript) else transcript
            side = "translation" if text is translation else "transcript"
            emit(Notice(f"{text.name} has a transcript and a translation; its {side} is used."))
        chosen.append(text)
    return chosen


def _sample(text: Text) -> list[str]:
    return split_words(" ".join(line.text for line in text.lines[:_SAMPLED_LINES]).casefold())
