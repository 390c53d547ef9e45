"""Finding and replacing text in cues."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

import regex

from captioner.domain.cues import Cue
from captioner.domain.errors import UsageError
from captioner.domain.text import is_unspaced
from captioner.editing.words import with_text
from captioner.subtitles.formats.common import clean

_PATIENCE_S = 0.2


class Hit(NamedTuple):
    cue: int
    in_translation: bool
    start: int
    end: int


@dataclass(frozen=True)
class Search:
    """A space also matches a line break. With `is_pattern`, the text is a regular expression."""

    text: str
    match_case: bool = False
    whole_words: bool = False
    is_pattern: bool = False

    @cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        spellings = dict.fromkeys((normalize("NFD", self.text), normalize("NFC", self.text)))
        source = self.text if self.is_pattern else "|".join(map(_literal, spellings))
        try:
            whole = rf"(?<!\w)(?:{source})(?!\w)" if self.whole_words else source
            return regex.compile(whole, regex.MULTILINE | (0 if self.match_case else regex.IGNORECASE))
        except regex.error as error:
            raise UsageError(f"The pattern is not a regular expression: {error.msg}. Correct it.") from None

    def matches(self, text: str) -> "list[regex.Match[str]]":
        if not self.text:
            return []
        try:
            return list(self._pattern.finditer(text, timeout=_PATIENCE_S if self.is_pattern else None))
        except TimeoutError:
            raise UsageError("The pattern takes too long to match. Make it simpler.") from None

    def hits(self, cues: Sequence[Cue]) -> Iterator[Hit]:
        for index, cue in enumerate(cues):
            for in_translation, text in enumerate((cue.text, cue.translation)):
                yield from (Hit(index, bool(in_translation), *m.span()) for m in (self.matches(text) if text else ()))

    def replaced(self, cue: Cue, new: str, only: Hit | None = None) -> tuple[Cue, int]:
        """The changed cue, and how many places were changed."""
        count = 0
        for in_translation, text in enumerate((cue.text, cue.translation)):
            if not (text and (found := self.matches(text))):
                continue
            for match in reversed(found):
                if only is None or only[1:] == (in_translation, *match.span()):
                    text = text[: match.start()] + self._replacement(match, new) + text[match.end() :]
                    count += 1
            cue = replace(cue, translation=clean(text) or None) if in_translation else with_text(cue, text)
        return cue, count

    def _replacement(self, match: "regex.Match[str]", new: str) -> str:
        if not self.is_pattern:  # a line break inside the match is kept where there is a space for it
            return new.replace(" ", "\n", 1) if "\n" in match[0] else new
        try:
            return str(match.expand(new))
        except (regex.error, IndexError):
            raise UsageError(r"The replacement names a group that the pattern lacks. Write groups as \1.") from None


def _literal(text: str) -> str:
    parts = {" ": r"\s+", "'": "['’]", "’": "['’]"}
    return "".join(
        parts.get(letter) or regex.escape(letter) + r"\n?" * (is_unspaced(letter) and at < len(text))
        for at, letter in enumerate(text, 1)
    )
