"""A few requests at once, as most of their time is spent waiting."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_AT_ONCE = 4


def in_parallel(ask: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The first goes alone, so that a wrong key or a model that must load is met once."""
    results = [ask(item) for item in items[:1]]
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        asked = [pool.submit(copy_context().run, ask, item) for item in items[1:]]
        return results + [future.result() for future in asked]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
