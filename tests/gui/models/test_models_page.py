import pytest
from PySide6.QtCore import Qt

from captioner.gui import kit
from tests.support import worker_jobs as jobs
from tests.support.fake_hub import FILES, WEIGHTS, fake_hub
from tests.support.window import open_dialog, press


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with fake_hub(monkeypatch, tmp_path / "hub") as server:
        yield server


@pytest.fixture
def page(hub, asking, window, qtbot, monkeypatch):
    monkeypatch.setattr(kit, "confirm", lambda *arguments: True)
    page = window.go("models")
    qtbot.waitUntil(lambda: bool(page.rows))
    return page


def test_a_download_can_be_cancelled_resumed_and_removed(page, hub, qtbot, tmp_path):
    row = page.row("whisper-tiny")
    assert "MB" in row.facts.text() and "Licence: MIT" in row.facts.text()
    hub.flowing.clear()

    press(row, "Download whisper-tiny")
    qtbot.waitUntil(lambda: any(path.stat().st_size > 1e6 for path in tmp_path.rglob("*.incomplete")))
    qtbot.waitUntil(lambda: row.progress.task.text().startswith("Downloading"))
    press(row, "Cancel")
    qtbot.waitUntil(lambda: row.download_button.text() == "Resume" and not row.runner.busy)
    hub.flowing.set()
    press(row, "Resume whisper-tiny")
    qtbot.waitUntil(lambda: row.state.text() == "Downloaded" and not row.runner.busy)

    assert hub.weights_asked_from[-1] > 0
    assert next(tmp_path.rglob("model.safetensors")).read_bytes() == WEIGHTS

    press(row, "Remove whisper-tiny")
    qtbot.waitUntil(row.download_button.isVisible)
    assert not list(tmp_path.rglob("model.safetensors"))


def test_the_keyboard_stays_with_the_model_that_it_is_downloading(page, window, hub, qtbot):
    row = page.row("whisper-tiny")
    qtbot.waitUntil(row.download_button.isVisible)
    row.download_button.setFocus()

    qtbot.keyClick(row.download_button, Qt.Key.Key_Return)
    assert window.focusWidget() is row.progress.cancel_button

    qtbot.waitUntil(lambda: row.entry.ready and not row.runner.busy)
    assert window.focusWidget() is row.remove_button


def test_a_non_commercial_model_asks_first_and_the_list_can_be_searched(page, hub, qtbot):
    page.search.setText("TELUGU by-nc")
    assert page.row("nllb").isVisible() and not page.row("parakeet").isVisible()

    press(page, "Download nllb")
    dialog = open_dialog(qtbot, page)
    assert "non-commercial use only" in dialog.accessibleDescription()
    with qtbot.waitSignal(page.row("nllb").runner.cancelled):
        press(dialog, "Not now")

    assert not hub.weights_asked_from


def test_the_small_model_stands_in_only_until_the_default_is_there(page, qtbot):
    qtbot.addWidget(form := kit.ChoicesForm())

    press(page, "Quick start")
    qtbot.waitUntil(lambda: not page.row("whisper-base").visibleRegion().isEmpty())
    qtbot.waitUntil(lambda: page.row("whisper-base").entry.ready)
    assert (form.values()["model"], form.model.currentText()) == ("whisper-base", "Automatic (whisper-base for now)")
    form.set_values(language="te")
    assert form.values()["model"] is None
    form.set_values(language=None)

    press(page, "Download parakeet")
    qtbot.waitUntil(lambda: page.row("parakeet").entry.ready)
    assert (form.values()["model"], form.model.currentText()) == (None, "Automatic")
    assert not page.quick_start.isVisible()


def test_a_job_that_needs_the_default_offers_the_small_model_instead(page, qtbot, tmp_path):
    runner = page.job_runner()
    runner.start(jobs.fetch_model, model=None)

    dialog = open_dialog(qtbot, page)
    assert "whisper-base (295 MB, licence MIT)" in dialog.accessibleDescription()
    with qtbot.waitSignal(runner.finished) as finished:
        press(dialog, "Start with whisper-base")

    assert finished.args == ["whisper-base"]
    assert ["whisper-base" in str(path) for path in tmp_path.rglob("model.safetensors")] == [True]


def test_the_first_question_says_what_the_model_is_for_and_what_will_follow(page, qtbot):
    page.job_runner().start(jobs.fetch_model, default="whisper-base", model=None)

    advice = open_dialog(qtbot, page).accessibleDescription()

    assert "which language is spoken" in advice and "parakeet (2.5 GB)" in advice


def test_a_folder_of_ones_own_is_listed_and_never_deleted(page, window, qtbot, tmp_path):
    (folder := tmp_path / "my tuned").mkdir()
    window.open_files([folder])
    qtbot.waitUntil(lambda: "holds no config.json" in page.banner.text)
    for name, content in FILES.items():
        (folder / name).write_bytes(content)

    window.open_files([folder])
    qtbot.waitUntil(lambda: ("recogniser", str(folder)) in page.rows)
    qtbot.waitUntil(page.row("my tuned").isVisible)
    press(page, "Remove my tuned")
    qtbot.waitUntil(lambda: ("recogniser", str(folder)) not in page.rows)

    assert (folder / "model.safetensors").read_bytes() == WEIGHTS
