"""A pass through Whisper that spends little on the silence that fills its 30 s window.

As on the fast path, a few frames stand for all of that silence and count as many times in attention. The result is
close to a full window's, so what is learnt holds under ordinary inference too.
"""

import random
from typing import Any

import numpy as np
import torch
from torch.nn.functional import gelu

from captioner.domain.sound import Audio
from captioner_plugins.whisper.merging import thin_padding
from captioner_plugins.whisper.model import POSITION_SAMPLES, features

_WIDEST_BANDS, _WIDEST_FRAMES, _FRAMES_FOR_A_MASK = 10, 12, 250


def decoder_states(model: Any, audio: Audio, tokens: list[int], augment: bool) -> Any:
    """[tokens, width]: what the decoder holds after each token."""
    encoder, decoder, total = model.model.encoder, model.model.decoder, model.config.max_source_positions
    sizes = thin_padding(min(-(-len(audio) // POSITION_SAMPLES), total), total)
    mels = features(audio, model.config.num_mel_bins, len(sizes))
    if augment:
        _mask(mels[: 2 * len(audio) // POSITION_SAMPLES + 1])

    def placed(values: Any, dtype: Any = torch.float32) -> Any:
        return torch.tensor(values, dtype=dtype, device=model.device)

    bias = placed(np.log(sizes)).reshape(1, 1, 1, -1)
    heard = gelu(encoder.conv2(gelu(encoder.conv1(placed(mels.T[None]))))).transpose(1, 2)
    heard = heard + encoder.embed_positions(placed(np.cumsum(sizes) - 1 - sizes // 2, torch.long))
    for layer in encoder.layers:
        heard = layer(heard, bias)
    heard = encoder.layer_norm(heard)
    states = decoder.embed_tokens(placed([tokens], torch.long)) + decoder.embed_positions.weight[: len(tokens)]
    causal = placed(np.triu(np.full((1, 1, len(tokens), len(tokens)), -np.inf), 1))
    for layer in decoder.layers:
        states = layer(states, causal, heard, encoder_attention_mask=bias)
    return decoder.layer_norm(states)[0]


def _mask(mels: Audio) -> None:
    """SpecAugment."""
    mean = mels.mean()
    for view, count, widest in ((mels.T, 2, _WIDEST_BANDS), (mels, len(mels) // _FRAMES_FOR_A_MASK, _WIDEST_FRAMES)):
        for _ in range(count):
            start = random.randrange(len(view))
            view[start : start + random.randint(0, widest)] = mean
