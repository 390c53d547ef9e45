"""BLEU, chrF++ and TER. sacrebleu tokenises, scores and signs; the counting is done here, to the same numbers."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import regex
from sacrebleu.metrics import BLEU, CHRF, TER

from captioner.domain.text import split_words
from captioner.extension import CaptionerError, Setup
from captioner.extension.metrics import Metric, Row, Task
from captioner_plugins.metrics import ngrams
from captioner_plugins.metrics.shifts import count_edits

MAX_TER_WORDS = 3000


class _Sacre(Metric):
    _metric: Any

    def __init__(self, setup: Setup) -> None:
        self._options = setup.options

    def score(self, totals: Row) -> float | None:
        return round(float(self._metric._compute_score_from_stats(totals).score), 12)  # or a perfect BLEU passes 100

    def signature(self) -> str:
        sizes = set(map(len, self.task.references))
        self._metric.num_refs = sizes.pop() if len(sizes) == 1 else -1
        return str(self._metric.get_signature())


class Bleu(_Sacre):
    def prepare(self, task: Task) -> None:
        super().prepare(task)
        tokeniser = self._options.tokenize
        if tokeniser == "auto":
            tokeniser = "13a" if not task.unspaced else "zh" if _is_chinese(task) else "char"
        self._metric = BLEU(tokenize=tokeniser)
        self._for_lines = BLEU(tokenize=tokeniser, effective_order=True)
        self._word_tokens = cache(lambda word: self._metric.tokenizer(word).split())

    def _tokens(self, text: str) -> list[str]:
        if self._metric.tokenizer_signature != "13a" or "\n" in text:
            return list(self._metric._preprocess_segment(text).split())
        # No rule of 13a looks past a space, so each distinct word is tokenised once.
        return [token for word in text.split() for token in self._word_tokens(word)]

    def statistics(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Sequence[Row]:
        tokens = cache(self._tokens)
        given = list(map(tokens, hypotheses))
        wanted = [list(map(tokens, column)) for column in _columns(references)]
        size = ngrams.lengths(given)
        sizes = np.sort([ngrams.lengths(column) for column in wanted], axis=0)
        closest = sizes[np.abs(sizes - size).argmin(axis=0), np.arange(len(size))]
        return list(np.c_[size, closest, ngrams.matches(given, wanted, 4), ngrams.totals(given, 4)].tolist())

    def score(self, totals: Row) -> float | None:
        return super().score(list(map(round, totals)))

    def line_score(self, row: Row) -> float | None:
        return round(float(self._for_lines._compute_score_from_stats(list(map(round, row))).score), 12)


class Chrf(_Sacre):
    def prepare(self, task: Task) -> None:
        super().prepare(task)
        self._metric = CHRF(word_order=2)

    def statistics(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Sequence[Row]:
        by_reference = [self._against(hypotheses, column) for column in _columns(references)]
        if len(by_reference) == 1:
            return by_reference[0]
        return [max(rows, key=self._metric._compute_f_score) for rows in zip(*by_reference, strict=True)]

    def _against(self, hypotheses: Sequence[str], references: Sequence[str]) -> list[Row]:
        parts = []
        for split, orders in ((_characters, 6), (cache(self._metric._remove_punctuation), 2)):
            given, wanted = list(map(split, hypotheses)), list(map(split, references))
            total = ngrams.totals(wanted, orders)
            counts = ngrams.totals(given, orders) * (total > 0), total, ngrams.matches(given, [wanted], orders)
            parts.append(np.stack(counts, axis=2).reshape(len(given), -1))
        return list(np.hstack(parts).tolist())


class Ter(_Sacre):
    batch_size = 200

    def prepare(self, task: Task) -> None:
        super().prepare(task)
        chinese = task.unspaced and _is_chinese(task)
        self._by_character = task.unspaced and not chinese  # sacrebleu splits no script but Han
        self._metric = TER(normalized=chinese, asian_support=chinese)

    def statistics(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Sequence[Row]:
        rows = []
        for hypothesis, choices in zip(hypotheses, references, strict=True):
            # sacrebleu tokenises a reference twice, which its normalising mode can tell from once.
            given = self._words(hypothesis)
            wanted = [self._words(self._metric._preprocess_segment(choice)) for choice in choices]
            rows.append((min(count_edits(given, words) for words in wanted), sum(map(len, wanted)) / len(wanted)))
        return rows

    def _words(self, text: str) -> list[str]:
        words = (split_words if self._by_character else str.split)(self._metric._preprocess_segment(text))
        if len(words) > MAX_TER_WORDS:
            raise CaptionerError(
                f"TER takes segments of up to {MAX_TER_WORDS:,} words, and one has {len(words):,}. "
                "Put each sentence of the reference on a line of its own, or leave TER out."
            )
        return words

    def signature(self) -> str:
        return super().signature() + "|unit:char" * self._by_character


def _columns(references: Sequence[Sequence[str]]) -> list[list[str]]:
    """One list for each reference. A line with fewer repeats its last, which changes no count."""
    return [[line[min(k, len(line) - 1)] for line in references] for k in range(max(map(len, references)))]


def _characters(text: str) -> str:
    return "".join(text.split())


def _is_chinese(task: Task) -> bool:
    others = regex.findall(r"[\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]", task.letters)
    return 50 * len(others) < len(task.letters)
