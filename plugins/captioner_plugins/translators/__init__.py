"""Text translators from transformers checkpoints: Marian, NLLB, M2M100, T5 and chat models."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from captioner.domain.languages import NAMES, language_name
from captioner.extension import Checkpoint, ModelCard, Options, Setup, Translator, TranslatorSpec, hookimpl
from captioner_plugins.translators.codes import FLORES

_OPUS_LICENCE = "Apache-2.0 or CC-BY-4.0"  # by model
_DRAVIDIAN = ("te", "ta", "kn", "ml")
_NOT_IN_M2M100 = "as eu yue fo haw la mt mi nn sa sn tg tt te bo tk"
_HY_MT = "zh en fr pt es ja tr ru ar ko th it de vi ms id tl hi pl cs nl km my fa gu ur te mr he bn ta uk bo kk mn yue"


class SearchOptions(Options):
    beams: int | None = Field(None, ge=1, le=16, description="Translations weighed at once; more is slower")
    precision: Literal["int8", "float32"] = Field("int8", description="int8 is quicker; float32 is the original")


def _opus(source: str, target: str) -> ModelCard:
    return ModelCard(
        name=f"opus-mt-{source}-{target}",
        summary=f"{language_name(source)} to {language_name(target)}; small and quick",
        repo=f"Helsinki-NLP/opus-mt-{source}-{target}",
        licence=_OPUS_LICENCE,
        size_mb=310,
        languages=(source,),
        translates_to=(target,),
        rank=70,
    )


def _cards() -> Iterator[ModelCard]:
    for other in ("de", "es", "fr", "it", "nl", "ru"):
        yield from (_opus("en", other), _opus(other, "en"))
    for pair, summary, sources, targets in (
        ("dra-en", "Telugu, Tamil, Kannada and Malayalam to English; small", _DRAVIDIAN, ("en",)),
        ("en-dra", "English to Telugu, Tamil, Kannada and Malayalam; small", ("en",), _DRAVIDIAN),
    ):
        yield ModelCard(
            name=f"opus-mt-{pair}",
            summary=summary,
            repo=f"Helsinki-NLP/opus-mt-{pair}",
            licence="Apache-2.0",
            size_mb=310,
            languages=sources,
            translates_to=targets,
            rank=15,
        )
    many = frozenset(NAMES) - frozenset(_NOT_IN_M2M100.split())
    yield ModelCard(
        name="m2m100",
        summary="Between any two of 85 languages; no Telugu",
        repo="facebook/m2m100_418M",
        licence="MIT",
        size_mb=1940,
        languages=many,
        translates_to=many,
        rank=40,
    )
    yield ModelCard(  # never a default, because of its licence
        name="nllb",
        summary="Between any two of 98 languages, Telugu among them",
        repo="facebook/nllb-200-distilled-600M",
        licence="CC-BY-NC-4.0",
        size_mb=2480,
        languages=FLORES.keys(),
        translates_to=FLORES.keys(),
    )
    yield ModelCard(
        name="t5-small",
        summary="English to German, French or Romanian; the smallest",
        repo="google-t5/t5-small",
        licence="Apache-2.0",
        size_mb=245,
        languages=("en",),
        translates_to=("de", "fr", "ro"),
        rank=10,
    )


def _load_seq2seq(setup: Setup) -> Translator:
    from captioner_plugins.translators.seq2seq import Seq2SeqTranslator

    return Seq2SeqTranslator(setup)


def _load_chat(setup: Setup) -> Translator:
    from captioner_plugins.translators.chat import ChatTranslator

    return ChatTranslator(setup)


def _is_chat_model(checkpoint: Checkpoint) -> bool:
    return any(name.endswith("ForCausalLM") for name in checkpoint.config.get("architectures") or ())


@hookimpl
def captioner_translators() -> Iterator[TranslatorSpec]:
    yield TranslatorSpec(
        name="seq2seq",
        summary="Marian, NLLB, M2M100 and T5 checkpoints",
        licence="MIT",
        load=_load_seq2seq,
        options=SearchOptions,
        models=tuple(_cards()),
        accepts=lambda checkpoint: checkpoint.config.get("model_type") in ("marian", "m2m_100", "t5", "mt5"),
    )
    yield TranslatorSpec(
        name="chat",
        summary="Chat models, asked to translate",
        licence="MIT",
        load=_load_chat,
        models=(
            ModelCard(
                name="hy-mt2",
                summary="Between any two of 36 languages, Telugu among them; slow without a GPU",
                repo="tencent/Hy-MT2-1.8B",
                licence="Apache-2.0",
                size_mb=4000,
                languages=_HY_MT.split(),
                translates_to=_HY_MT.split(),
                rank=25,
            ),
        ),
        accepts=_is_chat_model,
    )
