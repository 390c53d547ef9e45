"""SeamlessM4T v2: speech straight to text in another language."""

from collections.abc import Iterator

from pydantic import Field

from captioner.extension import ModelCard, Options, Recogniser, RecogniserSpec, Setup, hookimpl
from captioner_plugins.training import seamless_trainee
from captioner_plugins.translators.codes import FLORES

_UNKNOWN = "sq ba fo ht ha ln lb mg mi oc sa si su tt bo tk yi"
_LANGUAGES = frozenset(FLORES) - frozenset(_UNKNOWN.split())


class SeamlessOptions(Options):
    beams: int = Field(1, ge=1, le=16, description="Translations weighed at once; more is slower")


def _load(setup: Setup) -> Recogniser:
    from captioner_plugins.seamless.recogniser import SeamlessRecogniser

    return SeamlessRecogniser(setup)


@hookimpl
def captioner_recognisers() -> Iterator[RecogniserSpec]:
    yield RecogniserSpec(
        name="seamless",
        summary="SeamlessM4T v2 checkpoints",
        licence="MIT",
        load=_load,
        options=SeamlessOptions,
        models=(
            ModelCard(  # never a default, because of its licence
                name="seamless",
                summary="SeamlessM4T v2 large: translates speech directly, Telugu included; slow without a GPU",
                repo="facebook/seamless-m4t-v2-large",
                licence="CC-BY-NC-4.0",
                size_mb=9260,
                languages=_LANGUAGES,
                translates_to=_LANGUAGES,
            ),
        ),
        accepts=lambda checkpoint: checkpoint.config.get("model_type") == "seamless_m4t_v2",
        word_times=False,
        trainee=seamless_trainee,
    )
