"""Translation by a service's chat model."""

from collections.abc import Sequence

from captioner.extension import Translator
from captioner_plugins.service.client import Service
from captioner_plugins.service.parallel import in_parallel
from captioner_plugins.translators import prompting

_THINKING_TOKENS = 1500  # reasoning models count their thoughts against the limit


class ServiceTranslator(Translator):
    batch_size = 8

    def __init__(self, url: str | None, model: str | None) -> None:
        self._url, self._model = url, model
        Service.configured(url)

    def translate(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        service = Service.configured(self._url)  # Settings may have changed since this was loaded

        def ask(sentence: str) -> str:
            limit = prompting.token_allowance(sentence) + _THINKING_TOKENS
            reply = service.chat(prompting.translation_prompt(sentence, target), self._model, limit)
            return prompting.translation_in(reply)

        return in_parallel(ask, sentences)
