"""A recogniser sees one stretch at a time, so it can only guess whether the first word begins a sentence."""

from collections.abc import Sequence
from dataclasses import replace

from captioner.domain.text import ends_sentence
from captioner.domain.transcript import Word

_MARKS = ".,;:?!"


class Seams:
    """One for each run of stretches. Makes the case of each first word agree with the mark before it."""

    def __init__(self, pause_ms: int) -> None:
        """After a pause of `pause_ms`, a sentence may begin with no mark."""
        self._pause_ms = pause_ms
        self._last: Word | None = None
        self._common: set[str] = set()  # words seen in lower case, which are no names

    def joined(self, words: Sequence[Word]) -> Sequence[Word]:
        if not words:
            return words
        self._common.update(word.text.rstrip(_MARKS) for word in words if word.text.islower())
        last, first, self._last = self._last, words[0], words[-1]
        if last is None:
            return words
        if ends_sentence(last.text):
            # Speech may be attributed after a question or a cry, as in "Who? she asked".
            text = first.text.capitalize() if last.text.endswith(".") and first.text.islower() else first.text
        else:
            common = first.text[1:].islower() and first.text.lower().rstrip(_MARKS) in self._common
            text = first.text.lower() if common and first.start_ms - last.end_ms < self._pause_ms else first.text
        return [replace(first, text=text), *words[1:]]
