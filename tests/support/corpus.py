"""Small corpora, and real model classes with tiny random weights."""

import json

from captioner.corpus.clips import Clip
from captioner.corpus.manifest import write_manifest
from captioner.models import hub
from tests.support.speech import speak, write_wav
from tests.support.translation import tiny_seamless

SENTENCES = ("Open the door.", "We like rain.", "Cats sleep all day.", "Bring me tea.")
GERMAN = ("Tuer auf", "Wir moegen Regen", "Katzen schlafen", "Bring Tee")


def clip_of(name="a", **fields):
    return Clip(name, f"/clips/{name}.wav", **{"transcript": "text", "duration_ms": 4000} | fields)


def spoken_corpus(folder, count=4, **fields):
    """Clips of a second or two, each by a speaker of its own."""
    folder.mkdir(exist_ok=True)
    clips = []
    for number in range(count):
        text, translation = SENTENCES[number % 4], GERMAN[number % 4]
        audio = write_wav(folder / f"c{number}.wav", speak(text, "en"))
        clips.append(Clip(f"c{number}", str(audio), "en", text, translation, f"s{number}", **fields))
    write_manifest(folder / "manifest.tsv", clips)
    return folder / "manifest.tsv"


def tiny_whisper(folder):
    """Its generation config is as bare as those of old fine-tunes."""
    import torch
    from transformers import WhisperConfig, WhisperForConditionalGeneration, WhisperProcessor

    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 32}
    sizes = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in sizes.items()}
    ids = dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id"), 50257) | {"decoder_start_token_id": 50258}
    WhisperForConditionalGeneration(WhisperConfig(d_model=16, **sizes, **ids)).save_pretrained(folder)
    WhisperProcessor.from_pretrained(hub.fetch("openai/whisper-tiny").folder).save_pretrained(folder)
    return folder


def tiny_wav2vec2(folder, letters="ETAONIHSRDLUMWCFGYPBVK"):
    import torch
    from transformers import Wav2Vec2Config, Wav2Vec2CTCTokenizer, Wav2Vec2FeatureExtractor, Wav2Vec2ForCTC

    torch.manual_seed(0)
    tokens = ["<pad>", "<s>", "</s>", "<unk>", "|", *letters]
    config = Wav2Vec2Config(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        conv_dim=[8] * 7,
        num_conv_pos_embeddings=16,
        num_conv_pos_embedding_groups=2,
    )
    Wav2Vec2ForCTC(config).save_pretrained(folder)
    (folder / "vocab.json").write_text(json.dumps({token: at for at, token in enumerate(tokens)}))
    Wav2Vec2CTCTokenizer(str(folder / "vocab.json")).save_pretrained(folder)
    Wav2Vec2FeatureExtractor().save_pretrained(folder)
    return folder


def small_seamless(folder):
    """Wide enough to learn a few sentences."""
    import torch
    from transformers import GenerationConfig, SeamlessM4Tv2Config, SeamlessM4Tv2ForSpeechToText

    sizes = {"hidden_size": 64, "decoder_ffn_dim": 128, "speech_encoder_intermediate_size": 64}
    config = SeamlessM4Tv2Config.from_pretrained(tiny_seamless(folder), **sizes)
    torch.manual_seed(0)
    model = SeamlessM4Tv2ForSpeechToText(config)
    model.generation_config = GenerationConfig.from_pretrained(folder)
    model.save_pretrained(folder)
    return folder
