"""How likely each 32 ms of sound is to be speech, by Silero's detector."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from captioner.domain.sound import SAMPLES_PER_MS, Audio
from captioner.models.openvino_runtime import compile_graph

FRAME_SAMPLES = 512
FRAME_MS = FRAME_SAMPLES // SAMPLES_PER_MS
SPEECH = 0.5  # probabilities from here up count as speech

_CONTEXT = 64
_STEP_FRAMES = 64
_LEVEL_FRAMES = 62  # quiet sound is raised by its peak over these last frames
_LEVEL, _MAX_GAIN = 0.1, 30
_FORGET_FRAMES = 120  # long music or noise leaves the network's memory deaf to speech


@cache
def _network() -> Any:
    # The package is not imported: that would load torch and limit it to one thread.
    package = find_spec("silero_vad")
    assert package and package.origin
    path = Path(package.origin).parent / "data" / "silero_vad_16k_sequence.onnx"
    return compile_graph(path, threads=1)


class SpeechDetector:
    """One for each stream."""

    def __init__(self) -> None:
        self._request = _network().create_infer_request()
        self._held = np.zeros(_CONTEXT, np.float32)
        self._peaks = np.zeros(_LEVEL_FRAMES - 1, np.float32)
        self._forget()

    def feed(self, audio: Audio) -> NDArray[np.float32]:
        """A probability for each frame that `audio` completes. What is left over waits for the next call."""
        audio = np.concatenate([self._held, audio], dtype=np.float32)
        count = (len(audio) - _CONTEXT) // FRAME_SAMPLES
        self._held = audio[count * FRAME_SAMPLES :]
        if not count:
            return np.zeros(0, np.float32)
        frames = self._levelled(sliding_window_view(audio, _CONTEXT + FRAME_SAMPLES)[::FRAME_SAMPLES])
        return np.concatenate([self._run(frames[at : at + _STEP_FRAMES]) for at in range(0, count, _STEP_FRAMES)])

    def _forget(self) -> None:
        self._memory = [np.zeros((1, 1, 128), np.float32)] * 2
        self._idle_frames = 0

    def _levelled(self, frames: Audio) -> Audio:
        peaks = np.concatenate([self._peaks, np.abs(frames).max(axis=1)])
        self._peaks = peaks[len(frames) :]
        recent = sliding_window_view(peaks, _LEVEL_FRAMES).max(axis=1)
        gain = _LEVEL / np.clip(recent, _LEVEL / _MAX_GAIN, _LEVEL)
        return np.asarray(frames * gain[:, None], np.float32)

    def _run(self, frames: Audio) -> NDArray[np.float32]:
        probabilities, *self._memory = self._request.infer([frames, *self._memory]).to_tuple()
        self._idle_frames = self._idle_frames + len(frames) if probabilities.max() < 0.2 else 0
        if self._idle_frames >= _FORGET_FRAMES:
            self._forget()
        return np.asarray(probabilities, np.float32)
