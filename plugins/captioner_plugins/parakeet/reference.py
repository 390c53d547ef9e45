"""Parakeet's two networks in torch: for GPUs, and as the reference."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import ParakeetForTDT

from captioner.extension import Setup
from captioner.models.torch_runtime import load_model, on_arrays


def networks(setup: Setup) -> dict[str, Any]:
    model = load_model(ParakeetForTDT, setup.checkpoint, setup.device, setup.threads)

    def encoder(features: Any) -> Sequence[Any]:
        return [model.encoder_projector(model.encoder(features[None]).last_hidden_state[0])]

    def step(tokens: Any, memory: Any, heard: Any) -> Sequence[Any]:
        before = tuple(memory[:, part::2].transpose(0, 1).contiguous() for part in (0, 1))
        output, after = model.decoder.lstm(model.decoder.embedding(tokens)[:, None], before)
        logits = model.joint.head(model.joint.activation(model.decoder.decoder_projector(output[:, 0]) + heard))
        return logits, torch.stack(after, dim=1).flatten(0, 1).transpose(0, 1)

    return {"encoder": on_arrays(encoder, model), "step": on_arrays(step, model)}
