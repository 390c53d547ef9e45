"""Sentences and capitals for recognisers that write none."""

from collections.abc import Iterator

from pydantic import Field

from captioner.domain.choices import Choices
from captioner.extension import Enricher, EnricherSpec, Options, Recogniser, Setup, hookimpl


class PunctuationOptions(Options):
    punctuate: bool = Field(True, description="Add sentences and capitals where the recogniser writes none")
    punctuation_model: str = Field(
        "",
        description="A token classifier, such as oliverguhr/fullstop-punctuation-multilingual-base (1.1 GB); "
        "if empty, pauses and grammar decide",
    )


def _load(setup: Setup) -> Enricher:
    from captioner_plugins.punctuation.enricher import Punctuation

    if setup.options.punctuation_model:
        from captioner_plugins.punctuation.classifier import Classifier

        return Punctuation(Classifier(setup.options.punctuation_model, setup.device, setup.threads).marks)
    from captioner_plugins.punctuation.rules import marks

    return Punctuation(marks)


def _wanted(choices: Choices, recogniser: Recogniser) -> bool:
    return not recogniser.punctuates and bool(dict(_SPEC.parse_options(choices.options))["punctuate"])


_SPEC = EnricherSpec(
    name="punctuation",
    summary="Sentences and capitals for recognisers that write none",
    licence="MIT",
    options=PunctuationOptions,
    load=_load,
    wanted=_wanted,
)


@hookimpl
def captioner_enrichers() -> Iterator[EnricherSpec]:
    yield _SPEC
