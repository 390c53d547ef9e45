"""The microphones and system audio that can be captioned."""

from captioner.audio.devices import Device, list_devices


def devices() -> list[Device]:
    """Microphones first. A device's `name` is what `live` takes as its source."""
    return list_devices()
