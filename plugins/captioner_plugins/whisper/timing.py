"""Tokens' times, from where the decoder listened as it chose them."""

import numpy as np
from numpy.typing import NDArray


def token_edges(looks: NDArray[np.float32], sizes: NDArray[np.int64], spoken: int) -> NDArray[np.int64]:
    """The position at which each token starts, on the one forward path that gathers the most attention."""
    spread = np.repeat(looks[:, : len(sizes)] / sizes, sizes, axis=1)[:, :spoken]
    spread = spread / (np.linalg.norm(spread, axis=1, keepdims=True) + 1e-12)
    spread /= np.linalg.norm(spread, axis=0) + 1e-12
    gathered = np.pad(np.cumsum(spread, axis=1), ((0, 0), (1, 0)))
    # gains[token, edge]: the best sum so far, less this token's share up to the edge, if it starts there.
    gains, best = np.zeros_like(gathered), np.zeros(spoken + 1)
    for token, sums in enumerate(gathered):
        gains[token] = best - sums
        best = sums + np.maximum.accumulate(gains[token])
    edges = [spoken]
    for row in gains[::-1]:
        edges.append(int(row[: edges[-1] + 1].argmax()))
    return np.array(edges[:0:-1])
