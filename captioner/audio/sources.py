"""Where live sound comes from. A source is a generator that ends soon after its controls say stop."""

import os
import queue
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from captioner.audio.media import probe, read_audio, speech_track
from captioner.domain.live import Controls, Gap, Trouble
from captioner.domain.sound import SAMPLE_RATE, SAMPLES_PER_MS, Audio

POLL_S = 0.05
_FILE_BLOCK = SAMPLE_RATE // 50
_DRY_S = 1.5  # a pipe that has sent nothing for this long has finished its sentence


@dataclass(frozen=True, slots=True)
class Block:
    """Sound that begins `start` samples into the session. An empty block says that the sound has broken off."""

    start: int
    audio: Audio

    @property
    def end(self) -> int:
        return self.start + len(self.audio)

    @classmethod
    def break_at(cls, position: int) -> "Block":
        return cls(position, np.zeros(0, np.float32))


Item = Block | Gap | Trouble


class Source(Protocol):
    can_wait: bool  # nothing is lost if it is read late

    @property
    def name(self) -> str: ...

    def open(self) -> None: ...

    def close(self) -> None: ...

    def items(self, controls: Controls, started: float) -> Iterator[Item]:
        """`started` is the session's start by `time.monotonic`."""


class FileSource:
    """A file, played at speaking pace. A pause holds it."""

    can_wait = True

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        self._track = speech_track(probe(path)).number

    def open(self) -> None:
        pass

    def close(self) -> None:
        pass

    def items(self, controls: Controls, started: float) -> Iterator[Item]:
        position = 0
        for audio in read_audio(self._path, self._track):
            for offset in range(0, len(audio), _FILE_BLOCK):
                if controls.paused:
                    yield Block.break_at(position)
                    while controls.paused and not controls.stopped:
                        time.sleep(POLL_S)
                    started = time.monotonic() - position / SAMPLE_RATE
                if controls.stopped:
                    return
                block = Block(position, audio[offset : offset + _FILE_BLOCK])
                position = block.end
                time.sleep(max(0, started + position / SAMPLE_RATE - time.monotonic()))
                yield block


class PipeSource:
    """16 kHz mono signed 16-bit little-endian samples, at any pace. What comes during a pause is left out."""

    name = "standard input"
    can_wait = True

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._chunks: queue.Queue[bytes] = queue.Queue(64)

    def open(self) -> None:
        threading.Thread(target=self._read, name="pipe", daemon=True).start()

    def close(self) -> None:
        pass

    def items(self, controls: Controls, started: float) -> Iterator[Item]:
        position, heard_to, odd, dry_since = 0, 0, b"", None
        for _ in self._turns(controls):
            try:
                chunk = self._chunks.get(timeout=POLL_S)
            except queue.Empty:
                dry_since = dry_since or time.monotonic()
                if time.monotonic() - dry_since > _DRY_S:
                    yield Block.break_at(heard_to)
                continue
            if not chunk:
                break
            dry_since = None
            data = odd + chunk
            odd = data[len(data) // 2 * 2 :]
            block = Block(position, np.frombuffer(data, "<i2", len(data) // 2).astype(np.float32) / np.float32(32768))
            position = block.end
            if controls.paused:
                yield Block.break_at(heard_to)
            elif len(block.audio):
                if heard_to < block.start:
                    yield Gap(heard_to // SAMPLES_PER_MS, block.start // SAMPLES_PER_MS, "paused")
                heard_to = position
                yield block
        if heard_to < position:
            yield Gap(heard_to // SAMPLES_PER_MS, position // SAMPLES_PER_MS, "paused")

    def _turns(self, controls: Controls) -> Iterator[None]:
        """Until stopped, and then once for each chunk that had come by then."""
        while not controls.stopped:
            yield None
        yield from [None] * self._chunks.qsize()

    def _read(self) -> None:
        try:
            while chunk := os.read(self._descriptor, SAMPLE_RATE):
                self._chunks.put(chunk)
        finally:
            self._chunks.put(b"")
