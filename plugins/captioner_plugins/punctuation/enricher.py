"""Writes marks and capitals into the words, and makes a segment of each sentence."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from captioner.domain.choices import Choices
from captioner.domain.text import split_words
from captioner.domain.transcript import spread_words
from captioner.extension import Audio, Enricher, Segment, Word
from captioner_plugins.punctuation import english

Marker = Callable[[Sequence[Word], str | None], Sequence[str]]

_SEGMENT_PAUSE_MS = 1_500
_OWN_MARKS: dict[str, Mapping[int, int | None]] = {
    **dict.fromkeys(("hi", "bn", "pa", "ne", "as", "sa"), str.maketrans(".", "।")),
    **dict.fromkeys(("ar", "fa", "ps"), str.maketrans(",?", "،؟")),
    **dict.fromkeys(("zh", "yue"), str.maketrans(".,?:", "。，？：")),
    **dict.fromkeys(("th", "lo"), str.maketrans("", "", ".,?:")),
    "ja": str.maketrans(".,?:", "。、？："),
    "ur": str.maketrans(".,?", "۔،؟"),
    "el": str.maketrans("?", ";"),
}


class Punctuation(Enricher):
    def __init__(self, marker: Marker) -> None:
        self._marker = marker
        self._terms: dict[str, list[list[str]]] = {}
        self._as_heard: dict[int, str] = {}
        self._mid_sentence = False

    def prepare(self, choices: Choices) -> None:
        """The vocabulary shows how its terms are written."""
        for term in sorted(filter(None, map(split_words, choices.vocabulary)), key=len):
            self._terms.setdefault(term[0].lower(), []).append(term)

    def enrich(self, segment: Segment, audio: Audio) -> Sequence[Segment]:
        words = segment.words or spread_words(split_words(segment.text), segment.start_ms, segment.end_ms)
        if not words:
            return [segment]
        self._as_heard.update((word.start_ms, word.text) for word in words)
        return list(self._sentences(words, segment.language, segment.speaker))

    def finish(self, segments: Sequence[Segment]) -> Sequence[Segment]:
        """Again, now that the pause and the words after each segment are known."""
        revised: list[Segment] = []
        for (mine, language, speaker), run in groupby(segments, self._kind):
            self._mid_sentence = False
            if mine:
                words = [replace(word, text=self._as_heard[word.start_ms]) for part in run for word in part.words]
                revised += self._sentences(words, language, speaker)
            else:
                revised += run
        return revised

    def _kind(self, segment: Segment) -> tuple[bool, str | None, str | None]:
        mine = bool(segment.words) and all(word.start_ms in self._as_heard for word in segment.words)
        return mine, segment.language, segment.speaker

    def _sentences(self, words: Sequence[Word], language: str | None, speaker: str | None) -> Iterator[Segment]:
        sentence: list[Word] = []
        rows = zip(words, self._cased(words, language), self._marker(words, language), strict=True)
        for at, (word, text, mark) in enumerate(rows, 1):
            if not self._mid_sentence and text.islower():
                text = ("İ" if language in ("tr", "az") and text[0] == "i" else text[0].title()) + text[1:]
            if not text.endswith((".", ",", "?", "!")):
                text += mark.translate(_OWN_MARKS.get(language or "", {}))
            sentence.append(replace(word, text=text))
            self._mid_sentence = mark not in (".", "?")
            if not self._mid_sentence or at == len(words) or words[at].start_ms - word.end_ms >= _SEGMENT_PAUSE_MS:
                yield Segment.of(sentence, language, speaker)
                sentence = []

    def _cased(self, words: Sequence[Word], language: str | None) -> list[str]:
        shouted = all(word.text == word.text.upper() for word in words)
        texts = [word.text.lower() if shouted else word.text for word in words]
        keys = [text.lower() for text in texts]
        for at, key in enumerate(keys):
            named = key.removesuffix("'s") in english.CAPITALISED or (at > 0 and keys[at - 1] in english.TITLES)
            if named and language in ("en", None) and texts[at].islower():
                texts[at] = key.capitalize()
            for term in self._terms.get(key, ()):
                if keys[at : at + len(term)] == [part.lower() for part in term]:
                    texts[at : at + len(term)] = term
        return texts
