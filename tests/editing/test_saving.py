import errno
import queue
import subprocess
import sys

import pytest

from captioner.domain.cues import Cue, Run, Style
from captioner.domain.errors import UsageError
from captioner.editing import saving
from captioner.editing.editor import Editor
from captioner.editing.saving import Autosave
from captioner.storage import history
from captioner.subtitles.reading import read_subtitles
from captioner.subtitles.writing import write_subtitles
from tests.support.editor import cue, editor_of, make_video, transcript_of

SRT = "1\n00:00:01,000 --> 00:00:03,000\nHelo\n"
KILLED = """
import os, signal, sys, time
from captioner.editing.editor import Editor
from captioner.editing.saving import Autosave
editor = Editor.open(sys.argv[1])
Autosave(editor, editor.saver, lambda failure: os.kill(os.getpid(), signal.SIGKILL))
while True:
    editor.set_text(0, f"Hello {time.monotonic()}", typing=True)
    time.sleep(0.01)
"""


def test_edits_come_back_after_a_kill_in_mid_typing_and_the_file_is_untouched(tmp_path):
    (path := tmp_path / "talk.srt").write_text(SRT)

    assert subprocess.run([sys.executable, "-c", KILLED, path], timeout=120).returncode == -9

    assert Editor.open(path).cues[0].text.startswith("Hello ")
    assert Editor.open(path, resume=False).cues[0].text == "Helo"
    assert path.read_text() == SRT


def test_a_subtitle_file_that_changed_since_is_opened_as_it_is_now(tmp_path):
    (path := tmp_path / "talk.srt").write_text(SRT)
    Editor.open(path).save()
    path.write_text(SRT.replace("Helo", "Newer"))

    assert Editor.open(path).cues[0].text == "Newer"


def test_autosave_reports_a_full_disk_and_saves_once_there_is_room(monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    editor, told = editor_of(), queue.Queue()
    autosave = Autosave(editor, editor.saver, told.put)
    with monkeypatch.context() as patch:
        patch.setattr(saving, "save_document", full)
        editor.set_text(0, "Kept")
        assert "disk is full" in told.get(timeout=120)
    while told.get(timeout=120):
        pass
    autosave.stop()

    assert Editor.open(editor.saver.path).cues[0].text == "Kept"


def test_two_windows_on_one_document_both_keep_their_edits():
    path = history.record(transcript_of("Helo."))
    first, second = Editor.open(path), Editor.open(path)
    first.set_text(0, "First.")
    second.set_text(0, "Second.")

    assert [Editor.open(saved).cues[0].text for saved in (first.save(), second.save())] == ["First.", "Second."]


def test_subtitles_find_their_video_and_a_video_its_subtitles(tmp_path):
    video = make_video(tmp_path / "talk.mp4", 1)
    for name in ("talk.srt", "talk.de.srt"):
        (tmp_path / name).write_text(SRT)

    document = Editor.open(tmp_path / "talk.de.srt").document

    assert (document.media, document.frame_rate) == (video, 25)
    assert Editor.open(video).cues[0].text == "Helo"


@pytest.mark.parametrize("suffix", ["srt", "vtt", "ass", "ttml"])
@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("original", ["[Ana] Good\nmorning.", "[Bo] Hi <b> & {you}"]),
        ("translation", ["[Ana] శుభోదయం.", "[Bo] Hi <b> & {you}"]),
        ("both", ["[Ana] Good\nmorning.\nశుభోదయం.", "[Bo] Hi <b> & {you}"]),
    ],
)
def test_an_export_holds_exactly_what_the_editor_shows(tmp_path, suffix, show, expected):
    cues = cue("Good\nmorning.", 1000, speaker="Ana", translation="శుభోదయం."), cue("Hi <b> & {you}", 2100, speaker="Bo")
    editor = editor_of(*cues, translated_to="te", show=show, labels=True)

    editor.export(path := tmp_path / f"talk.{suffix}")

    read = read_subtitles(path).cues
    assert (
        [one.text.replace("\u2060", "") for one in read] == expected == [editor.display.seen(at).text for at in (0, 1)]
    )
    assert [(one.start_ms, one.end_ms) for one in read] == [(1000, 2200), (2100, 4100)]


@pytest.mark.parametrize("suffix", ["txt", "tsv", "json", "captioner"])
def test_corrections_reach_the_formats_that_are_not_subtitles(tmp_path, suffix):
    editor = editor_of()
    editor.replace_text("moon", "noon")

    editor.export(path := tmp_path / f"talk.{suffix}")

    assert "at noon." in path.read_text() and "moon" not in path.read_text()


def test_an_export_cannot_replace_the_recording(tmp_path):
    (media := tmp_path / "talk.srt").write_text("sound")

    with pytest.raises(UsageError, match="also an input"):
        editor_of(media=media).export(media)


def test_the_opened_file_and_every_export_lead_back_to_the_edits(tmp_path):
    (path := tmp_path / "talk.srt").write_text(SRT)
    editor = Editor.open(path)
    editor.export(tmp_path / "talk.vtt")
    editor.export(tmp_path / "talk.ass")
    editor.set_text(0, "Hello")
    editor.save()

    assert {Editor.open(path.with_suffix(end)).cues[0].text for end in (".srt", ".vtt", ".ass")} == {"Hello"}


def test_subtitles_that_were_written_from_a_transcript_open_with_its_word_times(tmp_path):
    write_subtitles(path := tmp_path / "talk.srt", transcript := transcript_of("Good morning."))
    history.record(transcript, outputs=[path])

    assert Editor.open(path).cues[0].words == transcript.words


def test_damaged_earlier_work_does_not_stand_in_the_way_of_the_file(tmp_path, events):
    (path := tmp_path / "talk.srt").write_text(SRT)
    stored = Editor.open(path).save()
    stored.write_bytes(damaged := stored.read_bytes()[:-9])

    assert Editor.open(path).save() != stored
    assert "earlier work" in events[0].text and stored.read_bytes() == damaged


@pytest.mark.parametrize(
    ("plain", "italic", "translation", "expected"),
    [
        ("We saw ", "Hamlet", "Wir sahen Hamlet", ""),
        ("", "We saw Hamlet", "Wir sahen\nHamlet", "Wir sahen\nHamlet"),
        ("-Who?\n", "-Me.", "-Wer?\n-Ich.", "-Ich."),
    ],
)
def test_a_translation_takes_only_the_styling_of_whole_cues_and_lines(plain, italic, translation, expected):
    styled = Cue(0, 3000, plain + italic, runs=(Run(plain), Run(italic, Style(italic=True))), translation=translation)

    seen = editor_of(styled).display.seen(0)

    assert "".join(run.text for run in seen.styled() if run.style.italic) == expected
