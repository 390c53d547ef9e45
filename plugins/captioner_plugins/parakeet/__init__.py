"""NVIDIA's Parakeet TDT: the default for its 25 European languages."""

from collections.abc import Iterator

from captioner.extension import ModelCard, Recogniser, RecogniserSpec, Setup, hookimpl
from captioner_plugins.decoding.runtime import RuntimeOptions

LANGUAGES = frozenset("bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk".split())  # noqa: SIM905


def _load(setup: Setup) -> Recogniser:
    from captioner_plugins.parakeet.recogniser import load

    return load(setup)


@hookimpl
def captioner_recognisers() -> Iterator[RecogniserSpec]:
    yield RecogniserSpec(
        name="parakeet",
        summary="Parakeet TDT checkpoints",
        licence="MIT",
        load=_load,
        options=RuntimeOptions,
        accepts=lambda checkpoint: checkpoint.config.get("model_type") == "parakeet_tdt",
        models=(
            ModelCard(
                name="parakeet",
                summary="The quickest and most accurate for 25 European languages",
                repo="nvidia/parakeet-tdt-0.6b-v3",
                licence="CC-BY-4.0",
                size_mb=2510,
                languages=LANGUAGES,
                rank=100,
            ),
        ),
    )
