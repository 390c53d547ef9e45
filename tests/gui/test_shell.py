import sys
import time
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from captioner.gui import kit, shell
from captioner.gui.shortcuts import ShortcutSheet
from tests.support import worker_jobs as jobs
from tests.support.window import tab_stops

CTRL = Qt.KeyboardModifier.ControlModifier


class Recorder(kit.Page):
    def __init__(self, name):
        super().__init__(name.title())
        self.opened, self.calls, self.greedy, self.background = [], [], False, False

    def accepts(self, paths):
        return self.greedy

    def open_files(self, paths):
        self.opened += [path.name for path in paths]

    def stays_in_background(self):
        return self.background

    def left(self):
        self.calls.append("left")

    def shut_down(self):
        self.calls.append("shut_down")


@pytest.fixture
def plain(monkeypatch, threaded, window, qtbot):
    """The window with pages that only note what they are asked."""
    monkeypatch.setattr(shell, "_build", Recorder)
    window.go("live")
    qtbot.waitUntil(window.isActiveWindow)
    return window


def drop(window, *urls):
    data = QMimeData()
    data.setUrls([QUrl(url) for url in urls])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    details = (QPointF(600, 300), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    QApplication.sendEvent(window, enter := QDragEnterEvent(*details))
    if enter.isAccepted():
        QApplication.sendEvent(window, dropped := QDropEvent(*details))
        assert dropped.dropAction() == Qt.DropAction.CopyAction
    return enter.isAccepted()


def test_pages_are_built_when_first_shown_and_have_shortcuts(plain, qtbot):
    assert list(plain.pages) == ["live"]

    qtbot.keyClick(plain, Qt.Key.Key_5, CTRL)

    assert list(plain.pages) == ["live", "compare"]
    assert plain.windowTitle() == "Compare – Captioner"
    assert plain.rail.buttons["compare"].isChecked()
    assert plain.pages["live"].calls == ["left"]


def test_a_page_that_cannot_be_imported_shows_why_and_the_rest_work(threaded, window, monkeypatch):
    monkeypatch.setitem(sys.modules, "captioner.gui.corpus.page", None)

    assert "captioner.gui.corpus.page" in window.go("corpus").problem
    assert not isinstance(window.go("plugins"), shell.BrokenPage)


@pytest.mark.parametrize(
    ("names", "page"),
    [(["a.mp4", "b.wav"], "files"), (["folder"], "files"), (["a.SRT"], "editor"), (["a.mp4", "a.vtt"], "editor")],
)
def test_dropped_files_go_to_the_page_that_suits_them(plain, names, page):
    drop(plain, *(f"file:///media/{name}" for name in names))

    assert (plain.current, plain.pages[page].opened) == (page, names)


def test_the_page_in_view_has_the_first_claim_on_a_drop(plain):
    plain.go("compare").greedy = True

    drop(plain, "file:///media/a.srt")

    assert plain.pages["compare"].opened == ["a.srt"]


def test_a_file_dropped_on_a_path_field_is_never_moved(qtbot):
    qtbot.addWidget(picker := kit.PathPicker("Reference"))

    assert drop(picker, "file:///media/a.txt") and picker.path == Path("/media/a.txt")


def test_the_rail_marks_a_page_with_news_until_it_is_visited(plain):
    plain.page("files").say("It failed.", "error")
    assert plain.rail.buttons["files"].accessibleDescription() == "Has failed"

    plain.go("files")

    assert plain.rail.buttons["files"].accessibleDescription() == ""


def test_a_dragged_web_address_is_refused(plain):
    assert not drop(plain, "https://example.org/a.mp4")


def test_a_page_that_fails_on_a_file_says_so(plain):
    plain.page("files").open_files = lambda paths: jobs.refuse()

    plain.open_files([Path("a.mp4")])

    assert plain.pages["files"].banner.text == "No. Try another."


def test_closing_with_work_running_asks_first(plain, monkeypatch, qtbot):
    page, asked, answers = plain.page("files"), [], [False, True]
    monkeypatch.setattr(kit, "confirm", lambda parent, title, text, action: asked.append(text) or answers.pop(0))
    runner = page.job_runner()
    runner.start(jobs.forever)
    assert plain.rail.buttons["files"].accessibleDescription() == "At work"

    plain.close()
    assert plain.isVisible() and runner.busy and not page.calls

    with qtbot.waitSignal(runner.cancelled):
        plain.close()
    assert asked == ["Files is still at work."] * 2
    assert not plain.isVisible() and page.calls == ["shut_down"]


def test_a_page_in_the_background_survives_closing_but_not_quitting(plain):
    plain.pages["live"].background = True

    plain.close()
    assert not plain.isVisible() and not plain.pages["live"].calls

    plain.quit()
    assert plain.pages["live"].calls == ["shut_down"]


def test_one_page_failing_to_close_does_not_stop_another_from_saving(plain):
    plain.pages["live"].shut_down = jobs.refuse
    editor = plain.page("editor")

    plain.close()

    assert editor.calls == ["shut_down"]


def test_quitting_waits_for_a_file_that_is_being_saved(plain):
    saved = []
    kit.in_background(plain, lambda: time.sleep(0.2) or saved.append(True), lambda _: None)

    plain.quit()

    assert saved


def test_a_pages_shortcut_works_only_there_and_is_listed(plain, qtbot):
    pressed = []
    plain.go("files").shortcut("Ctrl+K", "Knock", lambda: pressed.append(plain.current))

    for name in ("live", "files"):
        plain.go(name)
        qtbot.keyClick(plain, Qt.Key.Key_K, CTRL)
    qtbot.keyClick(plain, Qt.Key.Key_F1)

    table = plain.findChild(ShortcutSheet).table
    assert pressed == ["files"]
    assert [table.item(0, column).text() for column in range(3)] == ["Knock", "Ctrl+K", "Files"]


def test_tab_follows_the_layout_whatever_the_order_of_making(plain):
    page = plain.go("files")
    last, middle, first = kit.button("Last"), kit.PathPicker("Middle"), kit.button("First")
    page.body.addWidget(last)
    page.body.insertWidget(0, middle)
    page.header.addWidget(first)
    QApplication.processEvents()

    stops = [stop.accessibleName() or stop.text() for stop in tab_stops(plain)]

    assert stops == ["First", "Middle", "Browse for Middle", "Last", "Files"]


def test_the_arrow_keys_move_along_the_rail(plain, qtbot):
    qtbot.keyClick(plain, Qt.Key.Key_F6)
    qtbot.keyClick(plain.focusWidget(), Qt.Key.Key_Down)

    assert plain.current == "files"
    assert plain.focusWidget() is plain.rail.buttons["files"]


def test_a_small_window_keeps_only_the_rails_icons(plain, qtbot):
    plain.resize(640, 328)

    qtbot.waitUntil(lambda: not plain.rail.buttons["files"].text())
    assert plain.rail.buttons["files"].accessibleName() == "Files"
    last = plain.rail.buttons["settings"]
    qtbot.waitUntil(lambda: last.visibleRegion().boundingRect() == last.rect())
