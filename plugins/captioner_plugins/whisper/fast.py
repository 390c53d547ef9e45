"""Whisper on the int8 graphs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from captioner.extension import Audio
from captioner_plugins.graphs.builder import Config
from captioner_plugins.graphs.prepared import Networks
from captioner_plugins.whisper.merging import Frames, Sizes, merge_neighbours, thin_padding
from captioner_plugins.whisper.model import POSITION_SAMPLES, features

_BATCH_BYTES = 900e6  # of keys and values


class FastModel:
    def __init__(self, config: Config, networks: Networks) -> None:
        self._config, self._networks = config, networks
        self._layers, self._heads = config["decoder_layers"], config["decoder_attention_heads"]
        self._total = config["max_source_positions"]
        per_clip = 2 * self._layers * config["d_model"] * self._total
        self.batch_size = int(np.clip(_BATCH_BYTES // (4 * per_clip), 1, 16))
        self._memory = np.zeros(self.batch_size * per_clip, np.float32)  # only the part that is used takes room

    def encode(self, clips: Sequence[Audio], keep: Sequence[float]) -> list[Sizes]:
        merged = list(map(self._early, clips, keep))
        longest = max(len(sizes) for _, sizes in merged)
        self._make_room(len(clips), longest)
        for slot, (frames, sizes) in enumerate(merged):
            count, bias = len(sizes), _bias(sizes)
            keys, values = self._networks["late"](frames, bias)
            self._keys[:, slot, ..., :count] = keys.reshape(self._layers, self._heads, -1, count)
            self._values[:, slot, :, :count] = values.reshape(count, self._layers, self._heads, -1).transpose(
                1, 2, 0, 3
            )
            self._bias[slot, ..., :count] = bias[0]
        self._slots = list(range(len(clips)))
        self.rewind()
        return [sizes for _, sizes in merged]

    def rewind(self) -> None:
        self._position = 0
        self._networks["step"].reset()

    def step(self, clips: Sequence[int], tokens: Sequence[int], parents: Sequence[int]) -> Sequence[Any]:
        for slot, clip in enumerate(clips):
            if (was := self._slots.index(clip)) != slot:  # it changes places with one that has ended
                self._slots[slot], self._slots[was] = clip, self._slots[slot]
                for layer in (*self._keys, *self._values, self._bias):
                    layer[slot], layer[was] = layer[was], layer[slot].copy()
        count = len(clips)
        self._position += 1
        return self._networks["step"](
            np.array(tokens, np.int64),
            np.array([self._position - 1]),
            np.array(parents, np.int32),
            self._bias[:count],
            *(array[layer, :count] for layer in range(self._layers) for array in (self._keys, self._values)),
        )

    def _early(self, clip: Audio, keep: float) -> tuple[Frames, Sizes]:
        spoken = min(-(-len(clip) // POSITION_SAMPLES), self._total)
        sizes = thin_padding(spoken if keep < 1 else self._total, self._total)
        positions = np.cumsum(sizes) - 1 - sizes // 2
        mels = features(clip, self._config["num_mel_bins"], len(sizes))
        return merge_neighbours(self._networks["early"](mels, positions, _bias(sizes))[0].copy(), sizes, spoken, keep)

    def _make_room(self, clips: int, frames: int) -> None:
        needed = 2 * self._layers * clips * frames * self._config["d_model"]
        if len(self._memory) < needed:
            self._memory = np.zeros(needed, np.float32)
        keys, values = self._memory[:needed].reshape(2, self._layers, clips, self._heads, -1)
        self._keys = keys.reshape(*keys.shape[:3], -1, frames)
        self._values = values.reshape(*keys.shape[:3], frames, -1)
        self._bias = np.full((clips, 1, 1, frames), -1e9, np.float32)


def _bias(sizes: Sizes) -> Frames:
    return np.log(sizes).astype(np.float32).reshape(1, 1, 1, -1)
