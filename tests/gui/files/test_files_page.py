import shutil
import threading
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from captioner.domain.events import Progress, emit
from captioner.gui import kit
from captioner.gui.files import page as page_module
from captioner.gui.files.page import FilesPage
from captioner.jobs.arrivals import Arrivals
from tests.support.files import Scripted, ffmpeg, plain_words, repeated_talk
from tests.support.speech import silence, write_wav
from tests.support.window import access_faults


@pytest.fixture
def scripted(add_plugin):
    add_plugin(recogniser := Scripted())
    return recogniser


@pytest.fixture
def page(scripted, threaded, window):
    page = window.go("files")
    page.choices.set_values(model="scripted")
    return page


def add(qtbot, page, *paths):
    before = len(page.queue.items)
    page.open_files(paths)
    qtbot.waitUntil(lambda: len(page.queue.items) > before)


def run(qtbot, page, button=None, **waiting):
    with qtbot.waitSignal(page.queue.drained, **waiting):
        qtbot.mouseClick(button or page.start_button, Qt.MouseButton.LeftButton)


def test_a_recording_becomes_subtitles_with_a_real_model_and_opens_in_the_editor(qtbot, window, clip):
    page = window.go("files")
    page.choices.set_values(model="parakeet", language="en")
    add(qtbot, page, clip.path)

    run(qtbot, page, timeout=400_000)

    assert "keep your ticket" in " ".join(plain_words(clip.path.with_suffix(".srt").read_text()))
    assert "keep your ticket" in page.preview.text.toPlainText()
    assert page.banner.text == "Saved talk.srt."
    assert "(Netflix)." in page.preview.state.text()
    assert access_faults(page) == []
    qtbot.mouseClick(page.preview.edit_button, Qt.MouseButton.LeftButton)
    assert window.page("editor").isVisible()


def test_the_sample_starts_with_one_click(qtbot, page):
    assert access_faults(page) == []

    run(qtbot, page, page.empty.buttons[1])

    assert "Mind the gap." in Path(page.queue.items[0].outputs[0]).read_text()


def test_text_shows_before_the_end_and_a_cancelled_job_carries_on_after_a_restart(qtbot, page, scripted, tmp_path):
    def hold_the_third():
        while scripted.clips == 2:
            emit(Progress("Held"))
            threading.Event().wait(0.01)

    scripted.before = hold_the_third
    add(qtbot, page, repeated_talk(tmp_path / "long.wav", 4))
    page.start_button.click()
    qtbot.waitUntil(lambda: page.preview.text.toPlainText().count("Mind the gap.") == 2)
    with qtbot.waitSignal(page.runner.cancelled):
        page.findChild(kit.JobBar).cancel_button.click()
    assert not (tmp_path / "long.srt").exists()
    scripted.before = lambda: None

    qtbot.addWidget(restarted := FilesPage())
    assert restarted.banner.text == "One recording is left from last time."
    run(qtbot, restarted, restarted.banner.action_button)

    assert scripted.clips == 4
    assert (tmp_path / "long.srt").read_text().count("Mind the gap.") == 4


def test_the_queue_takes_a_folder_and_goes_on_past_a_failure(qtbot, page, clip, tmp_path):
    (tmp_path / "<b>broken.mp4").write_bytes(b"\0" * 100)
    (tmp_path / "talk.srt").write_text("mine")
    page.outputs.formats["vtt"].setChecked(True)
    add(qtbot, page, tmp_path)

    run(qtbot, page)

    assert [item.state for item in page.queue.items] == ["failed", "done"]
    assert [Path(name).name for name in page.queue.items[1].outputs] == ["talk (2).srt", "talk (2).vtt"]
    assert (tmp_path / "talk.srt").read_text() == "mine"
    assert page.banner.text.startswith("1 of 2 failed")
    page.listing.clear_button.click()
    assert "<b>broken.mp4 is not audio or video" in page.preview.state.text()
    page.listing.remove_button.click()
    assert page.empty.isVisible()


def test_several_formats_can_be_ticked_in_one_go(qtbot, page):
    menu = page.outputs.formats_box.menu
    page.outputs.formats_box.showPopup()

    for name in ("vtt", "ttml"):
        qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(page.outputs.formats[name]).center())

    assert menu.isVisible()
    assert page.outputs.values()["formats"] == ["srt", "vtt", "ttml"]
    menu.close()


def test_a_track_and_an_output_folder_can_be_chosen(qtbot, page, clip, tmp_path, monkeypatch):
    hush = write_wav(tmp_path / "hush.wav", silence(3))
    add(qtbot, page, ffmpeg("-i", clip.path, "-i", hush, "-map", 0, "-map", 1, "-c:a", "flac", tmp_path / "two.mka"))
    qtbot.waitUntil(page.preview.track.isVisible)
    monkeypatch.setattr(kit, "choose_folder", lambda *_: tmp_path / "out.d")
    for box, steps in ((page.preview.track, 2), (page.outputs.place, 1)):
        for _ in range(steps):
            qtbot.keyClick(box, Qt.Key.Key_Down)

    run(qtbot, page)

    assert (tmp_path / "out.d" / "two.srt").read_text().strip() == ""
    assert "No speech was found" in page.preview.state.text()


def test_a_watched_folder_feeds_the_queue(qtbot, page, clip, tmp_path, monkeypatch):
    (inbox := tmp_path / "inbox").mkdir()
    monkeypatch.setattr(page_module, "Arrivals", partial(Arrivals, settle_s=0))
    monkeypatch.setattr(kit, "choose_folder", lambda *_: inbox)
    page.watch_button.click()

    with qtbot.waitSignal(page.queue.drained):
        shutil.copy(clip.path, inbox)

    assert "Mind the gap." in (inbox / "talk.srt").read_text()
    page.watch_button.click()
    assert page.watched is None
