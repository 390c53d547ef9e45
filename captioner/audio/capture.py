"""An open device, recorded at its own rate and handed on as 16 kHz mono."""

import os
import queue
import sys
import threading
from contextlib import suppress
from typing import Any

import numpy as np
import soxr

from captioner.audio.devices import Device, portaudio, portaudio_users, soundcard
from captioner.domain.errors import CaptionerError
from captioner.domain.live import MICROPHONE
from captioner.domain.sound import SAMPLE_RATE, Audio

_BLOCKS_PER_S = 50
_SERVER_RATE = 48_000  # the server converts from the device's own
_SERVER_BLOCK = _SERVER_RATE // _BLOCKS_PER_S
_OPEN_S = 5


class Capture:
    """Opens on creation. The device lives on a thread of its own, since calls into a dead one can hang."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.overflowed = False
        self._blocks: queue.SimpleQueue[Audio] = queue.SimpleQueue()
        self._opened: queue.SimpleQueue[int | Exception] = queue.SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._record, name="capture", daemon=True)
        self._thread.start()
        try:
            rate = self._opened.get(timeout=_OPEN_S)
        except queue.Empty:
            rate = TimeoutError("it does not answer")
        if isinstance(rate, Exception):
            self.close()
            raise CaptionerError(
                f"Cannot open {device.name}: {rate}. Close other programs that use it, and allow Captioner to record."
            )
        self._resampler = soxr.ResampleStream(rate, SAMPLE_RATE, 1, dtype="float32", quality="MQ")

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def read(self, timeout_s: float) -> Audio:
        """All that has arrived, which may be nothing."""
        blocks = []
        with suppress(queue.Empty):
            blocks.append(self._blocks.get(timeout=timeout_s))
            while True:
                blocks.append(self._blocks.get_nowait())
        if not blocks:
            return np.zeros(0, np.float32)
        mono = np.nan_to_num(np.concatenate(blocks).mean(axis=1, dtype=np.float32))
        return np.asarray(self._resampler.resample_chunk(mono), np.float32).clip(-1, 1)

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2)
        portaudio_users.discard(self)

    def _record(self) -> None:
        try:
            module = portaudio(self) if self.device.kind == MICROPHONE else None
            name = "pulse" if self.device.server_id else self.device.name
            found = [entry for entry in module.query_devices() if entry["name"] == name] if module else []
            if found or not self.device.server_id:
                self._record_microphone(module, next(entry for entry in found if entry["max_input_channels"]))
            elif sys.platform == "linux":
                self._record_from_pulse()
            else:
                self._record_loopback()
        except Exception as error:
            self._opened.put(error)

    def _record_microphone(self, module: Any, entry: dict[str, Any]) -> None:
        def take(block: Audio, frames: int, time: object, status: Any) -> None:
            self._blocks.put(block.copy())
            self.overflowed |= status.input_overflow

        rate = round(entry["default_samplerate"])
        before = os.environ.get("PULSE_SOURCE", "")
        os.environ["PULSE_SOURCE"] = self.device.server_id or before  # which source ALSA's "pulse" device opens
        try:
            stream = module.InputStream(
                device=entry["index"],
                samplerate=rate,
                channels=min(entry["max_input_channels"], 2),
                blocksize=rate // _BLOCKS_PER_S,
                latency=0.1,
                callback=take,
                finished_callback=self._closing.set,
            )
            stream.start()
        finally:
            os.environ.update(PULSE_SOURCE=before) if before else os.environ.pop("PULSE_SOURCE")
        self._opened.put(rate)
        self._closing.wait()
        stream.close()

    def _record_from_pulse(self) -> None:
        from pasimple import PA_SAMPLE_FLOAT32LE, PA_STREAM_RECORD, PaSimple

        size, layout = 4 * _SERVER_BLOCK, (PA_STREAM_RECORD, PA_SAMPLE_FLOAT32LE, 1, _SERVER_RATE)
        with PaSimple(*layout, "Captioner", device_name=self.device.server_id, fragsize=size) as stream:
            self._opened.put(_SERVER_RATE)
            while not self._closing.is_set():
                self._blocks.put(np.frombuffer(stream.read(size), "<f4")[:, None])

    def _record_loopback(self) -> None:
        speaker = soundcard().get_microphone(self.device.server_id, include_loopback=True)
        with speaker.recorder(_SERVER_RATE, blocksize=_SERVER_BLOCK) as recorder:
            self._opened.put(_SERVER_RATE)
            while not self._closing.is_set():
                self._blocks.put(recorder.record(_SERVER_BLOCK))
