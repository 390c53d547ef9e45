"""From timed tokens to timed words."""

import codecs
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from captioner.domain.languages import foreign_letters
from captioner.domain.text import split_words
from captioner.extension import Word


class Token(NamedTuple):
    """Its bytes may be only part of a character. A space parts two words."""

    data: bytes
    start_ms: int
    end_ms: int
    probability: float


def words_from(tokens: Sequence[Token]) -> list[Word]:
    """Bytes that make no whole character are dropped. Punctuation takes no time."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    text, spans, begun = "", [], 0
    for at, token in enumerate(tokens):
        for character in decoder.decode(token.data):
            text += character
            spans.append((begun, at))
            begun = at
        if not decoder.getstate()[0]:
            begun = at + 1
    words, end = [], 0
    for word in split_words(text):
        start = text.index(word, end)
        end = start + len(word)
        spoken = [spans[at] for at in range(start, end) if text[at].isalnum() or not text[at].isascii()]
        first, last = (spoken or spans[start:end])[0][0], (spoken or spans[start:end])[-1][1]
        probability = min(token.probability for token in tokens[first : last + 1])
        words.append(Word(word, tokens[first].start_ms, tokens[last].end_ms, round(probability, 3)))
    return words


def foreign_tokens(pieces: Iterable[str], language: str) -> NDArray[np.bool_]:
    """Which pieces hold a letter that the language does not use. Latin is let through, for names."""
    letters = foreign_letters(language)
    return np.array([not piece.isascii() and letters.search(piece) is not None for piece in pieces])


def log_softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))
