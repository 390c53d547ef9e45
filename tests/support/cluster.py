"""Dask clusters on this computer's loopback address."""

import os
import signal

from captioner.domain.events import Notice, emit

LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1, "memory_limit": 0}


def double(number):
    emit(Notice(f"heard {number}"))
    return 2 * number


def kill_a_worker(marker, victim):
    """Run on each worker: the first that finishes reading `victim`'s audio dies on the spot."""
    from captioner.audio import media

    decode = vars(media).setdefault("unpatched_decode", media.decode)

    def deadly(path, *arguments):
        yield from decode(path, *arguments)
        if path.name == victim and not marker.exists():
            marker.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)

    media.decode = deadly
