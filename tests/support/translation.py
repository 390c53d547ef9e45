"""Stand-in translators, and real classes with tiny random weights."""

import io
import json
from types import SimpleNamespace

from captioner.extension import Translator, TranslatorSpec, hookimpl

ENGLISH = "The train leaves at noon. Please keep your ticket until the end of the journey."
TELUGU = "రైలు మధ్యాహ్నం బయలుదేరుతుంది. ప్రయాణం ముగిసే వరకు మీ టికెట్‌ను ఉంచుకోండి."
_SIZES = {"encoder_layers": 1, "decoder_layers": 1, "encoder_attention_heads": 2, "decoder_attention_heads": 2}
_SIZES |= {"d_model": 16, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32, "init_std": 1.0}


class Scripted(Translator):
    """Answers with `reply`, and notes what it was asked."""

    def __init__(self, reply=str.upper):
        self.reply, self.batches = reply, []

    @property
    def asked(self):
        return [sentence for batch in self.batches for sentence in batch]

    def translate(self, sentences, source, target):
        self.batches.append(list(sentences))
        return [self.reply(sentence) for sentence in sentences]


def offer(add_plugin, translator, name="scripted"):
    from captioner.models import catalogue

    catalogue.unload_all()
    spec = TranslatorSpec(name=name, load=lambda setup: translator)
    add_plugin(SimpleNamespace(captioner_translators=hookimpl(lambda: [spec])))
    return translator


def train_pieces(path, text):
    """A SentencePiece model of `text`; returns its ordinary pieces."""
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([text] * 4),
        model_writer=model,
        model_type="bpe",
        vocab_size=120,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(model.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return pieces.id_to_piece(list(range(3, pieces.get_piece_size())))


def _numbered(path, tokens):
    path.write_text(json.dumps({token: at for at, token in enumerate(tokens)}))
    return str(path)


def _saved(folder, model_class, config, *parts):
    import torch

    torch.manual_seed(0)
    for part in (model := model_class(config), *parts):
        part.save_pretrained(folder)
    return model


def _as_published(folder, model, **tokenizer_config):
    """These were saved years ago: pickled, and with few settings for the tokeniser."""
    import torch

    for name in ("model.safetensors", "added_tokens.json"):
        (folder / name).unlink(missing_ok=True)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer_config))
    return folder


def tiny_marian(folder, source="en", target="de", tags=()):
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    pieces = train_pieces(folder / "source.spm", f"{ENGLISH} {TELUGU}")
    train_pieces(folder / "target.spm", f"{ENGLISH} {TELUGU}")
    vocabulary = _numbered(folder / "vocab.json", tokens := ["</s>", "<unk>", *tags, *pieces, "<pad>"])
    tokenizer = MarianTokenizer(
        str(folder / "source.spm"), str(folder / "target.spm"), vocabulary, None, source, target
    )
    pad = len(tokens) - 1
    config = MarianConfig(vocab_size=pad + 1, pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0, **_SIZES)
    config.activation_function, config.scale_embedding = "swish", True
    model = _saved(folder, MarianMTModel, config, tokenizer)
    with torch.no_grad():
        model.get_input_embeddings().weight[pad] = 0  # as in every published one
        model.final_logits_bias.normal_()[0, pad] = -1e9
    return _as_published(folder, model, source_lang=source, target_lang=target)


def tiny_m2m100(folder):
    from transformers import M2M100Config, M2M100ForConditionalGeneration, M2M100Tokenizer

    pieces = train_pieces(folder / "sentencepiece.bpe.model", ENGLISH)
    vocabulary = _numbered(folder / "vocab.json", ["<s>", "<pad>", "</s>", "<unk>", *pieces])
    tokenizer = M2M100Tokenizer(vocabulary, str(folder / "sentencepiece.bpe.model"))
    config = M2M100Config(vocab_size=len(pieces) + 4 + 100 + 8, **_SIZES)  # with the languages and the padding words
    model = _saved(folder, M2M100ForConditionalGeneration, config, tokenizer)
    return _as_published(folder, model, additional_special_tokens=list(tokenizer.lang_token_to_id))


def _letters():
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "▁", *sorted(set(ENGLISH + TELUGU) - {" "})]
    return {token: at for at, token in enumerate(tokens)}


def tiny_nllb(folder):
    from transformers import M2M100Config, M2M100ForConditionalGeneration, NllbTokenizer

    tokenizer = NllbTokenizer(vocab=_letters(), merges=[])
    _saved(folder, M2M100ForConditionalGeneration, M2M100Config(vocab_size=len(tokenizer) + 2, **_SIZES), tokenizer)
    return folder


def tiny_chat(folder):
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import HunYuanDenseV1Config, HunYuanDenseV1ForCausalLM, PreTrainedTokenizerFast

    tokens = ["</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    by_byte = Tokenizer(models.BPE({token: at for at, token in enumerate(tokens)}, []))
    by_byte.pre_tokenizer, by_byte.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    template = "{% for turn in messages %}[{{ turn.role }}]{{ turn.content }}{% endfor %}[assistant]"
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=by_byte, eos_token="</s>", chat_template=template)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "initializer_range": 1.0}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2, "head_dim": 8}
    config = HunYuanDenseV1Config(vocab_size=len(tokens), eos_token_id=0, **sizes, **heads)
    _saved(folder, HunYuanDenseV1ForCausalLM, config, tokenizer)
    return folder


def tiny_seamless(folder):
    from transformers import (
        SeamlessM4TFeatureExtractor,
        SeamlessM4TTokenizer,
        SeamlessM4Tv2Config,
        SeamlessM4Tv2ForSpeechToText,
    )

    tags = {code: f"__{code}__" for code in ("eng", "tel", "deu", "fra")}
    tokens = ["<pad>", "<unk>", "<s>", "</s>", *list(_letters())[4:]]
    vocabulary = {token: at for at, token in enumerate(tokens)}
    tokenizer = SeamlessM4TTokenizer(vocab=vocabulary, merges=[], additional_special_tokens=list(tags.values()))
    config = SeamlessM4Tv2Config(
        vocab_size=len(tokenizer),
        hidden_size=16,
        speech_encoder_layers=1,
        speech_encoder_attention_heads=2,
        speech_encoder_intermediate_size=32,
        decoder_layers=1,
        decoder_ffn_dim=32,
        decoder_attention_heads=2,
    )
    model = _saved(folder, SeamlessM4Tv2ForSpeechToText, config, tokenizer, SeamlessM4TFeatureExtractor())
    codes = {code: tokenizer.convert_tokens_to_ids(tag) for code, tag in tags.items()}
    stored = json.loads(model.generation_config.to_json_string()) | {"text_decoder_lang_to_code_id": codes}
    (folder / "generation_config.json").write_text(json.dumps(stored | {"_from_model_config": False}))
    return folder
