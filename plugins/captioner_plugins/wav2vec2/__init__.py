"""Wav2Vec2 with a CTC head: quick, and easy to fine-tune for a new language."""

from collections.abc import Iterator
from functools import partial

from captioner.extension import Checkpoint, ModelCard, Recogniser, RecogniserSpec, Setup, hookimpl
from captioner_plugins.decoding.runtime import RuntimeOptions
from captioner_plugins.training import wav2vec2_trainee

_english = partial(ModelCard, licence="Apache-2.0", languages=("en",))

MODELS = (
    _english(name="wav2vec2", repo="facebook/wav2vec2-base-960h", size_mb=380, summary="Clear English, very quickly"),
    _english(name="wav2vec2-large", repo="facebook/wav2vec2-large-960h", size_mb=1260, summary="Read English"),
    _english(name="wav2vec2-large-lv60", repo="facebook/wav2vec2-large-960h-lv60-self", size_mb=1260,
             summary="The most accurate English Wav2Vec2"),
    ModelCard(name="wav2vec2-telugu", repo="anuragshas/wav2vec2-large-xlsr-53-telugu", size_mb=1260, rank=55,
              licence="Apache-2.0", languages=("te",), summary="XLSR-53 fine-tuned on Telugu"),
)  # fmt: skip


def _load(setup: Setup) -> Recogniser:
    from captioner_plugins.wav2vec2.recogniser import load

    return load(setup)


def _accepts(checkpoint: Checkpoint) -> bool:
    config = checkpoint.config
    return config.get("model_type") == "wav2vec2" and "Wav2Vec2ForCTC" in config.get(
        "architectures", ["Wav2Vec2ForCTC"]
    )


@hookimpl
def captioner_recognisers() -> Iterator[RecogniserSpec]:
    yield RecogniserSpec(
        name="wav2vec2",
        summary="Wav2Vec2 CTC checkpoints, fine-tunes included",
        licence="MIT",
        load=_load,
        options=RuntimeOptions,
        accepts=_accepts,
        models=MODELS,
        trainee=wav2vec2_trainee,
    )
