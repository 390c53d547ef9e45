import json

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from captioner.gui import kit
from tests.support.scores import garbled, scored, sentences
from tests.support.speech import silence, speak, write_wav
from tests.support.window import access_faults

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(window, qtbot):
    page = window.go("compare")
    qtbot.waitUntil(lambda: bool(page.setup.metrics.boxes))
    return page


def rows(view):
    return [[cell.text for cell in row] for row in view.grid.rows]


def click_and_wait(qtbot, button, runner):
    with qtbot.waitSignal(runner.finished, timeout=400_000):
        runner.failed.connect(pytest.fail)
        qtbot.mouseClick(button, LEFT)


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def test_two_real_models_are_compared_on_a_manifest_and_the_report_is_exported(page, qtbot, tmp_path, monkeypatch):
    said = {"john": "Please keep your ticket until the end of the journey.", "linda": "The museum is closed on Monday."}
    for voice, text in said.items():
        write_wav(tmp_path / f"{voice}.wav", silence(0.3), speak(text, voice), silence(0.3))
    lines = [f"{voice}.wav\ten\t{text}\t{voice}" for voice, text in said.items()]
    (tmp_path / "manifest.tsv").write_text("\n".join(["audio\tlanguage\ttranscript\tspeaker", *lines]))
    page.open_files([tmp_path / "manifest.tsv"])
    for model in ("whisper-tiny", "facebook/wav2vec2-base-960h"):
        page.setup.models.model.set_value(model)
        qtbot.mouseClick(page.setup.models.add, LEFT)

    click_and_wait(qtbot, page.setup.start, page.runner)

    board = rows(page.results.leaderboard.table)
    assert {row[0] for row in board} == {"whisper-tiny", "facebook/wav2vec2-base-960h"}
    assert all(float(row[1]) < 20 and row[-2].endswith("×") and row[-1].endswith(" MB") for row in board)
    monkeypatch.setattr(kit, "choose_save", lambda *arguments: tmp_path / "report")
    with qtbot.waitSignal(page.exporter.finished):
        page.export.menu().actions()[0].trigger()
    report = (tmp_path / "report.html").read_text()
    assert all(text in report for text in ("whisper-tiny", "WER by speaker", "ticket", board[0][1]))


def test_pasted_text_is_scored_and_its_errors_are_marked_as_plain_text(threaded, page, qtbot):
    qtbot.mouseClick(page.empty.buttons[1], LEFT)
    page.setup.pasted.reference.setPlainText("so <b>the</b> cat sat down")
    page.setup.pasted.outputs[0].setPlainText("<b>the</b> hat sat down again")
    kit.select(page.setup.normaliser, "none")

    click_and_wait(qtbot, page.setup.start, page.scorer)

    assert rows(page.results.leaderboard.table)[0][:2] == ["Output 1", "60.00"]
    page.results.tabs.setCurrentWidget(page.results.segments)
    assert "[− so] <b>the</b> [cat → hat] sat down [+ again]" in page.results.segments.alignment.text.toPlainText()


def test_dropped_files_are_sorted_into_references_and_outputs(threaded, page, qtbot, tmp_path):
    for name, text in (("mine.txt", "a b x\nd\n"), ("ref.txt", "a b\nc d\n")):
        (tmp_path / name).write_text(text)
    page.open_files([tmp_path / "mine.txt", tmp_path / "ref.txt"])

    click_and_wait(qtbot, page.setup.start, page.scorer)

    assert rows(page.results.leaderboard.table)[0][:2] == ["mine", "50.00"]


def test_a_file_dragged_onto_a_list_is_never_moved(threaded, page, tmp_path):
    (path := tmp_path / "mine.txt").write_text("a")
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(path)])
    either = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    drop = QDropEvent(QPointF(), either, data, LEFT, Qt.KeyboardModifier.ShiftModifier)

    page.setup.files.outputs.dropEvent(drop)

    assert (page.setup.files.outputs.paths, drop.dropAction()) == ([path], Qt.DropAction.CopyAction)


def test_the_sample_fills_every_view(threaded, page, qtbot, monkeypatch):
    click_and_wait(qtbot, page.empty.buttons[3], page.scorer)
    results, played = page.results, []
    assert "Sample C is 21.82 WER points worse than Sample A" in results.leaderboard.findings.toPlainText()
    choose(results.baseline, "Sample C")
    assert "Sample A is 21.82 WER points better than Sample C" in results.leaderboard.findings.toPlainText()

    results.tabs.setCurrentWidget(results.groups)
    assert rows(results.groups.table)[1] == ["Speaker 2", "4", "2.56", "7.69", "28.21"]

    results.tabs.setCurrentWidget(results.segments)
    monkeypatch.setattr(
        results.segments.alignment.player, "play", lambda path, *span: played.append((path.name, *span))
    )
    table = results.segments.table
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(2, 0)).center())
    assert played == [("sample.opus", 1900, 5600)]

    results.tabs.setCurrentWidget(results.confusions)
    choose(results.confusions.system, "Sample B")
    assert rows(results.confusions.table)[0] == ["2", "Substituted", "their", "there"]
    results.confusions.table.activated.emit(results.confusions.table.grid.index(0, 0))
    assert results.segments.count.text() == "2 of 12"

    with qtbot.waitSignal(results.correlations.runner.finished):
        results.tabs.setCurrentWidget(results.correlations)
    assert rows(results.correlations.table)[0][::4] == ["WER", "36"]
    assert access_faults(page) == []


def test_a_table_is_correlated_and_exported_without_a_comparison(threaded, page, qtbot, tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("system,bleu,rating,ter\na,1,1,4\nb,2,3,3\nc,3,2,2\nd,4,4,1\n")
    monkeypatch.setattr(kit, "choose_file", lambda *arguments: tmp_path / "t.csv")
    view = page.results.correlations

    click_and_wait(qtbot, page.correlate, view.runner)

    assert rows(view.table)[0] == ["bleu", "0.800", "0.800", "0.667", "4"]
    with qtbot.waitSignal(view.runner.finished):
        choose(view.against, "ter")
    with qtbot.waitSignal(page.exporter.finished):
        page.export_to(tmp_path / "r.json")
    assert json.loads((tmp_path / "r.json").read_text())["metrics"]["bleu"]["pearson"] == pytest.approx(-1)


def test_segments_sort_by_the_worst_score_of_any_system_or_of_one(threaded, page):
    page.show_report(scored(["a b", "c d", "e f"], ["a b", "c x", "e f"], ["a b", "c d", "x x"], metrics="wer,chrf++"))
    segments = page.results.segments
    page.results.tabs.setCurrentWidget(segments)

    assert list(segments.model.order) == [2, 1, 0]
    choose(page.results.measure, "chrF++")
    assert list(segments.model.order) == [2, 1, 0]
    choose(segments.sorting, "Worst for a first")
    assert list(segments.model.order) == [1, 0, 2]


def test_a_very_long_segment_is_shown_in_parts(threaded, page, qtbot):
    lines = sentences(200)
    page.show_report(scored(" ".join(lines), " ".join(garbled(lines, 0.1)), metrics="wer"))
    page.results.tabs.setCurrentWidget(page.results.segments)
    view = page.results.segments.alignment

    qtbot.waitUntil(view.forward.isVisible)
    qtbot.mouseClick(view.forward, LEFT)

    assert "part 2 of " in view.title.text()


def test_another_page_starts_a_comparison_in_one_call(threaded, page, monkeypatch, tmp_path):
    started = []
    monkeypatch.setattr(page.runner, "start", lambda job, *arguments, **keywords: started.append((arguments, keywords)))

    page.setup.models.scheduler.setText("tls://cluster:8786")

    page.compare_systems(tmp_path, ["whisper-tiny", str(tmp_path / "tuned")], "te", "en", "test")

    arguments, keywords = started[0]
    assert arguments == (tmp_path, ["whisper-tiny", str(tmp_path / "tuned")])
    assert [keywords[key] for key in ("language", "translate_to", "split")] == ["te", "en", "test"]
    assert keywords["scheduler"] == "tls://cluster:8786"
    assert keywords["metrics"] == ["bleu", "chrf++", "ter"]


def test_a_missing_input_is_explained(threaded, page):
    page.start()

    assert "needs a reference and an output" in page.banner.text
