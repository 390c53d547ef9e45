"""Runs jobs away from the window's thread and turns what they say into signals."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from captioner.domain.errors import explain
from captioner.domain.events import Event
from captioner.worker import lanes
from captioner.worker.messages import Call, Consent, Ending, Failed, Finished, Job, Run, Stopped
from captioner.worker.process import Reply, Worker

Result = TypeVar("Result")


class Runner(QObject):
    """One job at a time, in a worker. Each ends with one of `finished`, `failed` and `cancelled`."""

    heard = Signal(object)
    finished = Signal(object)
    failed = Signal(str)
    cancelled = Signal()
    cancelling = Signal()
    busy_changed = Signal(bool)
    _arrived = Signal(object)

    def __init__(self, parent: QObject | None = None, lane: lanes.Lane = "models") -> None:
        super().__init__(parent)
        self.lane = lane
        self._current: tuple[Worker, Reply] | None = None
        self._number = 0
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._current is not None

    @property
    def pid(self) -> int | None:
        return self._current[0].pid if self._current else None

    def warm_up(self) -> None:
        lanes.idle_worker(self.lane)

    def start(self, job: Job, /, *args: object, **kwargs: object) -> None:
        """`job` is a top-level function or "module:function". A job that is still running is dropped."""
        was_busy = self.busy
        if self._current:
            self._current[0].cancel(self._current[1])
        self._number += 1
        worker, reply = lanes.idle_worker(self.lane), partial(self._post, self._number)
        worker.run(Run(job, args, kwargs), reply)
        self._current = worker, reply
        if not was_busy:
            self.busy_changed.emit(True)

    def send(self, method: str, *args: object) -> None:
        """Call a method of the job's `Remote` argument."""
        self._order(Call(method, args))

    def cancel(self) -> None:
        if self._current:
            self._current[0].cancel(self._current[1])
            self.cancelling.emit()

    def _order(self, order: Call | Consent) -> None:
        if self._current:
            self._current[0].send(order)

    def _post(self, number: int, message: Event | Ending) -> None:
        with suppress(RuntimeError):  # the runner has been deleted
            self._arrived.emit((number, message))

    def _deliver(self, numbered: tuple[int, Event | Ending]) -> None:
        number, message = numbered
        if number == self._number and isinstance(message, Event):
            self.heard.emit(message)
        elif number == self._number:
            self._end(message)
        if isinstance(message, Ending):
            lanes.trim(self.lane)

    def _end(self, ending: Event | Ending) -> None:
        self._current = None
        self.busy_changed.emit(False)
        match ending:
            case Finished(result):
                self.finished.emit(result)
            case Failed(text):
                self.failed.emit(text)
            case Stopped():
                self.cancelled.emit()


class _Errand(QObject):
    ended = Signal(object)

    def __init__(self, owner: QObject, done: Callable[[Any], object], failed: Callable[[str], object] | None) -> None:
        super().__init__(owner)
        self._done, self._failed = done, failed
        self.ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(self, function: Callable[[], object]) -> None:
        try:
            ending: Ending = Finished(function())
        except Exception as error:
            ending = Failed(explain(error))
        with suppress(RuntimeError):  # the owner has been deleted
            self.ended.emit(ending)

    def _deliver(self, ending: Ending) -> None:
        self.deleteLater()
        if isinstance(ending, Finished):
            self._done(ending.result)
        elif isinstance(ending, Failed) and self._failed:
            self._failed(ending.text)


def in_background(
    owner: QObject,
    function: Callable[[], Result],
    done: Callable[[Result], object],
    failed: Callable[[str], object] | None = None,
) -> None:
    """Light work, such as reading a file, on a thread. `done` and `failed` run on the window's thread."""
    threading.Thread(target=_Errand(owner, done, failed).run, args=(function,), daemon=True).start()
