"""Every page, empty and filled, by keyboard, by name, and in a small window."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QAbstractButton, QApplication, QTabWidget

from captioner.domain.transcript import Segment, Transcript, spread_words
from captioner.gui import kit
from captioner.gui.kit.errands import finish_errands
from captioner.gui.rail import PAGES
from captioner.gui.shell import BrokenPage
from captioner.storage import history
from tests.support import worker_jobs
from tests.support.speech import silence, write_wav
from tests.support.window import access_faults, controls_in_view, press, tab_stops

TELUGU = "రైలు మధ్యాహ్నం బయలుదేరుతుంది."
# 1280x720, and a 1920x1080 screen at a scale of 200%.
LAPTOP, DOUBLED = (1280, 720), (960, 540)


def fill(name, page, folder):
    """Give a page something to show, with no model."""
    recording = write_wav(folder / "talk.wav", silence(3))
    segment = Segment.of(spread_words(TELUGU.split(), 200, 2500), "te", "Speaker 1")
    entry = history.record(Transcript((segment,), "te", duration_ms=3000), recording)
    if name == "live":
        page.stack.setCurrentWidget(page.review)
    elif name == "files":
        page.queue.add([recording])
    elif name == "editor":
        page.open_files([entry])
    elif name == "history":
        page.visited()
    elif name == "compare":
        press(page, "Try a sample")
    elif name == "corpus":
        manifest = folder / "manifest.tsv"
        manifest.write_text(f"id\taudio\tlanguage\ttranscript\n1\ttalk.wav\tte\t{TELUGU}\n", encoding="utf-8")
        page.open_files([manifest])


def settle():
    for _ in range(4):  # a layout settles one level at a time
        QApplication.processEvents()


def views(name, window, qtbot, folder):
    """Yields the page empty, then filled, and then on each of its tabs."""
    page = window.go(name)
    assert not isinstance(page, BrokenPage), page.problem

    def at_rest():
        finish_errands(60)
        settle()
        return not any(each.busy for each in page.findChildren(kit.JobRunner))

    def settled():
        qtbot.waitUntil(at_rest)
        return page

    qtbot.waitUntil(lambda: kit.catalogue().loaded and window.isActiveWindow())
    yield settled()
    fill(name, page, folder)
    qtbot.waitUntil(lambda: not any(each.isVisible() for each in page.findChildren(kit.EmptyState)))
    yield settled()
    for tabs in page.findChildren(QTabWidget):
        for index in range(tabs.count()):
            if tabs.isVisible() and tabs.isTabEnabled(index) and tabs.isTabVisible(index):
                tabs.setCurrentIndex(index)
                yield settled()


def unreached(window, page):
    stops = tab_stops(window)
    grouped = [stop for stop in stops if isinstance(stop, QAbstractButton) and (stop.autoExclusive() or stop.group())]
    by_arrows = [other for stop in grouped for other in stop.parentWidget().findChildren(type(stop))]
    assert window.rail.buttons[window.current] in stops, f"Tab is trapped in {stops[-1].accessibleName()}"
    missed = set(controls_in_view(page)) - {*stops, *by_arrows}
    return [control.accessibleName() or control for control in missed]


def scrolls(window, page, size):
    """Whether the page has to scroll sideways, and whether down."""
    window.resize(*size)
    settle()
    assert window.size().toTuple() == size
    frames = (page.parentWidget().parentWidget(), page.scroller)
    return (
        any(frame.horizontalScrollBar().maximum() for frame in frames),
        any(frame.verticalScrollBar().maximum() for frame in frames),
    )


def keys_with_two_meanings(window):
    shortcuts = [each for each in window.findChildren(QShortcut) if each.isEnabled()]
    keys = Counter(each.key().toString() for each in shortcuts if each.context() == Qt.ShortcutContext.WindowShortcut)
    return [key for key, count in keys.items() if count > 1]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_works_by_keyboard_and_screen_reader_on_a_small_screen(name, threaded, window, qtbot, tmp_path):
    for page in views(name, window, qtbot, tmp_path):
        assert access_faults(window) == []
        assert unreached(window, page) == []
        assert keys_with_two_meanings(window) == []
        qtbot.waitUntil(lambda page=page: not scrolls(window, page, DOUBLED)[0], timeout=30_000)
        qtbot.waitUntil(lambda page=page: not any(scrolls(window, page, LAPTOP)), timeout=30_000)


def test_in_a_tiny_window_the_focused_control_and_cancel_stay_in_view(threaded, window, qtbot):
    window.resize(640, 360)
    page = window.go("files")
    page.say("A message that takes up room.")
    page.job_runner().start(worker_jobs.forever)
    qtbot.waitUntil(lambda: window.isActiveWindow() and page.scroller.verticalScrollBar().maximum() > 0)
    qtbot.waitUntil(lambda: kit.catalogue().loaded)
    settle()

    assert not page.findChildren(kit.JobBar)[-1].cancel_button.visibleRegion().isEmpty()
    for _ in controls_in_view(page):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        assert not window.focusWidget().visibleRegion().isEmpty()
