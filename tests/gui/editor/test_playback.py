import subprocess
import sys

import numpy as np

from captioner.domain.sound import SAMPLE_RATE
from tests.support.pulse import sound_server
from tests.support.speech import write_wav

# Qt finds its sound server once, so the player gets a process of its own.
PLAY = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from captioner.gui.editor.playback import Playback
application = QApplication([])
playback = Playback(application)
playback.load(Path(sys.argv[1]))
playback.play(3000, 4000)
playback.state_changed.connect(lambda: playback.playing or QTimer.singleShot(300, application.quit))
application.exec()
playback.load(None)
"""
RECORD = ["parec", "-d", "speakers.monitor", "--format=float32le", "--rate=16000", "--channels=1", "--latency-msec=20"]


def test_a_passage_is_heard_from_its_own_start(tmp_path):
    second = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    media = write_wav(
        tmp_path / "scale.wav", *(0.5 * np.sin(2 * np.pi * 200 * min(n + 1, 4) * second) for n in range(8))
    )

    with sound_server() as server, (tmp_path / "heard").open("wb") as file:
        recorder = subprocess.Popen(RECORD, env=server.env, stdout=file)
        try:
            subprocess.run([sys.executable, "-c", PLAY, media], env=server.env, check=True, timeout=120)
        finally:
            recorder.terminate()
            recorder.wait()

    heard = np.fromfile(tmp_path / "heard", np.float32)
    heard = heard[np.flatnonzero(np.abs(heard) > 0.05)[0] :]
    assert [round(np.abs(np.fft.rfft(part, SAMPLE_RATE)).argmax(), -2) for part in (heard[:800], heard)] == [800, 800]
