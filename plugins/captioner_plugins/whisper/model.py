"""What Whisper's search asks of a runtime."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from captioner.extension import SAMPLE_RATE, Audio, Checkpoint
from captioner_plugins.decoding.mel import HOP, mel_power

POSITION_MS = 20
POSITION_SAMPLES = 2 * HOP
WINDOW_SAMPLES = 30 * SAMPLE_RATE

_WINDOW = np.hanning(401)[:-1]


class Model(Protocol):
    batch_size: int

    def encode(self, clips: Sequence[Audio], keep: Sequence[float]) -> Sequence[NDArray[np.int64]]:
        """Start on new clips. For each, how many 20 ms positions each of the encoder's outputs stands for.

        The runtime may merge a clip's frames down to its share in `keep`; at 1, it keeps all the padding too.
        """

    def rewind(self) -> None:
        """Forget the tokens so far, and keep the clips."""

    def step(self, clips: Sequence[int], tokens: Sequence[int], parents: Sequence[int]) -> Sequence[Any]:
        """Probabilities of the next token, and attention over the encoder's outputs, with a row for each token.

        Each of `clips` has as many rows as the others. A row carries on from row `parents[row]` of the last step.
        """


def features(clip: Audio, bins: int, positions: int) -> NDArray[np.float32]:
    """[2 * positions, bins]: the clip, then silence."""
    count = min(len(clip) // HOP + 2, 2 * positions)
    padded = np.pad(np.pad(clip, (0, 3 * len(_WINDOW))), (len(_WINDOW) // 2, 0), "reflect")
    logs = np.full((2 * positions, bins), -10, np.float32)
    logs[:count] = np.log10(np.maximum(mel_power(padded, _WINDOW, bins, count), 1e-10))
    return np.asarray((np.maximum(logs, logs.max() - 8) + 4) / 4, np.float32)


def alignment_heads(checkpoint: Checkpoint) -> list[tuple[int, int]]:
    """The layers and heads whose attention follows the speech; without a list, all of the upper layers'."""
    layers, heads = checkpoint.config["decoder_layers"], checkpoint.config["decoder_attention_heads"]
    listed = checkpoint.read_json("generation_config.json").get("alignment_heads") or ()
    fitting = [(layer, head) for layer, head in listed if layer < layers and head < heads]
    return fitting or [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
