"""Keeps two processes from making the same thing at once."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from captioner.domain.events import Progress, emit
from captioner.storage.folders import cache_folder


@contextmanager
def exclusively(path: Path, waiting: str) -> Iterator[None]:
    """Hold the lock for `path`. A kill releases it. Waiting shows as progress, so it can be cancelled."""
    from filelock import FileLock, Timeout

    lock = FileLock(cache_folder("locks") / hashlib.sha256(bytes(path.resolve())).hexdigest()[:32])
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.25)
        except Timeout:
            emit(Progress(waiting))
    try:
        yield
    finally:
        lock.release()
