"""Awkward recordings through the whole pipeline, with real models."""

import json
import subprocess
import sys
import tracemalloc

import numpy as np
import psutil
import pytest

import captioner
from captioner.domain.events import Notice
from captioner.domain.sound import SAMPLE_RATE
from tests.support.files import BLANK_VIDEO, Scripted, ffmpeg, music, onset_s, plain_words
from tests.support.speech import silence, speak, write_wav

ENGLISH = {"model": "parakeet", "language": "en"}
SENTENCE = "Please keep your ticket until the end of the journey."


def test_a_late_opposite_phase_second_track_gives_the_clean_words_and_times(clip, tmp_path, events):
    inputs = (*BLANK_VIDEO, "-i", write_wav(tmp_path / "hush.wav", silence(9)), "-itsoffset", 3, "-i", clip.path)
    tracks = ("-map", 0, "-map", 1, "-map", 2, "-filter:a:1", "pan=stereo|c0=c0|c1=-1*c0", "-c:a", "flac")
    clean = captioner.transcribe(clip.path, **ENGLISH)

    awkward = captioner.transcribe(ffmpeg(*inputs, *tracks, "-t", 10, tmp_path / "సినిమా.mkv"), **ENGLISH)

    assert plain_words(awkward.text) == plain_words(clean.text) == plain_words(clip.text)
    starts = [word.start_ms + 3000 for word in clean.words]
    assert [word.start_ms for word in awkward.words] == pytest.approx(starts, abs=170)
    assert awkward.frame_rate == 25
    assert Notice("సినిమా.mkv has no speech in track 1, so track 2 is used.") in events


def test_a_video_gets_cues_that_pass_the_check_and_start_with_their_speech(cli, tmp_path):
    lines = (SENTENCE, "The train leaves at noon.", "Thank you for travelling with us today.")
    parts = [part for line in lines for part in (speak(line), silence(1.2))]
    starts = np.cumsum([0, *map(len, parts)])[:-1:2] / SAMPLE_RATE + list(map(onset_s, parts[::2]))
    video = ffmpeg(*BLANK_VIDEO, "-i", write_wav(tmp_path / "sound.wav", *parts), "-shortest", tmp_path / "talk.mp4")

    cli("transcribe", video, "--model", "parakeet", "--language", "en")

    cues = captioner.read_subtitles(tmp_path / "talk.srt").cues
    assert [plain_words(cue.text)[:2] for cue in cues] == [plain_words(line)[:2] for line in lines]
    assert [cue.start_ms / 1000 for cue in cues] == pytest.approx(starts, abs=0.25)
    assert (
        cli("check", tmp_path / "talk.srt").out
        == "No violations in 3 cues (Netflix, English, 25 fps, unit: cluster).\n"
    )


def test_speech_after_minutes_of_music_is_heard_up_to_the_last_sample(tmp_path):
    speech = speak(SENTENCE)
    speech = speech[: np.flatnonzero(np.abs(speech) > 0.01)[-1]]

    transcript = captioner.transcribe(write_wav(tmp_path / "a.wav", music(90), silence(60), speech))

    assert (transcript.language, plain_words(transcript.text)) == ("en", plain_words(SENTENCE))
    assert transcript.words[0].start_ms / 1000 == pytest.approx(150 + onset_s(speech), abs=0.25)
    assert transcript.words[-1].end_ms <= transcript.duration_ms


def test_each_part_stays_in_its_own_language(tmp_path):
    english = speak("The train leaves at noon from the second platform. " + SENTENCE)
    german = speak("Guten Morgen, meine Damen und Herren. Wir fahren heute mit dem Zug nach Berlin und zurück.", "de")

    transcript = captioner.transcribe(write_wav(tmp_path / "a.wav", english, silence(1), german, silence(1), english))

    words = {
        code: plain_words(" ".join(s.text for s in transcript.segments if s.language == code)) for code in ("en", "de")
    }
    assert words["en"].count("ticket") == words["en"].count("train") == 2
    assert {"und", "heute", "mit"} <= set(words["de"])
    assert transcript.language == "en"


@pytest.mark.parametrize("model", ["parakeet", "whisper-tiny"])
def test_noise_and_music_give_no_cues(cli, tmp_path, model):
    hiss = np.random.default_rng(0).normal(0, 0.1, 8 * SAMPLE_RATE)
    hum = 0.3 * np.sin(2 * np.pi * 50 * np.arange(4 * SAMPLE_RATE) / SAMPLE_RATE)

    result = cli("transcribe", write_wav(tmp_path / "a.wav", hiss, music(15), hum), "--model", model)

    assert (result.status, (tmp_path / "a.srt").read_text().strip()) == (0, "")
    assert "No speech was found" in result.err


_KILLED_WHILE_WORKING = """
import sys, threading
from captioner.cli.main import run
from captioner.domain.events import Recognised
from captioner.cli.terminal import Terminal

def hang(self, event):
    if isinstance(event, Recognised):
        print("recognised", "torch" in sys.modules, flush=True)
        threading.Event().wait()

Terminal.__call__ = hang
run(sys.argv[1:])
"""


def test_after_a_kill_the_same_command_carries_on_and_voices_keep_their_names(cli, tmp_path):
    turns = [part for voice in ("john", "linda") * 4 for part in (speak(SENTENCE, voice), silence(1))]
    path = write_wav(tmp_path / "a.wav", *turns, *turns[:4])
    arguments = ["transcribe", path, "--model", "parakeet", "--language", "en", "--speakers", "--format", "json"]
    captioner.transcribe(write_wav(tmp_path / "a0.wav", silence(1)), **ENGLISH)  # preparing a model may need torch
    with subprocess.Popen([sys.executable, "-c", _KILLED_WHILE_WORKING, *arguments], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().split() == [b"recognised", b"False"]
            assert psutil.Process(process.pid).children() == []
        finally:
            process.kill()
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.wav", "a0.wav"]

    result = cli(*arguments)

    segments = json.loads((tmp_path / "a.json").read_text())["segments"]
    assert "Carrying on with a.wav" in result.err
    assert plain_words(" ".join(segment["text"] for segment in segments)) == 10 * plain_words(SENTENCE)
    assert [segment["speaker"] for segment in segments] == ["Speaker 1", "Speaker 2"] * 5


@pytest.mark.parametrize("minutes", [10, pytest.param(600, marks=pytest.mark.slow)])
@pytest.mark.timeout(1800)
def test_a_long_recording_runs_in_flat_memory_without_drift(add_plugin, tmp_path, minutes):
    add_plugin(Scripted())
    speech = speak(SENTENCE)
    minute = write_wav(tmp_path / "minute.wav", speech, silence(60)[len(speech) :])
    arguments = ("-ar", 22050, "-compression_level", 0, tmp_path / "long.mka")
    path = ffmpeg("-stream_loop", minutes - 1, "-i", minute, "-c:a", "flac", *arguments)
    captioner.transcribe(minute, model="scripted")

    tracemalloc.start()
    try:
        transcript = captioner.transcribe(path, model="scripted")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    starts = [segment.start_ms / 1000 for segment in transcript.segments]
    assert starts == pytest.approx([60 * minute + onset_s(speech) for minute in range(minutes)], abs=0.15)
    assert peak < 15e6  # ten minutes of sound take 38 MB
