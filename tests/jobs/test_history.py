import json
import os
from dataclasses import replace

from captioner.editing.editor import Editor
from captioner.jobs.history import history
from captioner.storage.history import entries, forget_older, record
from tests.support.editor import cue, editor_of, transcript_of


def found(search):
    return [(each.entry.details.title, [one.start_ms for one in each.passages]) for each in history(search)]


def test_search_finds_text_translations_speakers_and_titles_whatever_their_case():
    record(transcript_of("Nothing here.", "The Straße isn’t closed."), title="Roads")
    editor_of(cue("Good morning.", 500, speaker="Lakshmi", translation="శుభోదయం"), title="Greeting").save()

    assert found("STRASSE isn't") == [("Roads", [7000])]
    assert found("శుభోదయం") == found("lakshmi") == [("Greeting", [500])]
    assert found("roads") == [("Roads", [])]
    assert found("start_ms") == found("%") == []


def test_search_finds_a_phrase_across_lines_and_cues():
    editor_of(cue("We met at\nthe old", 0), cue("town hall.", 3000), cue("今天天\n气很好", 6000), title="Talk").save()

    assert found("at the  old town") == [("Talk", [0])]
    assert found("天气") == [("Talk", [6000])]


def test_deleting_leaves_no_trace_but_spares_the_users_recording(cli, home, tmp_path):
    (own := tmp_path / "own.wav").write_bytes(b"own")
    (kept := tmp_path / "kept.wav").write_bytes(b"confidential sound")
    paths = [
        record(transcript_of("Confidential plans."), own),
        record(transcript_of("Confidential."), kept, keep_media=True),
    ]
    (paths[0].parent / ".draft.part.captioner").write_text("Confidential draft left by a kill")
    record(transcript_of("Another."), name="other")

    assert cli("history", "delete", *(path.parent.name for path in paths)).status == 0

    assert not [path for path in home.rglob("*") if path.is_file() and b"confidential" in path.read_bytes().lower()]
    assert [entry.name for entry in entries()] == ["other"]
    assert own.exists() and not kept.exists()


def test_a_wrong_name_deletes_nothing(cli):
    record(transcript_of("Hello."), name="real")

    assert [cli("history", "delete", "real", name).status for name in ("missing", "..", "")] == [1, 2, 2]
    assert cli("history", "delete").status == 2
    assert len(entries()) == 1


def test_recording_a_session_twice_keeps_its_corrections():
    editor = Editor.open(record(transcript_of("Helo."), kind="live", name="session"))
    editor.set_text(0, "Hello.")
    editor.save()

    assert Editor.open(record(transcript_of("Helo."), kind="live", name="session")).cues[0].text == "Hello."


def test_retention_forgets_only_old_live_sessions():
    for name, kind in (("old", "live"), ("file", "file")):
        os.utime(record(transcript_of("Hello."), kind=kind, name=name), (0, 0))
    record(transcript_of("Hello."), kind="live", name="new")

    assert forget_older(30) == 1
    assert [entry.name for entry in entries()] == ["new", "file"]


def test_a_damaged_entry_is_listed_with_its_problem_and_can_be_deleted(cli):
    record(transcript_of("Hello."), name="bad").write_text("nonsense")

    assert "is damaged" in cli("history").out
    assert cli("history", "delete", "--all").status == 0
    assert entries() == []


def test_the_command_searches_and_exports(cli, tmp_path):
    record(replace(transcript_of("One.", "Mind the gap."), duration_ms=9000), title="Tube\x1b[2J", name="tube")

    [listed] = json.loads(cli("history", "search", "the", "gap", "--json").out)
    cli("history", "export", "tube", "-o", tmp_path / "tube.srt")

    assert listed["passages"] == [{"start": 7.0, "text": "Mind the gap."}]
    assert "\x1b" not in cli("history").out
    assert "00:00:07,000" in (tmp_path / "tube.srt").read_text()
