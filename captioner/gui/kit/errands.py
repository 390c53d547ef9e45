"""Light work on a thread, and the one way back from any thread to the window's."""

import threading
import time
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from captioner.domain.errors import explain

Result = TypeVar("Result")

_THREAD_NAME = "captioner errand"


class Courier(QObject):
    """Threads emit only from this lasting object: the window's thread could delete any other in mid-signal."""

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        self._posted.emit(call)

    def _deliver(self, call: Callable[[], object]) -> None:
        call()


@cache
def courier() -> Courier:
    """To be asked for on the window's thread."""
    return Courier()


def in_background(
    owner: QObject,
    function: Callable[[], Result],
    done: Callable[[Result], object],
    failed: Callable[[str], object] | None = None,
) -> None:
    """Light work, such as reading a file. `done` and `failed` run on the window's thread, if `owner` is still there."""
    post = courier().post

    def run() -> None:
        try:
            report = partial(done, function())
        except Exception as error:
            if failed is None:
                return
            report = partial(failed, explain(error))
        post(lambda: isValid(owner) and report())

    threading.Thread(target=run, name=_THREAD_NAME, daemon=True).start()


def finish_errands(seconds: float) -> None:
    """Wait for them, as one may be saving the user's work."""
    deadline = time.monotonic() + seconds
    for thread in threading.enumerate():
        if thread.name == _THREAD_NAME:
            thread.join(max(0, deadline - time.monotonic()))
