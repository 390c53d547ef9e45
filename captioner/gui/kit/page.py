"""The frame that every page of the window shares."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QSizePolicy, QWidget

from captioner.domain.errors import explain
from captioner.domain.events import Event, Notice, listening
from captioner.gui.kit.controls import Action, ElidedLabel, Kind
from captioner.gui.kit.feedback import Banner
from captioner.gui.kit.job_runner import JobRunner
from captioner.gui.kit.layouts import boxed, column, row, scrolled
from captioner.gui.kit.progress import JobBar
from captioner.worker.lanes import Lane

_NOTICES_KEPT = 1000
_MARGINS, _TIGHT_MARGINS = (24, 16, 24, 18), (12, 8, 12, 10)
_TIGHT_BELOW = 1000  # the window's width


class Page(QWidget):
    """A title with `header` beside it, then a banner, the `body`, and the progress of running jobs."""

    activity_changed = Signal()

    def __init__(self, title: str, subtitle: str = "") -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.title, self.subtitle = ElidedLabel(title, "title"), ElidedLabel(subtitle, "muted")
        self.header, self.body = row(), column(spacing=12)
        self.banner = Banner()
        self.shortcuts: list[tuple[QKeySequence, str]] = []
        self._notices: deque[str] = deque(maxlen=_NOTICES_KEPT)  # the newest first
        top = row(column(self.title, self.subtitle, spacing=0), self.header, spacing=16)
        top.setStretch(0, 1)
        self.scroller = scrolled(boxed(self.body))  # messages and Cancel stay in view in a small window
        self.scroller.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.scroller.setMinimumHeight(80)
        self._frame = column(top, self.banner, self.scroller, spacing=12)
        self._frame.setStretch(2, 1)
        self._frame.setContentsMargins(*_MARGINS)
        self.setLayout(self._frame)

    def accepts(self, paths: Sequence[Path]) -> bool:
        """Whether files dropped on this page are meant for it."""
        return False

    def open_files(self, paths: Sequence[Path]) -> None:
        """Take files that were dropped, opened or sent by another page."""
        self.say("This page does not open files.", "warning")

    def unfinished(self) -> str | None:
        """What quitting now would stop or lose, as a sentence."""
        return f"{self.accessibleName()} is still at work." if self.working else None

    def stays_in_background(self) -> bool:
        """Whether closing the window should only hide it."""
        return False

    def visited(self) -> None:
        """The page has been brought to the front."""

    def left(self) -> None:
        """Another page has been brought to the front."""

    def shut_down(self) -> None:
        """The window is closing. Its workers end after this."""

    @property
    def working(self) -> bool:
        return any(runner.busy and runner.lane != "quick" for runner in self.findChildren(JobRunner))

    def go(self, name: str) -> Any:
        """Show another page, and return it."""
        return cast(Any, self.window()).go(name)

    def page(self, name: str) -> Any:
        return cast(Any, self.window()).page(name)

    def say(self, text: str, kind: Kind = "info", action: Action | None = None) -> None:
        """Good news does not hide the notices of the job that it is about."""
        notices = list(self._notices) if kind == "success" and self.banner.text else []
        self._notices.clear()
        self.banner.say("\n".join((text, *notices)), "warning" if notices else kind, action)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show the block's notices, or its failure, in the banner."""
        try:
            with listening(self._hear):
                yield
        except Exception as error:
            self._fail(explain(error))

    def job_runner(self, lane: Lane = "models", shown: bool = True) -> JobRunner:
        """Its notices and failures go to the banner and, if `shown`, its progress to the foot of the page."""
        runner = JobRunner(self, lane)
        runner.heard.connect(self._hear)
        runner.failed.connect(self._fail)
        runner.busy_changed.connect(self.activity_changed)
        if shown:
            runner.busy_changed.connect(self._begin)
            self._frame.addWidget(JobBar(runner))
        return runner

    def shortcut(self, keys: str, description: str, act: Callable[[], object]) -> QShortcut:
        """Works while the page is showing, and is listed among the keyboard shortcuts."""
        shortcut = QShortcut(QKeySequence(keys), self, context=Qt.ShortcutContext.WindowShortcut)
        shortcut.activated.connect(lambda: act())
        self.shortcuts.append((shortcut.key(), description))
        return shortcut

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._frame.setContentsMargins(*(_TIGHT_MARGINS if self.window().width() < _TIGHT_BELOW else _MARGINS))

    def _begin(self, busy: bool) -> None:
        if busy and self.banner.kind in ("error", "success"):
            self.banner.clear()

    def _fail(self, text: str) -> None:
        self.say(text, "error")

    def _hear(self, event: Event) -> None:
        if isinstance(event, Notice):
            if not self.banner.text:
                self._notices.clear()
            if event.text not in self._notices:
                self._notices.appendleft(event.text)
            self.banner.say("\n".join(self._notices), "warning")
