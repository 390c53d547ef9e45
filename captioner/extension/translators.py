"""The contract of a translator: sentences in, sentences out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from captioner.extension.specs import Spec


class Translator(ABC):
    batch_size: int = 32  # how many sentences it likes at once

    @abstractmethod
    def translate(self, sentences: Sequence[str], source: str, target: str) -> Sequence[str]:
        """One translation for each sentence, in order."""

    def supports(self, source: str, target: str) -> bool:
        return True


@dataclass(frozen=True, kw_only=True)
class TranslatorSpec(Spec[Translator]):
    pass
