"""Run by SONAR's own Python with a folder and its address: saves tiny random models, and cards that point to them."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import torch
from sonar.models.sonar_speech import _create_sonar_speech_encoder_model, get_sonar_speech_encoder_hub
from sonar.models.sonar_text import _create_sonar_text_decoder_model, get_sonar_text_decoder_hub

folder, address, tokens = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
SMALL = {"model_dim": 32, "ffn_inner_dim": 32}
INNER = SMALL | {"num_encoder_layers": 1}
ENCODER = SMALL | {"num_decoder_layers": 1}


def changed(config, settings):
    vars(config).update(settings)
    return config


torch.manual_seed(0)
encoder = changed(get_sonar_speech_encoder_hub().get_arch_config("non_english"), ENCODER)
changed(encoder.w2v2_encoder_config, INNER)
torch.save({"model": _create_sonar_speech_encoder_model(encoder).state_dict()}, folder / "encoder.pt")
decoder = changed(get_sonar_text_decoder_hub().get_arch_config("basic"), ENCODER | {"max_seq_len": 24})
decoder.vocab_info = replace(decoder.vocab_info, size=tokens)
torch.save({"model": _create_sonar_text_decoder_model(decoder).state_dict()}, folder / "decoder.pt")

cards = [
    {
        "name": "sonar_speech_encoder_tel@user",
        "checkpoint": f"{address}/encoder.pt",
        "model_config_override": ENCODER | {"w2v2_encoder_config": INNER},
    },
    {
        "name": "text_sonar_basic_decoder@user",
        "checkpoint": f"{address}/decoder.pt",
        "tokenizer": f"{address}/pieces.model",
        "model_config_override": ENCODER | {"max_seq_len": 24, "vocab_info": {"size": tokens}},
    },
]
(folder / "cards.yaml").write_text("\n---\n".join(map(json.dumps, cards)))
