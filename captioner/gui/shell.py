"""The main window: the rail, and the pages, each built when it is first wanted."""

import os
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QScrollArea, QStackedWidget

from captioner.domain.errors import explain
from captioner.gui import kit
from captioner.gui.kit.dialogs import usable_size
from captioner.gui.kit.errands import finish_errands
from captioner.gui.kit.focus import move_focus
from captioner.gui.rail import PAGES, Rail
from captioner.gui.shortcuts import ShortcutSheet
from captioner.worker import lanes

_USUAL_SIZE = QSize(1240, 780)
_LEAST_SIZE = QSize(560, 320)
_MODELS_KEPT_S = 15 * 60
_SAVING_S = 10


class BrokenPage(kit.Page):
    def __init__(self, name: str, error: Exception) -> None:
        super().__init__(name.title())
        self.problem = f"{explain(error)} The other pages still work."
        self.body.addWidget(kit.EmptyState("error", "This page could not be opened", self.problem))


class Shell(QMainWindow):
    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        preferences = kit.Preferences.load()
        kit.theme().apply(preferences.theme, preferences.text_percent)
        self.setWindowTitle("Captioner")
        self.setAcceptDrops(True)
        self.setMinimumSize(_LEAST_SIZE)
        self.pages: dict[str, kit.Page] = {}
        self.current = ""
        self.rail = Rail()
        self.rail.chosen.connect(self.go)
        self._frames: dict[str, QScrollArea] = {}
        self._stack = QStackedWidget()
        self._stack.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # where the focus rests until the user wants it
        self._quitting = self._ended = False
        self.setCentralWidget(kit.boxed(kit.row(self.rail, self._stack, spacing=0)))
        self._stack.setFocus()
        self._drop_hint = kit.label()
        self._drop_hint.setObjectName("drop")
        self._drop_hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._drop_hint.setParent(self)
        self._drop_hint.hide()
        self._shortcuts: list[tuple[QKeySequence, str]] = []
        self._add_shortcuts()
        kit.theme().changed.connect(self._fit_rail)
        self._tidying = QTimer(self, interval=60_000)
        self._tidying.timeout.connect(lambda: lanes.close_idle(_MODELS_KEPT_S))
        self._tidying.start()
        if not self.restoreGeometry(QByteArray.fromBase64(preferences.geometry.encode())):
            self.resize(_USUAL_SIZE.boundedTo(usable_size(self)))

    def page(self, name: str) -> Any:
        if name not in self.pages:
            self.pages[name] = page = _build(name)
            self._frames[name] = kit.scrolled(page)
            self._stack.addWidget(self._frames[name])
            page.activity_changed.connect(self._show_activity)
            page.banner.said.connect(partial(self._flag, name))
        return self.pages[name]

    def go(self, name: str) -> Any:
        """Bring a page to the front, and return it."""
        page = self.page(name)
        if name != self.current:
            before, self.current = self.pages.get(self.current), name
            if before:
                before.left()
            if self.focusWidget() not in self.rail.buttons.values():
                self._stack.setFocus()
            self._stack.setCurrentWidget(self._frames[name])
            self.rail.show_current(name)
            self.setWindowTitle(f"{name.title()} – Captioner")
            page.visited()
        return page

    def destination(self, paths: Sequence[Path]) -> str:
        """The page that these files are meant for."""
        if self.current and self.pages[self.current].accepts(paths):
            return self.current
        return "editor" if any(path.suffix.lower() in kit.SUBTITLE_SUFFIXES for path in paths) else "files"

    def open_files(self, paths: Sequence[Path]) -> None:
        if paths:
            page = self.go(self.destination(paths))
            with page.reporting():
                page.open_files(list(paths))

    def quit(self) -> None:
        """Close for good, even if a page could carry on in the background."""
        self._quitting = True
        self.close()
        self._quitting = False

    def show_shortcuts(self) -> None:
        page = self.pages[self.current]
        ShortcutSheet(self, {"Everywhere": self._shortcuts, page.accessibleName(): page.shortcuts}).present()

    def shut_down(self) -> None:
        """Let each page save its work, then end the workers. Nothing is asked."""
        if self._ended:
            return
        self._ended = True
        with suppress(OSError):
            kit.Preferences.change(geometry=self.saveGeometry().toBase64().toStdString())
        for page in self.pages.values():
            try:
                page.shut_down()
            except Exception:  # the other pages must still get their turn
                traceback.print_exc()
        self.hide()
        kit.catalogue().stop()
        lanes.close_all()
        finish_errands(_SAVING_S)
        self.ended.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._ended:
            return
        event.ignore()
        if not self._quitting and any(page.stays_in_background() for page in self.pages.values()):
            self.hide()
            return
        if unfinished := [text for page in self.pages.values() if (text := page.unfinished())]:
            self.show()
            if not kit.confirm(self, "Quit Captioner?", "\n".join(unfinished), "Quit"):
                return
        self.shut_down()
        event.accept()

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_rail()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if paths := kit.dropped_paths(event.mimeData()):
            kit.accept_as_copy(event)
            if (name := self.destination(paths)) != self.current:  # the page in view may have drop targets of its own
                self._drop_hint.setText(f"Drop to open in {name.title()}")
                self._drop_hint.setGeometry(self._stack.geometry().adjusted(24, self._stack.height() - 96, -24, -18))
                self._drop_hint.show()
                self._drop_hint.raise_()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drop_hint.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._drop_hint.hide()
        kit.accept_as_copy(event)
        self.open_files(kit.dropped_paths(event.mimeData()))

    def _add_shortcuts(self) -> None:
        def add(keys: str, description: str, act: Callable[[], object]) -> None:
            QShortcut(QKeySequence(keys), self).activated.connect(act)
            self._shortcuts.append((QKeySequence(keys), description))

        for number, name in enumerate(PAGES, 1):
            add(f"Ctrl+{number}", name.title(), self.rail.buttons[name].click)
        add("Ctrl+O", "Open files", lambda: self.open_files(kit.choose_files(self, "Open")))
        add("F6", "Move between the rail and the page", self._swap_focus)
        add("F1", "Keyboard shortcuts", self.show_shortcuts)
        add("Ctrl+Q", "Quit", self.quit)

    def _swap_focus(self) -> None:
        on_rail = self.focusWidget() in self.rail.buttons.values()
        self.rail.buttons[self.current].setFocus(Qt.FocusReason.TabFocusReason)
        if on_rail:
            self.focusNextChild()

    def _fit_rail(self) -> None:
        self.rail.fit(self.size())

    def _flag(self, name: str, kind: kit.Kind) -> None:
        """The end of long work must not go unseen by someone who is looking elsewhere."""
        if kind != "info":
            QApplication.alert(self)
            if name != self.current:
                self.rail.buttons[name].set_news(kind)

    def _show_activity(self) -> None:
        for name, page in self.pages.items():
            self.rail.buttons[name].set_working(page.working)


def _build(name: str) -> kit.Page:
    try:
        page: kit.Page = getattr(import_module(f"captioner.gui.{name}.page"), f"{name.title()}Page")()
    except Exception as error:
        if os.environ.get("CAPTIONER_DEBUG"):
            traceback.print_exc()
        return BrokenPage(name, error)
    return page
