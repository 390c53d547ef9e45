"""Live captions come first: file jobs, in any process, wait while they run."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from captioner.domain.events import Progress, emit
from captioner.storage.folders import data_folder
from captioner.storage.processes import is_running, process_mark

_POLL_S = 0.25


def claim_priority() -> None:
    """Until `release_priority` is called on this thread, or the process ends."""
    with suppress(OSError):  # captions matter more than their priority
        _own_marker().touch(0o600)


def release_priority() -> None:
    with suppress(OSError):
        _own_marker().unlink()


def give_way() -> None:
    """Return once no live captions are running. A listener can cancel the wait."""
    while _claimed():
        emit(Progress("Waiting while live captions run"))
        time.sleep(_POLL_S)


def _own_marker() -> Path:
    return data_folder("running") / f"{process_mark()}.{threading.get_ident()}"


def _claimed() -> bool:
    for marker in data_folder("running").iterdir():
        if not is_running(marker.stem):
            marker.unlink(missing_ok=True)
        elif marker != _own_marker():
            return True
    return False
