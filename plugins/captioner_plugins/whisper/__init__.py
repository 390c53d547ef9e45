"""OpenAI's Whisper, of any size or fine-tune: the default for the languages that Parakeet lacks."""

from collections.abc import Iterator
from functools import partial

from pydantic import Field

from captioner.domain.languages import NAMES
from captioner.extension import ModelCard, Recogniser, RecogniserSpec, Setup, hookimpl
from captioner_plugins.decoding.runtime import RuntimeOptions
from captioner_plugins.indictrans2.indicwhisper import INDICWHISPER
from captioner_plugins.training import whisper_trainee


class WhisperOptions(RuntimeOptions):
    beams: int = Field(1, ge=1, le=10, description="Wider is slower and often more accurate")
    merge: bool = Field(True, description="Merge like frames inside the encoder, which is much quicker")


_stock = partial(ModelCard, licence="MIT", translates_to=("en",))
_smaller = partial(_stock, languages=frozenset(NAMES) - {"te"})  # they are unusable on Telugu

MODELS = (
    _smaller(name="whisper-tiny", repo="openai/whisper-tiny", size_mb=155, rank=10, detector_rank=1,
             summary="The smallest: for a first try"),
    _smaller(name="whisper-base", repo="openai/whisper-base", size_mb=295, rank=20, detector_rank=2,
             summary="Small and quick; also tells languages apart for the other models"),
    _smaller(name="whisper-small", repo="openai/whisper-small", size_mb=970, rank=50,
             summary="A good balance, and translates into English"),
    _smaller(name="whisper-medium", repo="openai/whisper-medium", size_mb=3060, rank=40,
             summary="Better translations, at a third of small's speed"),
    _stock(name="whisper-large", repo="openai/whisper-large-v3", size_mb=3090, rank=30,
           summary="The most accurate Whisper, and the slowest"),
    _stock(name="whisper-turbo", repo="openai/whisper-large-v3-turbo", size_mb=1620, rank=60, translates_to=(),
           summary="Nearly large's accuracy in 99 languages; cannot translate"),
    ModelCard(name="whisper-telugu", repo="vasista22/whisper-telugu-small", size_mb=970, rank=90, languages=("te",),
              licence="Apache-2.0", summary="A Telugu fine-tune of small; not IndicWhisper"),
    INDICWHISPER,
)  # fmt: skip


def _load(setup: Setup) -> Recogniser:
    from captioner_plugins.whisper.recogniser import load

    return load(setup)


@hookimpl
def captioner_recognisers() -> Iterator[RecogniserSpec]:
    yield RecogniserSpec(
        name="whisper",
        summary="Whisper checkpoints of any size, fine-tunes included",
        licence="MIT",
        load=_load,
        options=WhisperOptions,
        accepts=lambda checkpoint: checkpoint.config.get("model_type") == "whisper",
        models=MODELS,
        trainee=whisper_trainee,
    )
