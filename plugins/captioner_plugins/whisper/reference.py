"""Whisper in torch: for GPUs, and as the reference. It merges no frames."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import WhisperForConditionalGeneration

from captioner.extension import Audio, Setup
from captioner.models.torch_runtime import load_model, on_arrays
from captioner_plugins.whisper.merging import Sizes
from captioner_plugins.whisper.model import alignment_heads, features


class TorchModel:
    batch_size = 4

    def __init__(self, setup: Setup) -> None:
        self._model = load_model(
            WhisperForConditionalGeneration, setup.checkpoint, setup.device, setup.threads, attn_implementation="eager"
        )
        self._aligning = alignment_heads(setup.checkpoint)

    def encode(self, clips: Sequence[Audio], keep: Sequence[float]) -> list[Sizes]:
        config = self._model.config
        mels = np.stack([features(clip, config.num_mel_bins, config.max_source_positions).T for clip in clips])
        with torch.inference_mode():
            self._heard = self._model.model.encoder(torch.tensor(mels, device=self._model.device)).last_hidden_state
        self.rewind()
        return [np.ones(config.max_source_positions, np.int64) for _ in clips]

    def rewind(self) -> None:
        self._cache: Any = None
        self._rows = 0

    def step(self, clips: Sequence[int], tokens: Sequence[int], parents: Sequence[int]) -> Sequence[Any]:
        return on_arrays(self._step, self._model)(np.repeat(clips, len(tokens) // len(clips)), tokens, parents)

    def _step(self, clips: Any, tokens: Any, parents: Any) -> Sequence[Any]:
        if self._cache is not None and parents.tolist() != list(range(self._rows)):
            self._cache.reorder_cache(parents)
        output = self._model.model.decoder(
            tokens[:, None],
            encoder_hidden_states=self._heard[clips],
            cache=self._cache,
            use_cache=True,
            output_attentions=True,
        )
        self._cache, self._rows = output.past_key_values, len(tokens)
        looks = torch.stack([output.cross_attentions[layer][:, head, 0] for layer, head in self._aligning])
        return self._model.proj_out(output.last_hidden_state[:, 0]).softmax(-1), looks.mean(0)
