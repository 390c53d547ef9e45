"""Fewer frames for the encoder. A frame that stands for several counts as many times in attention."""

import numpy as np
from numpy.typing import NDArray

Frames = NDArray[np.float32]
Sizes = NDArray[np.int64]

_NEAR_PADDING = 20  # positions just after the speech, which all stay
_LAST_PADDING = 4  # the end of the window is unlike the rest
_PADDING_STEP = 24


def thin_padding(spoken: int, total: int) -> Sizes:
    """Sizes that leave a frame for each spoken position, and only a few for the silence that fills the window."""
    far = total - _LAST_PADDING
    near = min(spoken + _NEAR_PADDING, far)
    edges = [*range(near), *range(near, far, _PADDING_STEP), *range(far, total + 1)]
    return np.diff(edges).astype(np.int64)


def merge_neighbours(frames: Frames, sizes: Sizes, spoken: int, keep: float) -> tuple[Frames, Sizes]:
    """Average the most alike neighbours among the first `spoken` frames, until the share `keep` is left."""
    wanted = round(spoken * keep)
    while spoken > max(wanted, 2):
        centred = frames[:spoken] - frames[:spoken].mean(axis=0)
        gaps = np.diff(centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9), axis=0)
        left, right = sizes[: spoken - 1], sizes[1:spoken]
        costs = np.einsum("tc,tc->t", gaps, gaps) * left * right / (left + right)
        around = np.pad(costs, 1, constant_values=np.inf)
        pairs = np.flatnonzero((costs < around[:-2]) & (costs <= around[2:]))  # no two of them share a frame
        pairs = pairs[np.argsort(costs[pairs])[: min(spoken - wanted, spoken // 4 + 1)]]
        if not len(pairs):
            break
        share = (sizes[pairs + 1] / (sizes[pairs] + sizes[pairs + 1])).astype(np.float32)[:, None]
        frames[pairs] += share * (frames[pairs + 1] - frames[pairs])
        sizes = sizes.copy()
        sizes[pairs] += sizes[pairs + 1]
        frames, sizes, spoken = np.delete(frames, pairs + 1, 0), np.delete(sizes, pairs + 1), spoken - len(pairs)
    return frames, sizes
