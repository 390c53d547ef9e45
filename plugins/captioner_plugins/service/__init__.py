"""An OpenAI-compatible service as recogniser or translator. It is used only when chosen by name."""

from collections.abc import Iterator

from pydantic import Field

from captioner.extension import Options, Recogniser, RecogniserSpec, Setup, Translator, TranslatorSpec, hookimpl

_LICENCE = "the service's own terms"


class _Address(Options):
    url: str | None = Field(None, description="The service's address, in place of the one in Settings")


class SpeechOptions(_Address):
    speech_model: str | None = Field(None, description="The service's name for its speech model")


class ChatOptions(_Address):
    chat_model: str | None = Field(None, description="The service's name for its chat model")


def _load_recogniser(setup: Setup) -> Recogniser:
    from captioner_plugins.service.recogniser import ServiceRecogniser

    return ServiceRecogniser(setup.options.url, setup.options.speech_model)


def _load_translator(setup: Setup) -> Translator:
    from captioner_plugins.service.translator import ServiceTranslator

    return ServiceTranslator(setup.options.url, setup.options.chat_model)


@hookimpl
def captioner_recognisers() -> Iterator[RecogniserSpec]:
    summary = "Sends the speech to the OpenAI-compatible service that you set up"
    yield RecogniserSpec(
        name="service",
        summary=summary,
        licence=_LICENCE,
        load=_load_recogniser,
        options=SpeechOptions,
        word_times=False,
    )


@hookimpl
def captioner_translators() -> Iterator[TranslatorSpec]:
    summary = "Sends the text to the OpenAI-compatible service that you set up"
    yield TranslatorSpec(name="service", summary=summary, licence=_LICENCE, load=_load_translator, options=ChatOptions)
