"""The outline of a recording's sound, for the editor to draw."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from captioner.domain.events import Event, emit
from captioner.domain.sound import SAMPLES_PER_MS
from captioner.storage.files import write_atomically

PEAK_MS = 4
_PEAKS_AT_ONCE = 5_000


@dataclass(frozen=True, slots=True)
class Peaks(Event):
    """The next peaks, a byte for each PEAK_MS: the square root of the amplitude, which keeps quiet speech visible."""

    values: bytes


def waveform(media: Path, track: int | None = None, keep_in: Path | None = None) -> None:
    """Emits Peaks as the sound is read. If the folder `keep_in` exists, they are kept there for next time."""
    import numpy as np

    from captioner.audio.media import probe, read_audio

    probe(media)
    state = media.stat()
    kept = keep_in and keep_in / f"waveform-{state.st_size}-{state.st_mtime_ns}-{track or 0}.peaks"
    if kept and kept.exists():
        emit(Peaks(kept.read_bytes()))
        return
    width = PEAK_MS * SAMPLES_PER_MS
    peaks, sent, held = bytearray(), 0, np.zeros(0, np.float32)
    for block in read_audio(media, track):
        held = np.concatenate([held, np.abs(block)])
        whole = len(held) - len(held) % width
        peaks += (np.sqrt(held[:whole].reshape(-1, width).max(axis=1).clip(0, 1)) * 255).astype(np.uint8).tobytes()
        held = held[whole:]
        if len(peaks) - sent >= _PEAKS_AT_ONCE:
            emit(Peaks(bytes(peaks[sent:])))
            sent = len(peaks)
    emit(Peaks(bytes(peaks[sent:])))
    if kept:
        with suppress(OSError):  # it can be made again
            write_atomically(kept, bytes(peaks), private=True)
