"""Mel spectrograms in numpy, so that the fast path needs neither torch nor transformers."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from captioner.extension import SAMPLE_RATE, Audio

HOP = 160


def mel_power(padded: Audio, window: NDArray[np.floating], bins: int, count: int) -> NDArray[np.float32]:
    """[count, bins], from audio that has half a window of padding at each end."""
    spectrum = np.fft.rfft(sliding_window_view(padded, len(window))[::HOP][:count] * window.astype(np.float32))
    power = np.square(spectrum.real) + np.square(spectrum.imag)
    # The filters are narrow; and a matrix product would wake threads that then compete with the network's.
    bands = [np.einsum("tk,k->t", power[:, at : at + len(shape)], shape) for at, shape in _filters(len(window), bins)]
    return np.stack(bands, axis=1, dtype=np.float32)


@cache
def _filters(size: int, bins: int) -> list[tuple[int, NDArray[np.float32]]]:
    """Triangles of equal area on Slaney's scale: linear to 1 kHz, then logarithmic."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / step, bins + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    pitches = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)
    filters = []
    for corners in sliding_window_view(edges, 3):
        first, last = np.searchsorted(pitches, corners[::2])
        shape = np.interp(pitches[first:last], corners, [0, 2 / (corners[2] - corners[0]), 0])
        filters.append((int(first), shape.astype(np.float32)))
    return filters
