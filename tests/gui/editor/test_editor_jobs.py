import errno
import shutil
from dataclasses import replace

import pytest

import captioner
from captioner.domain.cues import Cue
from captioner.editing import saving
from captioner.editing.matching import sound_key
from captioner.gui import kit
from captioner.jobs import translate
from captioner.storage import history
from captioner.subtitles.checks import check_cues
from captioner.subtitles.reading import read_subtitles
from tests.support.editor import editor_of, ffmpeg, keys, open_in, texts, three_cues, transcript_of
from tests.support.window import open_dialog, press

MODEL_MS = 300_000


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    """Accepts the name that a dialog suggests, in the test's folder."""
    monkeypatch.setattr(kit, "choose_save", lambda parent, title, suggested, kinds: tmp_path / suggested.name)
    return tmp_path


def spoken(*texts):
    return [sound_key(word) for text in texts for word in text.split()]


def test_a_real_transcript_is_corrected_recognised_again_and_exported(threaded, window, qtbot, clip, save_as):
    page = open_in(window, qtbot, history.record(captioner.transcribe(clip.path, language="en"), clip.path))
    page.find_bar.present("noon")
    keys(page, "Return")
    page.form.text.setFocus()
    qtbot.keyClicks(page.form.text, "midday")
    assert "midday" in texts(page)[0]

    page.space.select(last := len(texts(page)) - 1)
    heard = texts(page)[last]
    page.space.editor.set_text(last, "Wrong words.")
    keys(page, "Ctrl+R")
    dialog = open_dialog(qtbot, page)
    dialog.findChild(kit.ChoicesForm).set_values(model="whisper-base", language="en")
    press(dialog, "Recognise")
    qtbot.waitUntil(lambda: bool(page.banner.text) and not page.tasks.runner.busy, timeout=MODEL_MS)
    assert spoken(*texts(page)[last:]) == spoken(heard), page.banner.text

    page.run("SRT…")
    qtbot.waitUntil(lambda: "Exported" in page.banner.text)
    exported = read_subtitles(save_as / "talk.srt").cues
    assert spoken(*(one.text for one in exported)) == spoken(clip.text.replace("noon", "midday"))
    assert [(one.start_ms, one.end_ms) for one in exported] == [(one.start_ms, one.end_ms) for one in page.space.cues]


def test_a_recording_without_subtitles_is_recognised_whole(threaded, window, qtbot, clip):
    page = open_in(window, qtbot, clip.path)

    keys(page, "Ctrl+R")
    dialog = open_dialog(qtbot, page)
    dialog.findChild(kit.ChoicesForm).set_values(model="parakeet", language="en")
    with qtbot.waitSignal(page.tasks.runner.finished, timeout=MODEL_MS):
        press(dialog, "Recognise")

    assert spoken(*texts(page)) == spoken(clip.text)


def test_a_script_is_timed_and_opened(threaded, window, qtbot, clip, tmp_path):
    (script := tmp_path / "script.txt").write_text(clip.text.upper())
    page = window.go("editor")

    page.open_files([clip.path, script])
    dialog = open_dialog(qtbot, page)
    dialog.findChild(kit.ChoicesForm).set_values(model="parakeet", language="en")
    with qtbot.waitSignal(page.space.opened, timeout=MODEL_MS):
        press(dialog, "Time it")

    assert " ".join(texts(page)).split() == clip.text.upper().split()


def test_a_subtitle_file_is_checked_fixed_and_converted_by_a_worker(window, qtbot, save_as):
    (path := save_as / "film.srt").write_text(
        "1\n00:00:01,000 --> 00:00:05,500\nThis line is a little too long for the profile\n\n"
        "2\n00:00:05,000 --> 00:00:05,200\nOh\n"
    )
    page = open_in(window, qtbot, path)
    qtbot.waitUntil(lambda: page.review.faults.text() == "3 problems")

    page.run("Fix all that can be fixed")
    qtbot.waitUntil(lambda: page.review.faults.text() == "No problems")
    page.run("WebVTT…")

    qtbot.waitUntil(lambda: "Exported" in page.banner.text)
    assert check_cues(read_subtitles(save_as / "film.vtt")) == []


def test_reflowing_to_another_profile_cuts_shorter_lines(threaded, window, qtbot):
    page = open_in(window, qtbot, editor_of(Cue(0, 5000, "This line fits only the usual profile.")).save())

    page.run("Rules and re-flow…")
    dialog = open_dialog(qtbot, page)
    kit.select(dialog.findChild(type(page.transport.speed)), "dcmp")
    press(dialog, "Re-flow")
    press(dialog, "Apply")

    qtbot.waitUntil(lambda: page.space.editor.undo_label == "Re-flow")
    assert max(len(line) for one in page.space.cues for line in one.lines) <= 32


def test_translating_again_fills_the_gaps_in_one_step_and_spares_corrections(page, qtbot, monkeypatch):
    def shout(subtitles, **choices):
        return replace(subtitles, cues=tuple(replace(one, translation=one.text.upper()) for one in subtitles.cues))

    monkeypatch.setattr(translate, "translate_subtitles", shout)
    for corrections in (["Mine.", ""], []):
        page.run("Translate…")
        dialog = open_dialog(qtbot, page)
        dialog.findChild(kit.ChoicesForm).set_values(translate_to="de")
        with qtbot.waitSignal(page.tasks.runner.finished):
            press(dialog, "Translate")
        for row, text in enumerate(corrections):
            page.space.editor.set_translation(row, text)

    assert [one.translation for one in page.space.cues][:2] == ["Mine.", "PLEASE KEEP YOUR TICKET."]
    for _ in range(4):
        page.run("Undo")
    assert page.space.cues == three_cues()


def test_exporting_again_replaces_neither_another_language_nor_another_programs_changes(
    page, qtbot, monkeypatch, tmp_path
):
    def export_again():
        page.banner.clear()
        keys(page, "Ctrl+S")
        qtbot.waitUntil(lambda: "Exported" in page.banner.text)

    asked, editor = [], page.space.editor
    monkeypatch.setattr(kit, "choose_save", lambda *given: asked.append(given[2].name) or tmp_path / asked[-1])
    export_again()
    editor.replace_text("moon", "noon")
    export_again()
    assert asked == ["talk.srt"]

    editor.add_translations([replace(one, translation="Hallo") for one in editor.cues], "de")
    export_again()
    assert asked[1:] == ["talk.de.srt"] and "noon" in (tmp_path / "talk.srt").read_text()

    (tmp_path / "talk.de.srt").write_text("Changed elsewhere")
    export_again()
    assert asked[2:] == ["talk.de.srt"]


def test_the_last_document_is_offered_and_opens_where_it_was_edited(threaded, window, qtbot):
    editor = editor_of(title="Interview")
    editor.set_text(2, "Mind the step.")
    editor.save()
    history.record(transcript_of("Never edited."))

    page = window.go("editor")
    qtbot.waitUntil(lambda: page.banner.text == "You last edited Interview.")
    with qtbot.waitSignal(page.space.opened):
        press(page.banner, "Carry on")

    assert page.form.text.text == "Mind the step."


def test_the_edits_go_into_a_copy_of_the_video(page, qtbot, save_as):
    page.space.editor.replace_text("moon", "noon")

    with qtbot.waitSignal(page.tasks.runner.finished):
        page.run("Video with a subtitle track…")

    assert b"leaves at noon" in ffmpeg("-i", save_as / "talk.subtitled.mp4", "-f", "srt", "-")


def test_moved_media_is_located_again_and_remembered(threaded, window, qtbot, video, tmp_path, monkeypatch):
    path = editor_of(media=tmp_path / "gone.mp4").save()
    moved = tmp_path / shutil.copy(video, tmp_path / "moved.mp4")
    monkeypatch.setattr(kit, "choose_file", lambda *arguments: moved)
    page = open_in(window, qtbot, path)

    press(page.banner, "Locate it")
    window.go("history")

    assert page.space.playback.media == history.entries()[0].details.media == moved


def test_a_damaged_document_is_refused_and_the_open_one_stays(page, qtbot, tmp_path):
    (path := tmp_path / "bad.captioner").write_text("{")

    page.open_files([path])

    qtbot.waitUntil(lambda: "is damaged" in page.banner.text)
    assert page.space.cues == three_cues() and path.read_text() == "{"


def test_edits_that_cannot_be_saved_are_announced_and_hold_up_quitting(page, qtbot, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(saving, "save_document", full)
        page.space.editor.set_text(0, "Kept")
        qtbot.waitUntil(lambda: "disk is full" in page.banner.text)
        assert "could not be saved" in page.unfinished()

    qtbot.waitUntil(lambda: page.keeper.state == "Saved")
    assert page.unfinished() is None and not page.banner.text
