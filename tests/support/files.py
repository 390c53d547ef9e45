"""Media made with FFmpeg, and a scripted recogniser, for the tests of file jobs."""

import re
import subprocess

import numpy as np

from captioner.domain.sound import SAMPLE_RATE
from captioner.extension import Recogniser, RecogniserSpec, Recognition, hookimpl
from tests.support.speech import silence, speak, write_wav

BLANK_VIDEO = ("-f", "lavfi", "-i", "color=size=32x32:rate=25")


def ffmpeg(*arguments):
    """Returns the last argument, the output."""
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)
    return arguments[-1]


def plain_words(text):
    return re.findall(r"[\w']+", text.lower())


def onset_s(audio, level=0.05):
    return np.argmax(np.abs(audio) > level) / SAMPLE_RATE


def music(seconds):
    """Plucked chords that change twice a second."""
    time = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    roots = 220 * 2 ** (np.random.default_rng(0).choice([0, 2, 4, 5, 7, 9], int(2 * seconds)) / 12)
    chords = [sum(np.sin(2 * np.pi * root * step * time) for step in (0.5, 1, 1.26, 1.5, 2)) for root in roots]
    return np.concatenate([0.06 * chord * np.exp(-3 * time) for chord in chords]).astype(np.float32)


def repeated_talk(path, times):
    """One sentence after another, each a stretch of its own for the scripted recogniser."""
    return write_wav(path, *[speak("Please keep your ticket until the end of the journey."), silence(2)] * times)


class Scripted(Recogniser):
    """A plugin for `add_plugin`, chosen as the model 'scripted'. It calls `before` ahead of each clip."""

    languages = ("en",)

    def __init__(self, text="Mind the gap."):
        self.text, self.clips, self.before = text, 0, lambda: None

    def window_ms(self, language):
        return 5_000

    def recognise(self, clips, request):
        for _ in clips:
            self.before()
            self.clips += 1
        return [Recognition(text=self.text) for _ in clips]

    @hookimpl
    def captioner_recognisers(self):
        yield RecogniserSpec(name="scripted", load=lambda setup: self)
