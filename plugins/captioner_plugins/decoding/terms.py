"""Mends the user's terms in a plain pass from a second, biased one.

A strong bias can derail a model, so that pass gives nothing but terms, each in place of words that sound like it.
"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from captioner.domain.transcript import text_of
from captioner.extension import Word

_RUN_WORDS = 4
_LIKE_DOUBTED, _LIKE_SURE = 55, 80  # how alike, in percent, a term must be to words of probability 0 and 1
_SOUNDS = str.maketrans("eiouycqgzdbvw", "aaaaakkkstpff", " h.,?!;:'\"-")


class Terms:
    def __init__(self, terms: Sequence[str]) -> None:
        self._terms, self._sounds = terms, list(map(_sound, terms))

    def nearest(self, words: Sequence[Word], count: int) -> list[tuple[str, bool]]:
        """The terms most like some of the words, the nearest last, each with whether it may have been misheard."""
        margins = self._margins(words)
        return [(self._terms[at], bool(margins[at] > 0)) for at in np.argsort(margins)[-count:]]

    def may_mend(self, words: Sequence[Word]) -> bool:
        return bool(self._margins(words).max() > 0)

    def corrected(self, plain: Sequence[Word], biased: Sequence[Word]) -> list[Word]:
        before, after = ([word.text.strip(".,?!;:") for word in words] for words in (plain, biased))
        words: list[Word] = []
        for change, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            old, new = plain[start:end], biased[first:last]
            if change == "replace" and self._mends(old, new):
                low, high = old[0].start_ms, old[-1].end_ms
                edges = np.clip([low, *(word.start_ms for word in new[1:]), high], low, high).tolist()
                old = [replace(word, start_ms=edges[at], end_ms=edges[at + 1]) for at, word in enumerate(new)]
            words += old
        return words

    def _mends(self, old: Sequence[Word], new: Sequence[Word]) -> bool:
        """Whether `new` sounds like `old`, and holds terms that each sound like a part of it."""
        after = text_of(new)
        found = [at for at, term in enumerate(self._terms) if _holds(after, term)]
        alike = fuzz.ratio(_sound(text_of(old)), _sound(after)) >= _LIKE_DOUBTED
        return bool(alike and found and self._margins(old)[found].min() > 0)

    def _margins(self, words: Sequence[Word]) -> NDArray[np.float32]:
        """For each term, by how much its likeness to a run of words that lacks it exceeds what is asked."""
        runs = [words[at : at + size] for size in range(1, _RUN_WORDS + 1) for at in range(len(words) - size + 1)]
        texts = list(map(text_of, runs))
        sureness = np.array([min(word.probability or 0 for word in run) for run in runs], np.float32)
        margins = process.cdist(self._sounds, list(map(_sound, texts)), scorer=fuzz.ratio, dtype=np.float32)
        margins -= _LIKE_DOUBTED + (_LIKE_SURE - _LIKE_DOUBTED) * sureness
        for term, run in np.argwhere(margins > 0):
            if _holds(texts[run], self._terms[term]):
                margins[term, run] = 0
        return np.asarray(margins.max(axis=1, initial=-100), np.float32)


def _holds(text: str, term: str) -> bool:
    return term in text or term[:1].upper() + term[1:] in text


def _sound(text: str) -> str:
    """Latin letters that sound alike become one."""
    return text.casefold().replace("ph", "f").translate(_SOUNDS)
