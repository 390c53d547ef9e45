import subprocess
import sys
from statistics import mode

import numpy as np
import pytest

from captioner.domain.sound import SAMPLE_RATE
from tests.support.pulse import sound_server
from tests.support.speech import write_wav

PLAY = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from captioner.gui import kit

application, player = QApplication([]), kit.ClipPlayer()
player.failed.connect(print)
player.playing_changed.connect(lambda playing: playing or application.quit())
player.play(Path(sys.argv[1]), 2000, 3000)
if player.playing:
    application.exec()
"""
TONES = (500, 500, 1000, *[2000] * 30)  # a second each


@pytest.fixture(scope="module")
def server():
    with sound_server() as running:
        yield running


def play(server, path):
    command = [sys.executable, "-c", PLAY, path]
    return subprocess.run(command, env=server.env, capture_output=True, text=True, check=True, timeout=60).stdout


def test_the_loudspeakers_play_the_part_that_was_asked_for(server, tmp_path):
    second = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    path = write_wav(tmp_path / "tones #1.wav", *(0.5 * np.sin(2 * np.pi * pitch * second) for pitch in TONES))
    record = ["parec", "-d", "speakers.monitor", "--channels=1", f"--rate={SAMPLE_RATE}", "--latency-msec=20"]

    with (tmp_path / "heard").open("wb") as file, subprocess.Popen(record, env=server.env, stdout=file) as recorder:
        try:
            assert play(server, path) == ""
        finally:
            recorder.terminate()

    heard = np.fromfile(tmp_path / "heard", "<i2")
    frames = heard[: len(heard) // 320 * 320].reshape(-1, 320)
    pitches = [int(np.abs(np.fft.rfft(frame)).argmax()) * 50 for frame in frames if frame.std() > 3000]
    assert mode(pitches[:5]) == 1000
    assert pitches.count(2000) < 15 * 50  # a busy machine may stop late, but does not play to the end


def test_a_missing_recording_is_reported(server, tmp_path):
    assert "cannot be played" in play(server, tmp_path / "gone.wav")
