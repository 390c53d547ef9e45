"""Runs jobs away from the window's thread and turns what they say into signals."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from captioner.domain.events import Event
from captioner.gui.kit.errands import courier
from captioner.worker import lanes
from captioner.worker.messages import Call, Consent, Ending, Failed, Finished, Job, Run, Stopped
from captioner.worker.process import Reply, Worker


class Runner(QObject):
    """One job at a time, in a worker. Each ends with one of `finished`, `failed` and `cancelled`."""

    heard = Signal(object)
    finished = Signal(object)
    failed = Signal(str)
    cancelled = Signal()
    cancelling = Signal()
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject | None = None, lane: lanes.Lane = "models") -> None:
        super().__init__(parent)
        self.lane = lane
        self._current: tuple[Worker, Reply] | None = None
        self._number = 0
        self._courier = courier()

    @property
    def busy(self) -> bool:
        return self._current is not None

    def warm_up(self) -> None:
        lanes.idle_worker(self.lane)

    def start(self, job: Job, /, *args: object, **kwargs: object) -> None:
        """`job` is a top-level function or "module:function". A job that is still running is dropped."""
        was_busy = self.busy
        self._drop()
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
            self._drop()
            self.cancelling.emit()

    def _drop(self) -> None:
        if self._current:
            self._current[0].cancel(self._current[1])

    def _order(self, order: Call | Consent) -> None:
        if self._current:
            self._current[0].send(self._current[1], order)

    def _post(self, number: int, message: Event | Ending) -> None:
        self._courier.post(partial(self._deliver, number, message))

    def _deliver(self, number: int, message: Event | Ending) -> None:
        if not isValid(self):  # nobody is left to hear the job
            self._drop()
        elif number == self._number and isinstance(message, Event):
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
