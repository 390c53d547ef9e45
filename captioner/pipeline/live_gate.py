"""Lets speech through, with a margin: webrtcvad wakes the neural detector, and that one decides."""

import numpy as np
import webrtcvad

from captioner.audio.speech import FRAME_MS, FRAME_SAMPLES, SPEECH, SpeechDetector
from captioner.domain.sound import SAMPLE_RATE, Audio
from captioner.pipeline.stretches import Stretch

_PRE_ROLL_FRAMES = 12
_CONFIRM_FRAMES = 3  # so many frames of speech in a row open the gate
_HANG_OVER_FRAMES = 20
_STILL_SPEECH = 0.35
_AWAKE_FRAMES = 30
_WEBRTC_SAMPLES = 480
_LEVEL, _MAX_GAIN = 0.1, 30


class Gate:
    """One for each unbroken run of sound."""

    def __init__(self, start_ms: int = 0) -> None:
        self.open = False
        self._webrtc = webrtcvad.Vad(2)
        self._detector: SpeechDetector | None = None
        self._start_ms = start_ms
        self._held = np.zeros(0, np.float32)  # not yet judged by the detector
        self._screened = 0  # frames of it that webrtcvad has seen
        self._pre_roll = Stretch.empty()
        self._idle_frames = _AWAKE_FRAMES
        self._run = 0  # frames in a row that disagree with `open`
        self._peak = 0.0

    def feed(self, audio: Audio) -> Stretch:
        """The frames that pass, which may be none."""
        self._held = np.concatenate([self._held, audio], dtype=np.float32)
        count = len(self._held) // FRAME_SAMPLES
        frames = self._held[: count * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
        voiced = [self._is_voiced(frame) for frame in frames[self._screened :]]
        self._idle_frames = 0 if any(voiced) else self._idle_frames + len(voiced)
        if not self.open and self._idle_frames >= _AWAKE_FRAMES:
            self._detector, self._pre_roll = None, Stretch.empty()
            self._take(max(count - _PRE_ROLL_FRAMES, 0))
            self._screened = min(count, _PRE_ROLL_FRAMES)
            return Stretch.empty()
        self._detector, self._screened = self._detector or SpeechDetector(), 0
        start_ms, audio = self._start_ms, self._take(count)
        return self._passed(Stretch.of(audio, self._detector.feed(audio), start_ms))

    def _take(self, frames: int) -> Audio:
        audio, self._held = np.split(self._held, [frames * FRAME_SAMPLES])
        self._start_ms += frames * FRAME_MS
        return audio

    def _is_voiced(self, frame: Audio) -> bool:
        self._peak = max(float(np.abs(frame).max()), self._peak * 0.97)
        gain = _LEVEL / min(max(self._peak, _LEVEL / _MAX_GAIN), _LEVEL)
        samples = (np.clip(frame[:_WEBRTC_SAMPLES] * gain, -1, 1) * 32767).astype("<i2")
        return bool(self._webrtc.is_speech(samples.tobytes(), SAMPLE_RATE))

    def _passed(self, new: Stretch) -> Stretch:
        sound = self._pre_roll + new
        keep = np.zeros(len(sound), bool)
        for at in range(len(self._pre_roll), len(sound)):
            keep[at] = self.open
            disagrees = sound.speech[at] < _STILL_SPEECH if self.open else sound.speech[at] >= SPEECH
            self._run = self._run + 1 if disagrees else 0
            if self._run >= (_HANG_OVER_FRAMES if self.open else _CONFIRM_FRAMES):
                self.open, self._run = not self.open, 0
                keep[max(at + 1 - _PRE_ROLL_FRAMES, 0) : at + 1] |= self.open
        passed_to = int(np.flatnonzero(keep)[-1]) + 1 if keep.any() else 0
        self._pre_roll = sound[max(passed_to, len(sound) - _PRE_ROLL_FRAMES) :]
        return sound[keep]
