import io
import json
import os
import sys

import pytest

from captioner.cli.live_views import TerminalView
from captioner.domain.live import Controls, Enriched, Final, Gap, Level, Listening, Partial, Utterance
from captioner.domain.transcript import Segment, spread_words
from captioner.storage import history
from captioner.storage.documents import load_document
from tests.conftest import SPOKEN
from tests.support.live import SENTENCES, Running, Script
from tests.support.speech import pcm, silence, speak


@pytest.fixture
def piped(monkeypatch, tmp_path):
    def pipe(data):
        (tmp_path / "sound.raw").write_bytes(data)
        monkeypatch.setattr(sys, "stdin", (tmp_path / "sound.raw").open())

    yield pipe
    sys.stdin.close()


@pytest.fixture
def script(add_plugin, piped):
    add_plugin(script := Script())
    piped(pcm(script.audio) + b"\0")
    return script


def test_the_pipe_prints_listening_and_then_timed_finals(cli, script):
    done = cli("live", "--input", "-", "--jsonl", "--model", "script")

    first, *events = map(json.loads, done.out.splitlines())
    finals = [event for event in events if event["type"] == "final"]
    assert (done.status, first) == (0, {"type": "listening"})
    assert {event["type"] for event in events} <= {"partial", "final"}
    assert " ".join(event["text"] for event in finals) == script.text
    assert finals[-1].keys() == {"type", "text", "start", "end"}
    assert finals[-1]["end"] == pytest.approx(script.words[-1].end_ms / 1000, abs=0.1)


def test_without_a_terminal_each_utterance_is_a_line_with_timings_if_asked(cli, script):
    lines = cli("live", "--input", "-", "--model", "script", "--timings").out.splitlines()

    assert [line.partition(" (")[0] for line in lines] == list(SENTENCES)
    assert all(line.endswith("s of inference)") for line in lines)


def test_an_empty_pipe_ends_cleanly(cli, script, piped):
    piped(b"")
    assert cli("live", "--input", "-", "--jsonl", "--model", "script")[:2] == (0, '{"type": "listening"}\n')
    assert history.entries() == []


def test_after_a_kill_the_next_start_offers_every_final_word(cli, script):
    with Running("--input", "-") as live:
        live.wait_until(lambda: live.of_type("listening"))
        live.process.stdin.write(pcm(speak(SPOKEN)) + pcm(silence(1)))
        live.process.stdin.flush()
        live.wait_until(lambda: "journey" in live.text())

    done = cli("live", "--input", "-", "--model", "script", "--no-keep")

    (entry,) = history.entries()
    assert f"interrupted live session was recovered. It is {entry.name}" in done.err
    assert load_document(entry.path).transcript.text.lower() == live.text()


@pytest.mark.slow
def test_english_speech_is_shown_at_once_and_followed_by_german(cli, piped, tmp_path):
    piped(pcm(speak(SPOKEN)))
    choices = ("--language", "en", "--translate-to", "de", "--translator", "t5-small")

    done = cli("live", "--input", "-", "--jsonl", *choices, "-o", tmp_path / "out.srt")

    events = [json.loads(line) for line in done.out.splitlines()]
    first = next(at for at, event in enumerate(events) if "translation" in event)
    assert "Zug" in events[first]["translation"]
    assert "train" in " ".join(event["text"] for event in events[:first] if event["type"] == "final")
    assert "Zug" in (tmp_path / "out.srt").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("choices", [(), ("--model", "whisper-base"), ("--model", "facebook/wav2vec2-base-960h")])
def test_every_family_captions_live_without_being_told_the_language(cli, piped, choices):
    piped(pcm(speak(SPOKEN)))
    assert "until the end of the journey" in cli("live", "--input", "-", *choices).out.lower()


def test_the_terminal_view_prints_each_line_once_it_is_complete_and_obeys_no_markup(monkeypatch):
    monkeypatch.setattr(sys, "stdout", screen := io.StringIO())
    monkeypatch.setattr(os, "environ", {"COLUMNS": "80"})
    view, segment = TerminalView(False, Controls(), False), Segment.of(spread_words(["[b]Hi\x1b[2J"], 61_000, 62_000))
    translated = Segment(61_000, 62_000, segment.text, speaker="Ann", translation="Hallo")

    for event in (Listening(("Headset",)), Level(-20), Partial("Hi"), Final(segment), Utterance(0, 0, 0, pending=True)):
        view(event)
    assert "Hi" not in screen.getvalue()
    view(Enriched(61_000, (translated,)))
    view(Gap(62_000, 64_500))
    view.close()

    assert [" ".join(line.split()) for line in screen.getvalue().splitlines() if line.strip()] == [
        "Listening to Headset.",
        "1:01 Ann: [b]Hi\ufffd[2J",
        "→ Hallo",
        "1:02 [2.5 s not captioned: no sound from the device]",
    ]
