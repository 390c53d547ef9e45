"""WER, MER, WIL, WIP and CER from the hits, substitutions, deletions and insertions of a minimum-edit alignment."""

from collections.abc import Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from captioner.domain.edits import numbered
from captioner.extension.metrics import Metric, Row

_LONG = 20_000  # from here on, a band around the diagonal is tried first


class ErrorRate(Metric):
    def __init__(self, name: str) -> None:
        self._name = name

    def statistics(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Sequence[Row]:
        return [self._row(hypothesis, choices[0]) for hypothesis, choices in zip(hypotheses, references, strict=True)]

    def _row(self, hypothesis: str, reference: str) -> Row:
        if self._name == "cer":
            wanted, given = reference.strip(), hypothesis.strip()
            edits = Levenshtein.editops(wanted, given, score_hint=1000 if len(wanted) > _LONG else None)
        else:
            edits = Levenshtein.editops(*numbered(self.task.words(reference), self.task.words(hypothesis)))
        tags = [edit[0] for edit in edits.as_list()]
        substitutions, deletions = tags.count("replace"), tags.count("delete")
        return edits.src_len - substitutions - deletions, substitutions, deletions, tags.count("insert")

    def score(self, totals: Row) -> float | None:
        hits, substitutions, deletions, insertions = totals
        wanted, errors = hits + substitutions + deletions, substitutions + deletions + insertions
        if not wanted:
            return None
        if self._name in ("wer", "cer"):
            return 100 * errors / wanted
        if self._name == "mer":
            return 100 * errors / (wanted + insertions)
        preserved = 100 * hits * hits / (wanted * (hits + substitutions + insertions)) if hits else 0.0
        return preserved if self._name == "wip" else 100 - preserved

    def counts(self, totals: Row) -> Mapping[str, int]:
        return dict(zip(("hits", "substitutions", "deletions", "insertions"), map(round, totals), strict=True))

    def signature(self) -> str:
        by_character = self._name == "cer" or (self.task.unspaced and self.task.normaliser != "none")
        return f"unit:{'char' if by_character else 'word'}"
