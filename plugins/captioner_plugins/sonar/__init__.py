"""SONAR: Telugu speech to text in any language, by way of one vector for each sentence."""

from collections.abc import Iterator

from captioner.extension import ModelCard, Recogniser, RecogniserSpec, Setup, hookimpl
from captioner_plugins.sonar.environment import LICENCE, SIZE_MB, Environment
from captioner_plugins.translators.codes import FLORES


def _load(setup: Setup) -> Recogniser:
    from captioner_plugins.sonar.recogniser import SonarRecogniser

    return SonarRecogniser(setup)


@hookimpl
def captioner_recognisers() -> Iterator[RecogniserSpec]:
    yield RecogniserSpec(
        name="sonar",
        summary="SONAR, in an environment and process of its own",
        licence="MIT",
        load=_load,
        models=(
            ModelCard(  # never a default, because of its licence
                name="sonar",
                summary="Translates Telugu speech directly; installs an environment of its own (not on Windows)",
                own_files=Environment(),
                licence=LICENCE,
                size_mb=SIZE_MB,
                languages=("te",),
                translates_to=FLORES.keys(),
            ),
        ),
        word_times=False,
    )
