"""The user's terms for Whisper, which spells a term well once it has seen it in the text that came before.

Such text can also derail it, so a hinted pass gives nothing but terms, each in place of words that sound like it.
"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from captioner.domain.transcript import text_of
from captioner.extension import Word
from captioner_plugins.whisper.tokenizer import Tokenizer

_RUN_WORDS = 4
_LIKE_DOUBTED, _LIKE_SURE = 55, 80  # how alike, in percent, a term must be to words of probability 0 and 1
_MOST_TERMS, _MOST_TOKENS = 8, 48
_SOUNDS = str.maketrans("eiouycqgzdbvw", "aaaaakkkstpff", " h.,?!;:'\"-")


class Hints:
    def __init__(self, terms: Sequence[str], tokenizer: Tokenizer) -> None:
        self._terms, self._sounds, self._tokenizer = terms, list(map(_sound, terms)), tokenizer

    def prompts(self, heard: Sequence[Sequence[Word]]) -> dict[int, list[int]]:
        """Tokens for each clip that may hold a misheard term. They are all as long, with the likeliest terms last."""
        spelt: dict[int, list[int]] = {}
        length = 0
        for clip, words in enumerate(heard):
            margins = self._margins(words)
            if hits := int(np.count_nonzero(margins > 0)):
                terms = [self._terms[at] for at in np.argsort(margins)[-_MOST_TERMS:]]
                spelt[clip] = self._tokenizer.encode(f" {', '.join(terms)}.")
                length = max(length, len(self._tokenizer.encode(f" {', '.join(terms[-hits:])}.")))
        length = min([length, _MOST_TOKENS, *map(len, spelt.values())])
        return {clip: tokens[-length:] for clip, tokens in spelt.items()}

    def corrected(self, plain: Sequence[Word], hinted: Sequence[Word]) -> list[Word]:
        keys = ([word.text.strip(".,?!;:") for word in words] for words in (plain, hinted))
        words: list[Word] = []
        for change, start, end, first, last in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
            old, new = plain[start:end], hinted[first:last]
            if change == "replace" and self._mends(old, new):
                low, high = old[0].start_ms, old[-1].end_ms
                edges = np.clip([low, *(word.start_ms for word in new[1:]), high], low, high).tolist()
                old = [replace(word, start_ms=edges[at], end_ms=edges[at + 1]) for at, word in enumerate(new)]
            words += old
        return words

    def _mends(self, old: Sequence[Word], new: Sequence[Word]) -> bool:
        """Whether `new` sounds like `old`, and holds terms that each sound like a part of it."""
        after, margins = text_of(new), self._margins(old)
        found = [margins[at] for at, term in enumerate(self._terms) if _holds(after, term)]
        alike = fuzz.ratio(_sound(text_of(old)), _sound(after)) >= _LIKE_DOUBTED
        return alike and min(found, default=0) > 0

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
