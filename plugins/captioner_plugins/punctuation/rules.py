"""Marks from the pauses between words and, in English, from the words on either side."""

from collections.abc import Sequence
from itertools import pairwise
from math import log2

from captioner.extension import Word
from captioner_plugins.punctuation import english

_STOP, _COMMA = 2.4, 1.4  # strengths of a break; a pause alone has these at about 0.65 s and 0.25 s
_PAUSE_UNIT_MS = 150
_LONGEST_SENTENCE = 35


def marks(words: Sequence[Word], language: str | None) -> list[str]:
    """'.', '?', ',' or '' for each word. The last has none if a sentence cannot end there."""
    is_english = language in ("en", None)
    texts = [word.text.lower() if is_english else "" for word in words]
    strengths = [log2(1 + max(b.start_ms - a.end_ms, 0) / _PAUSE_UNIT_MS) for a, b in pairwise(words)]
    strengths = [strength - _bond(text) for strength, text in zip(strengths, texts, strict=False)]
    stops = [strength + _opening(texts[at + 1 : at + 3]) for at, strength in enumerate(strengths)]
    found: list[str] = []
    for end in _sentence_ends(stops):
        start = len(found)
        found += ["," * _has_comma(strengths[at], texts[at], texts[at + 1], at - start) for at in range(start, end)]
        found.append("?" if _is_question(texts[start : end + 1]) else ".")
    if texts[-1] in english.NEVER_LAST:
        found[-1] = ""
    return found


def _sentence_ends(stops: Sequence[float]) -> list[int]:
    ends, start = [], 0
    while start <= len(stops):
        ahead = range(start, min(start + _LONGEST_SENTENCE, len(stops)))
        # The longer a sentence has gone on, the less it takes to end it.
        end = next((at for at in ahead if stops[at] + min(0.04 * (at - start - 7), 0.4) >= _STOP), None)
        if end is None:
            end = max(ahead[5:], key=stops.__getitem__) if len(ahead) == _LONGEST_SENTENCE else len(stops)
        ends.append(end)
        start = end + 1
    return ends


def _bond(word: str) -> float:
    return 3 if word in english.NEVER_LAST else 1 if word in english.SELDOM_LAST else 0


def _opening(following: Sequence[str]) -> float:
    """How much the next two words sound like the start of a sentence."""
    if following[0] in english.OPENERS or _is_question(following):
        return 0.5
    if following[0] == "and":
        return -0.2 if following[-1] in english.SUBJECTS else -0.6
    return -1 if following[0] in english.SELDOM_FIRST else 0


def _has_comma(strength: float, word: str, following: str, place: int) -> bool:
    hinted = following in english.AFTER_COMMA or (place == 0 and word in english.BEFORE_COMMA)
    needed = 0.5 if hinted else 1.1 if following == "and" else 1.9 if following in english.SELDOM_FIRST else _COMMA
    return strength >= needed


def _is_question(sentence: Sequence[str]) -> bool:
    first, second, third, *_ = *sentence[sentence[0] in ("and", "but", "so", "well") :], "", "", ""
    if first in english.QUESTION_WORDS:
        return second in english.AUXILIARIES or (
            third in english.AUXILIARIES and first != "when" and second not in english.ASKED_OF
        )
    if first in ("do", "don't", "have") and second not in ("i", "you", "we", "they"):  # an order
        return False
    return first in english.QUESTION_OPENERS or (first in english.AUXILIARIES and second in english.ASKED_OF)
