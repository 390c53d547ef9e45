"""Faults in a clip's sound that a reviewer should listen for."""

import numpy as np

from captioner.domain.sound import Audio

SEVERAL_SPEAKERS, NOISE, CLIPPING, TOO_LONG = "several speakers", "noise", "clipping", "too long"

_FRAME = 512
_LEAST_RANGE_DB = 21  # between the loud frames and the quiet ones
_NEAR_PEAK, _MOST_NEAR_PEAK = 0.85, 0.015


def sound_flags(audio: Audio) -> list[str]:
    """Neither test depends on the level, so a clipped recording that was turned down is still found."""
    frames = audio[: len(audio) // _FRAME * _FRAME].reshape(-1, _FRAME)
    if not frames.any():
        return []
    levels = 10 * np.log10(frames.var(axis=1) + 1e-14)
    quiet, loud = np.percentile(levels[frames.any(axis=1)], (3, 95))
    padded = np.mean(~frames.any(axis=1)) > 0.03 and quiet < loud - _LEAST_RANGE_DB / 2  # synthetic or gated
    sizes = np.abs(audio)
    near_peak = np.mean(sizes >= _NEAR_PEAK * np.percentile(sizes, 99.9))
    faults = {NOISE: loud - quiet < _LEAST_RANGE_DB and not padded, CLIPPING: near_peak > _MOST_NEAR_PEAK}
    return [flag for flag, found in faults.items() if found]
