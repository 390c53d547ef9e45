"""Opens the window."""

import os
import signal
import sys
import traceback
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QLoggingCategory, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from captioner.domain.errors import explain
from captioner.domain.events import Event, Notice, listening
from captioner.gui import kit
from captioner.gui.shell import Shell

# Pages that have something to pick up from last time: old sessions, a watched folder.
_RESUMING = ("live", "files")
_RESUME_AFTER_MS = 1000


def open_window(files: Sequence[Path] = ()) -> int:
    """Show the window until the user quits. Returns the exit status."""
    application = _application()
    heard: list[Event] = []
    with listening(heard.append):
        window = Shell()
    application.setWindowIcon(kit.app_icon())
    window.ended.connect(lambda: application.exit(0))
    application.aboutToQuit.connect(window.shut_down)
    window.show()

    def fill() -> None:
        if files:
            window.open_files(files)
        else:
            window.go("live")
        for event in heard:
            if isinstance(event, Notice):
                window.pages[window.current].say(event.text, "warning")
        for name in _RESUMING:
            QTimer.singleShot(_RESUME_AFTER_MS, window, partial(window.page, name))

    application.processEvents()
    QTimer.singleShot(0, fill)
    _show_failures_in(window)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.shut_down))
    heartbeat = QTimer(window, interval=250)  # Python handles a signal only when it gets to run
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    return application.exec()


def _application() -> QApplication:
    """Where Qt cannot reach a display it would abort the process, so that is turned into a sentence."""
    warnings: list[str] = []

    def hear(kind: QtMsgType, context: object, text: str) -> None:
        warnings.append(text.strip())
        if kind == QtMsgType.QtFatalMsg:
            print(
                f"The window cannot be opened ({warnings[0]}). Run Captioner on a desktop, "
                "or see 'captioner --help' for the commands that need none.",
                file=sys.stderr,
                flush=True,
            )
            os._exit(1)

    QLoggingCategory.setFilterRules("qt.text.font.db=false\nqt.multimedia.*=false")  # chatter about fallbacks
    qInstallMessageHandler(hear)
    application = QApplication(["captioner"])
    qInstallMessageHandler(None)
    application.setApplicationName("Captioner")
    application.setDesktopFileName("captioner")
    application.setQuitOnLastWindowClosed(False)  # live captions may carry on in the tray
    return application


def _show_failures_in(window: Shell) -> None:
    def show(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if os.environ.get("CAPTIONER_DEBUG"):
            traceback.print_exception(error)
        if page := window.pages.get(window.current):
            page.say(explain(error), "error")

    sys.excepthook = show
