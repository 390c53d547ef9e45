"""Opens the window."""

import os
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from captioner.domain.errors import CaptionerError, explain
from captioner.domain.events import Event, Notice, listening

if TYPE_CHECKING:
    from captioner.gui.shell import Shell


def open_window(files: Sequence[Path] = ()) -> int:
    """Show the window until the user quits. Returns the exit status."""
    _require_display()
    from PySide6.QtCore import QLoggingCategory, QTimer
    from PySide6.QtWidgets import QApplication

    from captioner.gui import kit
    from captioner.gui.shell import Shell

    QLoggingCategory.setFilterRules("qt.text.font.db=false\nqt.multimedia.*=false")  # chatter about fallbacks
    application = QApplication(["captioner"])
    application.setApplicationName("Captioner")
    application.setDesktopFileName("captioner")
    application.setQuitOnLastWindowClosed(False)  # live captions may carry on in the tray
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

    application.processEvents()
    QTimer.singleShot(0, fill)
    _show_failures_in(window)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.shut_down))
    heartbeat = QTimer(window, interval=250)  # Python handles a signal only when it gets to run
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    return application.exec()


def _require_display() -> None:
    """Without one, Qt would abort the process."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise CaptionerError(
            "There is no display to open the window on. Run Captioner on a desktop, or see 'captioner --help' "
            "for the commands that need none."
        )


def _show_failures_in(window: "Shell") -> None:
    def show(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if os.environ.get("CAPTIONER_DEBUG"):
            traceback.print_exception(error)
        if page := window.pages.get(window.current):
            page.say(explain(error), "error")

    sys.excepthook = show
