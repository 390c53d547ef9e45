"""A device as a live source that outlasts being unplugged."""

import threading
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Literal

from captioner.audio.capture import Capture
from captioner.audio.devices import find_device, served_devices
from captioner.audio.sources import POLL_S, Block, Item
from captioner.domain.errors import CaptionerError
from captioner.domain.live import MICROPHONE, SYSTEM, Controls, Gap, Trouble
from captioner.domain.sound import SAMPLE_RATE, SAMPLES_PER_MS

_CHECK_S = 0.25
_DEAD_S = 3.0  # with no data for this long, a stream has died
_LINGER_S = 0.2  # after stop or pause, for sound that is still in the device's buffers

Ending = Literal["stopped", "paused", "lost", "moved"]


class DeviceSource:
    """Follows the system's default if that is what was asked for. A pause lets go of the device."""

    can_wait = False

    def __init__(self, wanted: str) -> None:
        self._wanted = wanted
        self._device = find_device(wanted)
        self._capture: Capture | None = None
        self._position = 0
        self._started = 0.0

    @property
    def name(self) -> str:
        return self._device.name

    def open(self) -> None:
        self._capture = Capture(self._device)

    def close(self) -> None:
        capture, self._capture = self._capture, None
        if capture:
            capture.close()

    def items(self, controls: Controls, started: float) -> Iterator[Item]:
        self._started = started
        while self._capture:
            try:
                ending = yield from self._listen(self._capture, controls)
            finally:
                self.close()
            if ending == "stopped":
                return
            if ending == "paused":
                while controls.paused and not controls.stopped:
                    time.sleep(POLL_S)
                yield self._gap("paused")
            if not controls.stopped:
                yield from self._recover(controls, ending)

    def _listen(self, capture: Capture, controls: Controls) -> Generator[Item, None, Ending]:
        heard_at = wanted_at = time.monotonic()
        found: list[Ending] = []
        if capture.device.server_id:
            threading.Thread(target=self._watch, args=(capture, found), name="device watch", daemon=True).start()
        while True:
            audio, now = capture.read(POLL_S), time.monotonic()
            if len(audio):
                heard_at = now
                if capture.overflowed:
                    capture.overflowed = False
                    yield self._gap("device", before=len(audio))
                yield Block(self._position, audio)
                self._position += len(audio)
            ending: Ending | None = None
            if not (controls.stopped or controls.paused):
                wanted_at = now
            if now - wanted_at > _LINGER_S:
                ending = "stopped" if controls.stopped else "paused"
            elif not capture.alive or now - heard_at > _DEAD_S:
                ending = "lost"
            elif found:
                ending = found[0]
            if ending:
                yield Block.break_at(self._position)
                return ending

    def _watch(self, capture: Capture, found: list[Ending]) -> None:
        """A sound server hands the stream of an unplugged device to some other device, without a word."""
        own, follows = capture.device, self._wanted in (MICROPHONE, SYSTEM, "default")
        while self._capture is capture and not found:
            devices = served_devices()
            others = [device for device in devices if device.server_id != own.server_id]
            if len(others) == len(devices):
                found.append("lost")
            elif follows and any(device.default and device.kind == own.kind for device in others):
                found.append("moved")
            time.sleep(_CHECK_S)

    def _recover(self, controls: Controls, ending: Ending) -> Iterator[Item]:
        lost = ending == "lost" or not self._reopen()
        if lost:
            yield Trouble("device", f"{self.name} is disconnected. Captions carry on when it is back.")
            time.sleep(_CHECK_S)  # sounddevice silences standard error, and so that notice, while it looks for devices
            while not controls.stopped and (controls.paused or not self._reopen()):
                time.sleep(_CHECK_S)
        if lost or ending == "moved":
            yield self._gap("device")
            if self._capture:
                yield Trouble("device", f"Listening to {self.name}.", over=True)
        else:
            self._position = max(self._position, self._now())

    def _reopen(self) -> bool:
        if self._device.server_id and not served_devices():
            return False
        with suppress(CaptionerError):
            device = find_device(self._wanted)
            # While a server starts, PortAudio's stand-in for it may lead to any source.
            if device.server_id or not self._device.server_id:
                self._device = device
                self.open()
        return self._capture is not None

    def _gap(self, reason: Literal["device", "paused"], before: int = 0) -> Gap:
        """From the last sound until now. The clock made by counting samples catches up."""
        start, self._position = self._position, max(self._position + SAMPLES_PER_MS, self._now() - before)
        return Gap(start // SAMPLES_PER_MS, self._position // SAMPLES_PER_MS, reason)

    def _now(self) -> int:
        return round((time.monotonic() - self._started) * SAMPLE_RATE)
