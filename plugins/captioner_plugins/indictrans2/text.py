"""Text as IndicTrans2 reads and writes it: tokenised, in Devanagari, with stand-ins for what must not change."""

import unicodedata
from functools import cache
from typing import Any

import regex
from indicnlp.normalize.indic_normalize import IndicNormalizerFactory
from indicnlp.tokenize.indic_detokenize import trivial_detokenize
from indicnlp.tokenize.indic_tokenize import trivial_tokenize
from indicnlp.transliterate.unicode_transliterate import UnicodeIndicTransliterator
from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

_LITERAL = regex.compile(
    r"""
      (?:https?://|www\.)[!-~]*[A-Za-z0-9/]                        # a web address
    | (?<![\w.+-])[A-Za-z0-9._+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}    # an e-mail address
    | (?<!\w)[\#@][A-Za-z0-9_]{2,}                                 # a tag or handle
    | (?<![0-9])[0-9]+(?:(?:[-/.:][0-9]+)+%?|%)                    # a date, time, range, decimal or percentage
    """,
    regex.VERBOSE,
)
# The model may space a stand-in out, change its brackets or spell its letters in Devanagari.
_STAND_IN = regex.compile(
    r"[<\[]\s*(?:ID|आई\.?\s*डी\.?|आय\.?\s*डी\.?|आइ\.?\s*डि\.?|ऐडि)\s*(\d+)\s*[>\]]", regex.IGNORECASE
)
_DIGIT = regex.compile(r"\d")
_DEVANAGARI = "hi"


def prepare(text: str, language: str) -> tuple[str, list[str]]:
    """The model's input, and the literals that its stand-ins replace."""
    literals: list[str] = []

    def stand_in(match: "regex.Match[str]") -> str:
        literals.append(match[0])
        return f"<ID{len(literals)}>"

    text = _DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), text)
    text = _tool(MosesPunctNormalizer).normalize(_LITERAL.sub(stand_in, text))
    if language == "en":
        return " ".join(_tool(MosesTokenizer).tokenize(text, escape=False)), literals
    tokens = trivial_tokenize(_normaliser(language).normalize(text), language)
    devanagari = UnicodeIndicTransliterator.transliterate(" ".join(tokens), language, _DEVANAGARI)
    return devanagari.replace(" \u094d ", "\u094d"), literals


def restore(text: str, language: str, literals: list[str]) -> str:
    """The model's output as ordinary text in the language's own script."""
    text = _STAND_IN.sub(lambda match: f"ID{int(match[1])}ID", text)  # one word, which detokenising leaves alone
    if language == "en":
        text = _tool(MosesDetokenizer).detokenize(text.split(), unescape=False)
    else:
        text = trivial_detokenize(UnicodeIndicTransliterator.transliterate(text, _DEVANAGARI, language), language)
    if language == "or":
        text = text.replace("\u0b2f\u0b3c", "\u0b5f")  # Odia has a letter of its own for this pair
    return str(regex.sub(r"ID(\d+)ID", lambda match: "".join(literals[int(match[1]) - 1 : int(match[1])]), text))


@cache
def _tool(kind: Any) -> Any:
    return kind(lang="en")


@cache
def _normaliser(language: str) -> Any:
    return IndicNormalizerFactory().get_normalizer(language)
