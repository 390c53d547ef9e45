"""The kept sound of a live session: a WAV file with a channel for each source, playable even after a kill."""

import os
import struct
import threading
import wave
from pathlib import Path

import numpy as np

from captioner.domain.sound import SAMPLE_RATE, Audio

_HEADER = struct.Struct("<4sI8sIHHIIHH4sI")
_LARGEST = 2**32 - 1 - _HEADER.size


class Recording:
    """Sources write where they are, from their own threads, so the `wave` module will not do."""

    def __init__(self, path: Path, channels: int) -> None:
        self._file = open(path, "w+b", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
        self._channels = channels
        self._size = 0
        self._lock = threading.Lock()
        self._write_header()

    def write(self, channel: int, start: int, audio: Audio) -> None:
        offset = 2 * self._channels * start
        frames = np.zeros((len(audio), self._channels), "<i2")
        with self._lock:
            if self._file.closed:
                return
            self._file.seek(_HEADER.size + offset)
            self._file.readinto(frames.data)
            frames[:, channel] = np.clip(audio, -1, 1) * 32767
            self._file.seek(_HEADER.size + offset)
            self._file.write(frames.data)
            self._size = max(self._size, offset + frames.nbytes)
            self._write_header()

    def close(self) -> None:
        with self._lock:
            self._file.close()

    def _write_header(self) -> None:
        size, width = min(self._size, _LARGEST), 2 * self._channels
        layout = (16, 1, self._channels, SAMPLE_RATE, SAMPLE_RATE * width, width, 16)
        self._file.seek(0)
        self._file.write(_HEADER.pack(b"RIFF", size + _HEADER.size - 8, b"WAVEfmt ", *layout, b"data", size))


def split_channels(path: Path, folder: Path) -> list[Path]:
    """A mono file for each channel of a recording; the recording itself if it has just one."""
    with wave.open(str(path)) as whole:
        count = whole.getnchannels()
        parts = [folder / f"{channel}.wav" for channel in range(count)] if count > 1 else []
        for channel, part in enumerate(parts):
            whole.rewind()
            with wave.open(str(part), "wb") as mono:
                mono.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
                while frames := whole.readframes(60 * SAMPLE_RATE):
                    mono.writeframes(np.frombuffer(frames, "<i2")[channel::count].tobytes())
    return parts or [path]
