import json

import numpy as np
import pytest

from captioner.domain.choices import Choices
from captioner.domain.errors import UsageError
from captioner.extension import RecogniserSpec, Request
from captioner.models import catalogue
from captioner.pipeline.systems import System, pick_system
from tests.support.translation import TELUGU, tiny_seamless, train_pieces

NOISE = np.random.default_rng(0).normal(0, 0.1, 8000).astype(np.float32)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return str(tiny_seamless(tmp_path_factory.mktemp("seamless")))


@pytest.fixture
def seamless(folder):
    return catalogue.load(RecogniserSpec, folder, Choices(device="cpu"))


@pytest.mark.parametrize(("request_", "tag"), [(Request("te", "en"), "__eng__"), (Request("te"), "__tel__")])
def test_the_language_to_write_is_forced_on_the_decoder(seamless, monkeypatch, request_, tag):
    outputs, real = [], seamless._model.generate
    monkeypatch.setattr(seamless._model, "generate", lambda **given: outputs.append(real(**given)) or outputs[0])

    results = seamless.recognise([NOISE, NOISE[:100]], request_)

    assert seamless._tokenizer.convert_ids_to_tokens(outputs[0][:, 1].tolist()) == [tag, tag]
    assert len(results) == 2
    assert not any("__" in result.text for result in results)


def test_telugu_is_decoded_whole_and_output_at_the_limit_counts_as_cut_off(seamless, monkeypatch):
    import torch

    tokenizer = seamless._tokenizer
    start = tokenizer.convert_tokens_to_ids(["</s>", "__tel__"])
    text = tokenizer.encode(sentence := TELUGU.partition(".")[0], add_special_tokens=False)
    rows = torch.tensor([[*start, *text, tokenizer.eos_token_id], [*start, *text, text[0]]])
    monkeypatch.setattr(seamless._model, "generate", lambda **_: rows)

    ended, cut = seamless.recognise([NOISE, NOISE], Request("te"))

    assert (ended.text, ended.truncated, cut.truncated) == (sentence, False, True)


def test_languages_that_it_cannot_write_or_tell_are_refused(seamless):
    with pytest.raises(UsageError, match="cannot write Japanese"):
        seamless.recognise([NOISE], Request("te", "ja"))
    with pytest.raises(UsageError, match="--language"):
        seamless.recognise([NOISE], Request())


def test_a_folder_of_it_translates_directly(folder):
    assert pick_system(Choices(model=folder, translate_to="en"), "te") == System(folder, direct=True)


def test_the_published_layout_gives_what_the_whole_model_writes(tmp_path):
    """It holds the parts that speak too, and a SentencePiece model in place of a tokenizer.json."""
    import torch
    from transformers import SeamlessM4TFeatureExtractor, SeamlessM4Tv2Config, SeamlessM4Tv2Model

    tokens = ["<pad>", "<unk>", "<s>", "</s>", *train_pieces(tmp_path / "sentencepiece.bpe.model", TELUGU), "__tel__"]
    special = {at: {"content": token, "special": True} for at, token in enumerate(tokens) if token[0] in "<_"}
    sizes = {name: 16 for name in vars(SeamlessM4Tv2Config()) if name.endswith(("_dim", "_size", "_channel"))}
    sizes = {
        name: size for name, size in sizes.items() if not any(part in name for part in ("kernel", "input", "chunk"))
    }
    sizes |= {name: 1 for name in vars(SeamlessM4Tv2Config()) if name.endswith("_layers")}
    sizes |= {"vocab_size": len(tokens), "upsample_initial_channel": 32, "initializer_range": 1.0}
    torch.manual_seed(0)
    whole, features = SeamlessM4Tv2Model(SeamlessM4Tv2Config(**sizes)).eval(), SeamlessM4TFeatureExtractor()
    for part in (whole, features):
        part.save_pretrained(tmp_path)
    codes = {"text_decoder_lang_to_code_id": {"tel": len(tokens) - 1}}
    for name, content in {
        "generation_config": {"decoder_start_token_id": 3, "eos_token_id": 3, "pad_token_id": 0, **codes},
        "tokenizer_config": {"tokenizer_class": "SeamlessM4TTokenizer", "added_tokens_decoder": special},
    }.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))

    (result,) = catalogue.load(RecogniserSpec, str(tmp_path), Choices(device="cpu")).recognise([NOISE], Request("te"))

    inputs, written = features(NOISE, sampling_rate=16_000, return_tensors="pt"), [3, len(tokens) - 1]
    while len(written) < 2 + 24 and written[-1] != 3:
        written.append(int(whole(**inputs, decoder_input_ids=torch.tensor([written])).logits[0, -1].argmax()))
    assert result.text == "".join(tokens[at] for at in written if at not in special).replace("▁", " ").strip() != ""
