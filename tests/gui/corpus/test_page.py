import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from captioner.corpus.clips import BY_MODEL
from captioner.corpus.manifest import read_manifest
from captioner.corpus.stats import state_of
from captioner.gui import kit
from tests.support.corpus import spoken_corpus, tiny_wav2vec2
from tests.support.window import access_faults, press


@pytest.fixture
def played(monkeypatch):
    names = []
    monkeypatch.setattr(kit.ClipPlayer, "play", lambda player, path: names.append(path.stem))
    return names


@pytest.fixture
def page(threaded, window, qtbot, played):
    qtbot.waitUntil(window.isActiveWindow)
    return window.go("corpus")


def opened(page, qtbot, manifest):
    with qtbot.waitSignal(page.clips.opened):
        page.open_files([manifest])
    return manifest


def keys(page, *presses):
    for each in presses:
        send = QTest.keyClicks if isinstance(each, str) else QTest.keyClick
        send(page.window().focusWidget(), *(each if isinstance(each, tuple) else [each]))


def states(manifest):
    return [(state_of(clip), clip.rating) for clip in read_manifest(manifest).clips]


def test_clips_are_reviewed_from_the_keyboard_and_saved_at_once(page, qtbot, tmp_path, played):
    manifest = opened(page, qtbot, spoken_corpus(tmp_path, verified=False, labels=BY_MODEL))

    keys(page, Qt.Key.Key_Space, "5", "2", Qt.Key.Key_Return)
    assert states(manifest)[:2] == [("verified", 5), ("needs correction", 2)]
    keys(page, " 4 sehr", Qt.Key.Key_Return, "x")

    assert states(manifest) == [("verified", 5), ("verified", 2), ("rejected", None), ("draft", None)]
    assert read_manifest(manifest).clips[1].translation == "Wir moegen Regen 4 sehr"
    assert played == ["c0", "c1", "c2", "c3"]
    assert page.verifying.count.text() == "1 to review · 2 verified · 1 rejected"

    keys(page, (Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier))
    assert (page.verifying.clip.id, states(manifest)[2]) == ("c2", ("draft", None))
    keys(page, "e", "!", (Qt.Key.Key_4, Qt.KeyboardModifier.AltModifier))
    assert (states(manifest)[2], read_manifest(manifest).clips[2].translation) == (("verified", 4), "Katzen schlafen!")


def test_typing_is_kept_when_the_window_closes(page, qtbot, tmp_path):
    manifest = opened(page, qtbot, spoken_corpus(tmp_path, verified=False))

    keys(page, "e", " <b>bitte")
    page.shut_down()

    assert "Tuer auf <b>bitte" in manifest.read_text()


def test_a_new_name_can_go_to_all_the_speakers_clips_and_be_undone(page, qtbot, tmp_path):
    manifest = spoken_corpus(tmp_path)
    manifest.write_text(manifest.read_text().replace("\ts2", "\ts0").replace("\ts3", "\ts0"))
    opened(page, qtbot, manifest)
    page.verifying.form.speaker.setText("Ravi")
    page.verifying.save_edits()

    press(page, "Rename in 2 more clips")

    assert [clip.speaker for clip in read_manifest(manifest).clips] == ["Ravi", "s1", "Ravi", "Ravi"]
    page.verifying.undo()
    assert [clip.speaker for clip in read_manifest(manifest).clips] == ["Ravi", "s1", "s0", "s0"]


def test_rating_keys_rest_on_other_tabs(page, qtbot, tmp_path):
    manifest = opened(page, qtbot, spoken_corpus(tmp_path, verified=False))
    page.tabs.setCurrentWidget(page.overview)
    page.tabs.setFocus()

    keys(page, "5x")

    assert set(states(manifest)) == {("draft", None)}


def test_the_list_can_be_searched(page, qtbot, tmp_path):
    opened(page, qtbot, spoken_corpus(tmp_path))

    page.verifying.search.setText("KATZEN")

    qtbot.waitUntil(lambda: page.clips.rowCount() == 1)
    assert page.verifying.clip.id == "c2"


def test_a_bad_manifest_is_reported_by_row(page, qtbot, tmp_path):
    (path := tmp_path / "m.tsv").write_text("id\taudio\na\ta.wav\na\tb.wav\n")

    page.open_files([path])

    qtbot.waitUntil(lambda: "row 3: the id 'a' is already used" in page.banner.text)


def test_the_overview_counts_and_splits(page, qtbot, tmp_path):
    opened(page, qtbot, spoken_corpus(tmp_path, 6, rating=4))
    page.tabs.setCurrentWidget(page.overview)

    with qtbot.waitSignal(page.clips.opened):
        press(page, "Split")

    assert [page.overview.figures[name].text() for name in ("Mean rating", "Speakers")] == ["4.0", "6"]
    assert [page.overview.groups.item(row, 1).text() for row in range(3)] == ["4", "1", "1"]
    assert access_faults(page) == []


def test_the_sample_builds_a_corpus_to_verify(page, qtbot):
    page.building.choices.set_values(model="whisper-tiny", language="en")

    press(page, "Try a sample")

    qtbot.waitUntil(lambda: page.verifying.clip is not None or page.banner.kind == "error")
    assert page.verifying.isVisible(), page.banner.text
    assert page.verifying.form.state.text() == "Model-labelled"
    assert len(page.verifying.form.transcript.toPlainText().split()) > 2


def test_fine_tuning_draws_curves_and_one_click_compares(page, qtbot, tmp_path, monkeypatch):
    pytest.importorskip("peft")
    base = tiny_wav2vec2(tmp_path / "base")
    opened(page, qtbot, spoken_corpus(tmp_path / "talks"))
    page.tabs.setCurrentWidget(tuning := page.tuning)
    tuning.model.set_value(str(base))
    tuning.epochs.setValue(4)
    asked = []
    monkeypatch.setattr(page.page("compare"), "compare_systems", lambda *given, **_: asked.append(given))

    with qtbot.waitSignal(tuning.runner.finished):
        press(tuning, "Fine-tune")
    press(tuning, "Compare with its base")

    folder = tmp_path / "talks" / "models" / "base-talks"
    assert (len(tuning.loss.points), len(tuning.score.points)) == (4, 5)
    assert asked == [(folder / "held-out.tsv", [str(base), str(folder)])]
    assert page.page("compare").isVisible()
