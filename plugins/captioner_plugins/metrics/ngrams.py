"""Clipped n-gram matches of many lines at once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]


def matches(hypotheses: Sequence[Sequence[str]], references: Sequence[Sequence[Sequence[str]]], orders: int) -> Counts:
    """For each line and order, how many of its n-grams are in the references, each at most as often as in any one.

    A text is a string of characters or a list of words. `references[k][i]` is reference k of line i.
    """
    lines, sides = len(hypotheses), len(references) + 1
    texts = list(chain(hypotheses, *references))
    tokens = _numbered(texts)
    sizes = lengths(texts)
    text = np.repeat(np.arange(len(texts)), sizes)
    side, line, end = text // lines, text % lines, np.cumsum(sizes)[text]
    alphabet = int(tokens.max(initial=0)) + 1

    found = np.zeros((lines, orders), np.int64)
    starts, gram = np.arange(len(tokens)), line
    for order in range(orders):
        # An n-gram's number comes from that of its first n - 1 tokens, which in turn includes the line.
        distinct, gram = np.unique(gram * alphabet + tokens[starts + order], return_inverse=True)
        tally = np.bincount(side[starts] * len(distinct) + gram, minlength=sides * len(distinct)).reshape(sides, -1)
        shared = np.minimum(tally[0], tally[1:].max(axis=0))
        owner = np.empty(len(distinct), np.int64)
        owner[gram] = line[starts]
        found[:, order] = np.bincount(owner, shared, lines)
        extends = (shared[gram] > 0) & (starts + order + 1 < end[starts])
        starts, gram = starts[extends], gram[extends]
    return found


def lengths(texts: Sequence[Sequence[str]]) -> Counts:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def totals(texts: Sequence[Sequence[str]], orders: int) -> Counts:
    """How many n-grams of each order each text has."""
    counts: Counts = np.maximum(lengths(texts)[:, None] - np.arange(orders), 0)
    return counts


def _numbered(texts: Sequence[Sequence[str]]) -> Counts:
    if isinstance(texts[0], str):
        joined = "".join(map(str, texts))
        return np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.int64)
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, chain.from_iterable(texts)), np.int64)
