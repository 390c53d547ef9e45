import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit
from shiboken6 import delete

from captioner.domain.events import Notice, emit
from captioner.gui import kit
from captioner.gui.kit.errands import finish_errands
from captioner.worker import lanes
from tests.support import worker_jobs as jobs
from tests.support.window import open_dialog, press


@pytest.fixture
def page(qtbot, threaded):
    qtbot.addWidget(page := kit.Page("Test"))
    page.show()
    return page


def test_a_job_shows_its_progress_and_can_be_cancelled(page, qtbot):
    runner, bar = page.job_runner(), page.findChild(kit.JobBar)
    runner.start(jobs.forever)
    qtbot.waitUntil(lambda: bar.amount.text() == "25%")
    assert bar.isVisible() and bar.task.text() == "Working"

    with qtbot.waitSignal(runner.cancelled):
        press(bar, "Cancel")

    assert not bar.isVisible() and not runner.busy


def test_a_failure_is_shown_until_the_next_job(page, qtbot):
    runner = page.job_runner()
    with qtbot.waitSignal(runner.failed):
        runner.start(jobs.refuse)
    assert (page.banner.kind, page.banner.text) == ("error", "No. Try another.")

    runner.start(jobs.count_runs)

    assert not page.banner.isVisible()


def test_good_news_does_not_hide_the_jobs_notice(page, qtbot):
    runner = page.job_runner()
    with qtbot.waitSignal(runner.finished):
        runner.start(jobs.chatter, 1)

    page.say("Saved.", "success")

    assert (page.banner.kind, page.banner.text) == ("warning", "Saved.\nతెలుగు <b>done</b>")


def test_no_notice_is_lost_among_many(page, qtbot):
    with page.reporting():
        for number in range(50):
            emit(Notice(f"Notice {number}."))
    assert page.banner.findChild(QLabel).text().splitlines() == [
        "Notice 49.",
        "Notice 48.",
        "Notice 47.",
        "Notice 46. …",
    ]

    press(page, "Show all")

    assert open_dialog(qtbot, page).findChild(QPlainTextEdit).blockCount() == 50


def test_starting_again_drops_the_old_job_silently(page, qtbot):
    runner, endings = page.job_runner(), []
    runner.cancelled.connect(lambda: endings.append("cancelled"))
    runner.finished.connect(endings.append)

    runner.start(jobs.forever)
    with qtbot.waitSignal(runner.finished):
        runner.start(jobs.chatter, 7)

    assert endings == [7]


def test_a_running_job_can_be_steered(page, qtbot):
    runner = page.job_runner("live")
    runner.start(jobs.steered, signal=kit.Remote(threading.Event))

    with qtbot.waitSignal(runner.finished) as finished:
        runner.send("set")

    assert finished.args == [True]


@pytest.mark.parametrize(("choice", "ending"), [("Download", "finished"), ("Not now", "cancelled")])
def test_a_download_shows_its_size_and_terms_first(page, qtbot, choice, ending):
    runner = page.job_runner()
    runner.start(jobs.download, "CC-BY-NC-4.0")
    dialog = open_dialog(qtbot, page)
    words = " ".join(label.text() for label in dialog.findChildren(QLabel))
    assert "2.5 GB" in words and "CC-BY-NC-4.0" in words and "non-commercial use only" in words

    for stray in (Qt.Key.Key_Return, Qt.Key.Key_Space):
        qtbot.keyClick(dialog.focusWidget(), stray)
    assert dialog.isVisible()

    with qtbot.waitSignal(getattr(runner, ending)):
        press(dialog, choice)


def test_cancelling_withdraws_the_question(page, qtbot):
    runner = page.job_runner()
    runner.start(jobs.download)
    dialog = open_dialog(qtbot, page)

    with qtbot.waitSignal(runner.cancelled), qtbot.waitSignal(dialog.rejected):
        runner.cancel()


def test_light_work_reports_back_on_the_windows_thread(page, qtbot):
    heard = []

    def hear(value):
        heard.append((value, threading.current_thread() is threading.main_thread()))

    kit.in_background(page, lambda: threading.current_thread() is threading.main_thread(), hear)
    kit.in_background(page, jobs.refuse, hear, hear)

    qtbot.waitUntil(lambda: set(heard) == {(False, True), ("No. Try another.", True)})


def test_light_work_does_not_report_to_an_owner_that_has_gone(page):
    owner, gate, heard = QLabel(page), threading.Event(), []
    kit.in_background(owner, gate.wait, heard.append)

    delete(owner)
    gate.set()
    finish_errands(60)
    QApplication.processEvents()

    assert heard == []


def test_a_job_stops_when_its_runner_has_gone(page, qtbot):
    worker, runner = lanes.idle_worker("models"), kit.JobRunner(page)
    runner.start(jobs.forever)

    delete(runner)

    qtbot.waitUntil(lambda: worker.idle or not worker.alive)
