"""Words and sentences in any script."""

from collections.abc import Iterable

import regex

# Scripts written without spaces between words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc\u3001-\u303f\uff01-\uff60"
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_OPENING, _CLOSING = r"[\p{Ps}\p{Pi}]*", r"[\p{Pe}\p{Pf}\p{Po}]*"
_PIECE = regex.compile(rf"{_OPENING}(?:(?=[{_UNSPACED}])\X|[^{_UNSPACED}]+){_CLOSING}")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\"']*$")
_ABBREVIATION = regex.compile(
    r"\W*(?:Mr|Mrs|Ms|Dr|Prof|St|Sr|Sra|Jr|Mme|Nr|vs|bzw|ca|డా|(?!I\.)\p{Lu}|(?:\p{L}\.)+\p{L})\."
)


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and _IS_UNSPACED.match(character) is not None


def join_words(words: Iterable[str]) -> str:
    """With spaces, except between characters of scripts that use none."""
    parts: list[str] = []
    for word in filter(None, words):
        if parts and not (is_unspaced(parts[-1][-1]) and is_unspaced(word[0])):
            parts.append(" ")
        parts.append(word)
    return "".join(parts)


def split_words(text: str) -> list[str]:
    """At spaces, and at each character (with its punctuation) in scripts that use none."""
    if not _IS_UNSPACED.search(text):
        return text.split()
    return [piece for word in text.split() for piece in _PIECE.findall(word)]


def ends_sentence(word: str) -> bool:
    return _SENTENCE_END.search(word) is not None and not _ABBREVIATION.fullmatch(word)
