"""Preparing words for an edit distance."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count


def numbered(*texts: Iterable[str]) -> list[list[int]]:
    """The texts with one small number for each distinct word, which rapidfuzz compares exactly and fastest."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    return [list(map(numbers.__getitem__, text)) for text in texts]
