"""Works through the queue one recording at a time, and feeds it from the watched folder."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from captioner.domain.events import Event, Notice, Recognised
from captioner.domain.transcript import Segment
from captioner.gui import kit
from captioner.jobs.arrivals import Arrivals
from captioner.storage.queue import Item, save_queue

_POLL_MS = 1000


class Queue(QObject):
    """`settings` gives the job's keywords, and is asked as each recording starts."""

    changed = Signal()
    began = Signal(object)
    recognised = Signal(object)
    drained = Signal(list)  # the items that were worked on since `start`

    def __init__(self, parent: QObject, runner: kit.JobRunner, settings: Callable[[], dict[str, Any]]) -> None:
        super().__init__(parent)
        self.items: list[Item] = []
        self.current: Item | None = None
        self.segments: list[Segment] = []  # those of `current` so far
        self._runner, self._settings = runner, settings
        self._worked: list[Item] = []
        self._asked: set[Item] | None = set()  # None for all that wait, including any that are added
        runner.heard.connect(self._hear)
        runner.finished.connect(self._finish)
        runner.failed.connect(self._fail)
        runner.cancelling.connect(self._hold)
        runner.cancelled.connect(self._end)

    @property
    def waiting(self) -> list[Item]:
        return [item for item in self.items if item.state == "waiting" and item is not self.current]

    def add(self, paths: Iterable[Path], watched: Path | None = None) -> list[Item]:
        """A recording that is waiting already is not added twice."""
        waiting = {item.path: item for item in (self.waiting if watched else self.items) if item.state == "waiting"}
        names = [str(path.absolute()) for path in paths]
        added = [waiting.get(name) or Item(name, watched=str(watched) if watched else None) for name in names]
        self.items += [item for item in added if item.path not in waiting]
        self.save()
        return added

    def remove(self, items: Iterable[Item]) -> None:
        gone = set(items) - {self.current}
        self.items = [item for item in self.items if item not in gone]
        self.save()

    def again(self, items: list[Item]) -> None:
        for item in items:
            item.state, item.watched = "waiting", None
        self.save()
        self.start(items)

    def start(self, only: Iterable[Item] | None = None) -> None:
        self._asked = None if only is None or self._asked is None else {*self._asked, *only}
        if not self.current:
            self._begin_next()

    def _begin_next(self) -> None:
        self.current = item = next((each for each in self.waiting if self._asked is None or each in self._asked), None)
        if not item:
            self._asked = set()
            return
        self.segments, item.notes, item.outputs, item.document, item.verdict = [], [], [], None, None
        path, settings = Path(item.path), self._settings() | {"track": item.track}
        if item.watched:
            self._runner.start("captioner.jobs.watch:transcribe_arrival", path, Path(item.watched), **settings)
        else:
            self._runner.start("captioner.jobs.transcribe:transcribe_files", path, keep_both=True, **settings)
        self.changed.emit()
        self.began.emit(item)

    def save(self) -> None:
        with suppress(OSError):  # a full disk must not stand in the way of the job
            save_queue(self.items)
        self.changed.emit()

    def _hear(self, event: Event) -> None:
        if isinstance(event, Recognised):
            self.segments.append(event.segment)
            self.recognised.emit(event.segment)
        elif isinstance(event, Notice) and self.current:
            self.current.notes.append(event.text)

    def _finish(self, results: list[Any]) -> None:
        if item := self.current:
            item.state, item.outputs, item.verdict = "done", list(map(str, results[0].outputs)), results[0].verdict
            item.document = results[0].document and str(results[0].document)
        self._end()

    def _fail(self, reason: str) -> None:
        if item := self.current:
            item.state = "failed"
            item.notes.insert(0, reason)
        self._end()

    def _hold(self) -> None:
        self._asked = set()

    def _end(self) -> None:
        item, self.current = self.current, None
        self.save()
        if not item or item.state == "waiting":
            self._asked, self._worked = set(), []
            return
        self._worked.append(item)
        self._begin_next()
        if not self.current:
            worked, self._worked = self._worked, []
            self.drained.emit(worked)


class Watcher(QObject):
    """Looks at a folder on a thread, since it may be large or on a slow network."""

    arrived = Signal(list, object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._arrivals: Arrivals | None = None
        self._timer = QTimer(self, singleShot=True, interval=_POLL_MS)
        self._timer.timeout.connect(self._look)

    def watch(self, arrivals: Arrivals | None) -> None:
        self._arrivals = arrivals
        self._timer.stop()
        self._look()

    def _look(self) -> None:
        if arrivals := self._arrivals:
            kit.in_background(self, arrivals.ready, lambda paths: self._seen(arrivals, paths), self.failed.emit)

    def _seen(self, arrivals: Arrivals, paths: list[Path]) -> None:
        if arrivals is self._arrivals:
            self._timer.start()
            if paths:
                self.arrived.emit(paths, arrivals.folder)
