"""IndicTrans2, between English and the languages of India, from CTranslate2 conversions."""

from collections.abc import Collection, Iterator
from pathlib import Path

from captioner.domain.errors import require_extra
from captioner.extension import Checkpoint, ModelCard, Setup, Translator, TranslatorSpec, hookimpl
from captioner_plugins.translators import SearchOptions

INDIC = ("as", "bn", "gu", "hi", "kn", "ml", "mr", "ne", "or", "pa", "sa", "ta", "te")


def model_folder(checkpoint: Checkpoint) -> Path | None:
    """The conversions nest the model two folders down."""
    found = (path for depth in range(3) for path in checkpoint.folder.glob("*/" * depth + "vocab/model.SRC"))
    return next((path.parents[1] for path in found), None)


def _card(name: str, way: str, summary: str, sources: Collection[str], targets: Collection[str]) -> ModelCard:
    return ModelCard(
        name=name,
        summary=summary,
        repo=f"adalat-ai/ct2-rotary-indictrans2-{way}-dist-200M",
        files=("*/model.bin", "*/ctranslate2_model/*.json", "*/vocab/model.SRC", "*/vocab/model.TGT"),
        licence="MIT",
        size_mb=860,
        languages=sources,
        translates_to=targets,
        rank=90,
    )


def _load(setup: Setup) -> Translator:
    require_extra("indicnlp", "indic")
    require_extra("sacremoses", "indic")
    from captioner_plugins.indictrans2.translator import IndicTranslator

    return IndicTranslator(setup)


@hookimpl
def captioner_translators() -> Iterator[TranslatorSpec]:
    yield TranslatorSpec(
        name="indictrans2",
        summary="Between English and 13 languages of India",
        licence="MIT",
        load=_load,
        options=SearchOptions,
        models=(
            _card("indictrans2", "indic-en", "Telugu and 12 more languages of India to English", INDIC, ("en",)),
            _card("indictrans2-en", "en-indic", "English to Telugu and 12 more languages of India", ("en",), INDIC),
        ),
        accepts=lambda checkpoint: model_folder(checkpoint) is not None,
    )
