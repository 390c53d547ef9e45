"""Which words were hit, substituted, deleted and inserted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from captioner.domain.edits import numbered
from captioner.evaluation.normalisers import normaliser
from captioner.extension.metrics import Task

Kind = Literal["hit", "substitution", "deletion", "insertion"]
_KINDS: dict[str, Kind] = {"equal": "hit", "replace": "substitution", "delete": "deletion", "insert": "insertion"}


class Step(NamedTuple):
    kind: Kind
    reference: str  # empty for an insertion
    output: str  # empty for a deletion


def align_words(reference: str, output: str, normalize: str = "basic") -> list[Step]:
    """The alignment that the word error rate counts."""
    wanted, given = _words(reference, normalize), _words(output, normalize)
    steps = []
    for tag, start, end, first, last in Levenshtein.opcodes(*numbered(wanted, given)).as_list():
        size = max(end - start, last - first)
        pairs = zip(wanted[start:end] or [""] * size, given[first:last] or [""] * size, strict=True)
        steps += [Step(_KINDS[tag], *pair) for pair in pairs]
    return steps


def word_error_rate(references: str | Sequence[str], outputs: str | Sequence[str], normalize: str = "basic") -> float:
    """From 0 to 100 and beyond, pooled over the lines. NaN if the references have no words."""
    errors = total = 0
    for texts in zip(*([side] if isinstance(side, str) else side for side in (references, outputs)), strict=True):
        wanted, given = numbered(*(_words(text, normalize) for text in texts))
        errors += Levenshtein.distance(wanted, given)
        total += len(wanted)
    return 100 * errors / total if total else float("nan")


def confusions(pairs: Iterable[tuple[str, str]], normalize: str, most: int = 200) -> list[tuple[Step, int]]:
    """The commonest errors in pairs of a reference and an output."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for reference, output in pairs:
        wanted, given = _words(reference, normalize), _words(output, normalize)
        for edit in Levenshtein.editops(*numbered(wanted, given)):
            tag, i, j = edit.tag, edit.src_pos, edit.dest_pos
            counts[tag, "" if tag == "insert" else wanted[i], "" if tag == "delete" else given[j]] += 1
    return [(Step(_KINDS[tag], *words), count) for (tag, *words), count in counts.most_common(most)]


def _words(text: str, normalize: str) -> list[str]:
    chosen = normaliser(normalize)
    return Task(normaliser=chosen.name).words(chosen.apply(text))
