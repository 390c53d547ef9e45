"""Making tens of thousands of frozen values within the time that an edit may take."""

import gc
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from itertools import repeat
from operator import attrgetter
from typing import TypeVar

from captioner.domain.cues import Cue
from captioner.domain.transcript import Word

Timed = TypeVar("Timed", Cue, Word)


def copies(kind: type[Timed], items: Sequence[Timed], **columns: Iterable[object]) -> list[Timed]:
    """`replace` for many. Filling their slots a field at a time takes half as long as a frozen constructor."""
    made = list(map(object.__new__, repeat(kind, len(items))))
    for field in fields(kind):
        values = columns.get(field.name) or map(attrgetter(field.name), items)
        deque(map(getattr(kind, field.name).__set__, made, values), maxlen=0)
    return made


@contextmanager
def without_collection() -> Iterator[None]:
    """So many new objects would set off a search of the whole heap for cycles, which takes longer than making them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
