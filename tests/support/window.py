"""Helpers for tests of the window. Run as a module, it takes a screenshot of a page."""

import argparse
import os
import threading

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

from captioner.worker.process import Worker
from captioner.worker.serving import Server

CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox),
    *(QComboBox, QLineEdit, QPlainTextEdit, QTextEdit, QTabBar),
)


class ThreadWorker(Worker):
    def launch(self, orders, replies):
        server = Server(orders, replies)

        def run_jobs():
            with orders, replies:
                server.run_jobs()

        for target in (server.take_orders, run_jobs):
            threading.Thread(target=target, name="captioner job", daemon=True).start()


def press(root, name):
    """Click the one visible button that is called `name`, or else whose name starts so."""
    buttons = [each for each in controls_in_view(root) if isinstance(each, QAbstractButton)]
    names = {each: each.accessibleName() or each.text() for each in buttons}
    [button] = [each for each in buttons if names[each] == name] or [
        each for each in buttons if names[each].startswith(name)
    ]
    button.click()


def open_dialog(qtbot, root):
    """Wait for the window of `root` to show a dialog."""

    def showing():
        return [dialog for dialog in root.window().findChildren(QDialog) if dialog.isVisible()]

    qtbot.waitUntil(lambda: bool(showing()))
    return showing()[-1]


def access_faults(root):
    """Controls that a screen reader cannot name or the Tab key cannot reach, and labels that would obey markup."""
    faults = []
    for widget in root.findChildren(QWidget):
        if isinstance(widget, QLabel) and widget.textFormat() == Qt.TextFormat.AutoText and not _is_part(widget):
            faults.append(f"{_describe(widget)} would obey markup")
        if not _is_control(widget) and not isinstance(widget, QProgressBar):
            continue
        if not _spoken_name(widget):
            faults.append(f"{_describe(widget)} has no accessible name")
        if _is_control(widget) and not _takes_tab(widget):
            faults.append(f"{_describe(widget)} cannot be reached with Tab")
    return faults


def controls_in_view(root):
    return [each for each in root.findChildren(QWidget) if _is_control(each) and each.isVisible() and each.isEnabled()]


def tab_stops(window, presses=300):
    """The widgets that pressing Tab visits, until it comes round."""
    visited = []
    for _ in range(presses):
        QTest.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
        if window.focusWidget() in visited:
            break
        visited.append(window.focusWidget())
    return visited


def _is_control(widget):
    focusable = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
    return (isinstance(widget, CONTROLS) or focusable) and not _is_part(widget)


def _is_part(widget):
    """Whether Qt made it as a piece of a larger control."""
    parent = widget.parentWidget()
    while parent and not isinstance(parent, (QComboBox, QAbstractSpinBox, QLineEdit, QTabBar)):
        parent = parent.parentWidget()
    internal = widget.objectName().startswith("qt_") and not isinstance(widget, QTabBar)
    return (
        bool(parent)
        or internal
        or isinstance(widget, (QScrollBar, QHeaderView))
        or widget.inherits("QTableCornerButton")
    )


def _spoken_name(widget):
    if isinstance(widget, QTabBar):
        return all(widget.tabText(index) for index in range(widget.count()))
    if isinstance(widget, QAbstractButton):
        return any(map(str.isalnum, QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)))
    return widget.accessibleName()


def _takes_tab(widget):
    grouped = isinstance(widget, QAbstractButton) and (widget.autoExclusive() or widget.group())
    return grouped or widget.focusPolicy() & Qt.FocusPolicy.TabFocus


def _describe(widget):
    text = widget.text() if isinstance(widget, (QLabel, QAbstractButton)) else ""
    return f"{type(widget).__name__} {widget.accessibleName() or text!r} in {type(widget.parentWidget()).__name__}"


def _screenshot():
    parser = argparse.ArgumentParser()
    parser.add_argument("page")
    parser.add_argument("picture")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--wait", type=float, default=2, help="seconds")
    given = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("CAPTIONER_DEBUG", "1")

    from captioner.gui import kit
    from captioner.gui.shell import Shell

    application = QApplication([])
    window = Shell()
    kit.theme().apply("dark" if given.dark else "light")
    window.resize(*map(int, given.size.split("x")))
    window.show()
    window.go(given.page)
    QTest.qWait(round(given.wait * 1000))
    window.grab().save(given.picture)
    window.shut_down()
    application.quit()


if __name__ == "__main__":
    _screenshot()
