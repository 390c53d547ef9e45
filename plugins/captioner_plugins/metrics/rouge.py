"""ROUGE-1, -2 and -L as F-scores. On ASCII text the words are rouge-score's; other letters and marks are kept too."""

import unicodedata
from collections import Counter
from itertools import pairwise

import regex
from rapidfuzz.distance import LCSseq

from captioner.domain.edits import numbered
from captioner.domain.text import split_words
from captioner.extension.metrics import MeanMetric

_NOT_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}\u200c\u200d]+")


class Rouge(MeanMetric):
    def __init__(self, kind: str) -> None:
        self._kind = kind

    def rate(self, hypothesis: str, reference: str) -> float:
        given, wanted = numbered(_words(hypothesis), _words(reference))
        if self._kind == "l":
            shared, total = LCSseq.similarity(given, wanted), len(given) + len(wanted)
        else:
            first, second = (Counter(pairwise(words) if self._kind == "2" else words) for words in (given, wanted))
            shared, total = (first & second).total(), first.total() + second.total()
        return 200 * shared / total if shared else 0.0

    def signature(self) -> str:
        return f"measure:f1|case:lc|tok:{'char' if self.task.unspaced else 'alnum'}|stem:no"


def _words(text: str) -> list[str]:
    return split_words(_NOT_WORD.sub(" ", unicodedata.normalize("NFC", text.lower())))
