"""Named ways to make two texts comparable. None of them drops the vowel signs of a script such as Telugu."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import regex

from captioner.domain.errors import UsageError
from captioner.domain.text import join_words

_NOT_A_BREAK = re.compile(r"(?<=\w)['’ʼ](?=\w)|(?<=\d),(?=\d{3}(?!\d))|(?<=\b[^\W\d])\.(?=[^\W\d]\b)")
_INSIDE_NUMBER = re.compile(r"(?<=\d)[.,:](?=\d)")
_POINT = "\U0010fffd"  # stands in for a number's separator while punctuation is removed
_FOREIGN_MARKS = regex.compile(r"(?<=[^\P{L}\p{Latin}])[\p{M}\u200c\u200d]+")
_HIDDEN_MARKS = re.compile("[\U000f0000-\U000fffff]+")
_PRIVATE_PLANE = 0xF0000


class _Separators(dict[int, str]):
    """A table for str.translate that fills itself: punctuation and symbols part words, invisible characters go."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] in "PS" or character == "\u200b":
            character = " "
        elif category == "Cf" or 0xFE00 <= code <= 0xFE0F:
            character = ""
        elif 0xFF10 <= code <= 0xFF9F:  # full-width digits and letters, half-width kana
            character = unicodedata.normalize("NFKC", character)
        self[code] = character
        return character


_SEPARATORS = _Separators({ord(_POINT): "."})


def basic(text: str) -> str:
    """Without case, punctuation or symbols. "It's" stays one word, "well-lit" becomes two and 4.50 is not 450."""
    words = " ".join(map(_basic_word, text.split())).split()
    return " ".join(words) if text.isascii() else join_words(words)


@lru_cache(maxsize=200_000)
def _basic_word(word: str) -> str:
    word = _INSIDE_NUMBER.sub(_POINT, _NOT_A_BREAK.sub("", word.casefold())).translate(_SEPARATORS)
    return unicodedata.normalize("NFC", word.replace("i\u0307", "i"))


def lower(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.casefold()).split())


def whisper_english(text: str) -> str:
    """Whisper's English normaliser, which would drop all marks: those on other scripts' letters are hidden from it."""
    if text.isascii():
        return _whisper_english()(text).strip()
    hidden = _FOREIGN_MARKS.sub(lambda marks: _moved(marks[0], _PRIVATE_PLANE), unicodedata.normalize("NFD", text))
    shown = _HIDDEN_MARKS.sub(lambda marks: _moved(marks[0], -_PRIVATE_PLANE), _whisper_english()(hidden))
    return unicodedata.normalize("NFC", shown).strip()


def whisper_basic(text: str) -> str:
    return _whisper_basic()(text).strip()


def _moved(characters: str, distance: int) -> str:
    return "".join(chr(ord(one) + distance) if distance < 0 or one <= "\uffff" else one for one in characters)


@cache
def _whisper_english() -> Callable[[str], str]:
    from whisper_normalizer.english import EnglishTextNormalizer

    normalise: Callable[[str], str] = EnglishTextNormalizer()
    return normalise


@cache
def _whisper_basic() -> Callable[[str], str]:
    from whisper_normalizer.basic import BasicTextNormalizer

    normalise: Callable[[str], str] = BasicTextNormalizer(preserve_marks=True)
    return normalise


@dataclass(frozen=True)
class Normaliser:
    name: str
    summary: str
    apply: Callable[[str], str]


NORMALISERS = {
    each.name: each
    for each in (
        Normaliser("none", "The text as it stands", str),
        Normaliser("lower", "Ignore case", lower),
        Normaliser("basic", "Ignore case and punctuation", basic),
        Normaliser("whisper-english", "Whisper's English: also numbers, spellings and fillers", whisper_english),
        Normaliser("whisper-basic", "Whisper's basic: also drops text in brackets", whisper_basic),
    )
}
_ALIASES = dict.fromkeys(("whisper", "whisper-en", "english"), "whisper-english")


def normaliser(name: str) -> Normaliser:
    key = name.strip().lower().replace("_", "-")
    try:
        return NORMALISERS[_ALIASES.get(key, key)]
    except KeyError:
        raise UsageError(f"There is no normaliser '{name}'. Choose one of {', '.join(NORMALISERS)}.") from None
