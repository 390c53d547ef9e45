"""Finds microphones and system audio: through PortAudio, and through the sound server where there is one."""

import sys
import threading
import warnings
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from captioner.domain.errors import CaptionerError
from captioner.domain.live import MICROPHONE, SYSTEM

_CONNECT_S = 3
_portaudio_lock = threading.Lock()
portaudio_users: set[object] = set()


@dataclass(frozen=True, slots=True)
class Device:
    """`kind` is MICROPHONE or SYSTEM. `server_id` is the sound server's name for it, if the server listed it."""

    name: str
    kind: str
    default: bool = False
    server_id: str | None = None


def list_devices() -> list[Device]:
    """Microphones first."""
    served = served_devices()
    # A sound server owns the hardware, and knows headsets that PortAudio cannot see.
    if served and sys.platform == "linux":
        return sorted(served, key=lambda device: device.kind)
    return _portaudio_devices() + served


def find_device(wanted: str) -> Device:
    """`wanted` is MICROPHONE or SYSTEM for the default one, or a device's name, or a part of just one name."""
    if wanted == SYSTEM:
        return _default(served_devices(), SYSTEM)
    devices = list_devices()
    if wanted in (MICROPHONE, "default"):
        return _default(devices, MICROPHONE)
    exact = [device for device in devices if wanted in (device.name, device.server_id)]
    found = exact[:1] or [device for device in devices if wanted.casefold() in device.name.casefold()]
    found = found or [device for device in _portaudio_devices() if device.name == wanted]
    if len(found) > 1:
        raise CaptionerError(f"'{wanted}' fits {len(found)} devices. Give a whole name from 'captioner devices'.")
    if not found:
        raise CaptionerError(f"There is no file or device called '{wanted}'. 'captioner devices' lists the devices.")
    return found[0]


def served_devices() -> list[Device]:
    """On Linux, every source of PulseAudio or PipeWire; on Windows, each speaker's loopback. Cheap to poll."""
    try:
        return _pulse_devices() if sys.platform == "linux" else _loopbacks() if sys.platform == "win32" else []
    except Exception:  # no library, no server, or a server that died meanwhile: each has an error of its own
        return []


def _pulse_devices() -> list[Device]:
    from pulsectl import Pulse

    with Pulse("Captioner", connect=False) as server:
        server.connect(timeout=_CONNECT_S)
        usual = server.server_info()
        return [
            Device(source.description, SYSTEM, source.monitor_of_sink_name == usual.default_sink_name, source.name)
            if source.monitor_of_sink_name
            else Device(source.description, MICROPHONE, source.name == usual.default_source_name, source.name)
            for source in server.source_list()
        ]


def _loopbacks() -> list[Device]:
    card = soundcard()
    usual = card.default_speaker().id
    return [Device(speaker.name, SYSTEM, speaker.id == usual, speaker.id) for speaker in card.all_speakers()]


def soundcard() -> Any:
    warnings.filterwarnings("ignore", module="soundcard")  # it takes each silence for lost sound
    return import_module("soundcard")


def portaudio(user: object = None) -> Any:
    """The sounddevice module, or None without the PortAudio library. A `user` joins `portaudio_users`.

    PortAudio finds new devices only by starting again, which would cut its users off.
    """
    try:
        started = "sounddevice" in sys.modules
        module = import_module("sounddevice")
    except OSError:
        return None
    with _portaudio_lock:
        if started and not portaudio_users:
            module._terminate()
            module._initialize()
        if user:
            portaudio_users.add(user)
    return module


def _portaudio_devices() -> list[Device]:
    if (module := portaudio()) is None:
        return []
    return [
        Device(found["name"], MICROPHONE, found["index"] == module.default.device[0])
        for found in module.query_devices()
        if found["max_input_channels"] and found["hostapi"] == module.default.hostapi
    ]


def _default(devices: list[Device], kind: str) -> Device:
    fitting = sorted((device for device in devices if device.kind == kind), key=lambda device: not device.default)
    if fitting:
        return fitting[0]
    if kind == SYSTEM and sys.platform == "darwin":
        raise CaptionerError(
            "macOS does not share its sound. Install a virtual device such as BlackHole and choose it."
        )
    if kind == SYSTEM:
        raise CaptionerError("No system audio was found. Check that a speaker is connected and the sound server runs.")
    if not devices and portaudio() is None:
        raise CaptionerError("No microphone can be opened, as PortAudio is missing. Install the package libportaudio2.")
    raise CaptionerError("No microphone was found. Plug one in, or caption system audio or a file instead.")
