"""Marks from a token classifier whose labels name the mark after a word, as the FullStop models' do."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from captioner.domain.errors import UsageError
from captioner.extension import Checkpoint, Word
from captioner.models import hub
from captioner.models.torch_runtime import from_pretrained, load_model

_MARKS = (".", ",", "?", ":")
_WINDOW, _MARGIN = 100, 20  # words that are marked at once, and words of context on either side


class Classifier:
    def __init__(self, name: str, device: str, threads: int | None) -> None:
        checkpoint = hub.fetch(name, check=_check)
        _check(checkpoint)
        self._tokenizer, self._model = _load(checkpoint, device, threads)

    def marks(self, words: Sequence[Word], language: str | None) -> list[str]:
        texts, found = [word.text.lower() for word in words], []
        for start in range(0, len(texts), _WINDOW):
            before = min(start, _MARGIN)
            found += self._window(texts[start - before : start + _WINDOW + _MARGIN])[before : before + _WINDOW]
        return found

    def _window(self, texts: list[str]) -> list[str]:
        import torch

        tokens = self._tokenizer(texts, is_split_into_words=True, truncation=True, max_length=512, return_tensors="pt")
        with torch.inference_mode():
            labels = self._model(**tokens.to(self._model.device)).logits[0].argmax(-1).tolist()
        # A word's last token has its mark.
        by_word = {at: self._model.config.id2label[label] for at, label in zip(tokens.word_ids(), labels, strict=True)}
        return [mark if (mark := by_word.get(at, "")) in _MARKS else "" for at in range(len(texts))]


def _check(checkpoint: Checkpoint) -> None:
    if "." not in checkpoint.config.get("id2label", {}).values():
        raise UsageError(f"'{checkpoint.name}' is not a punctuation model. Choose one whose labels are the marks.")


@lru_cache(maxsize=1)
def _load(checkpoint: Checkpoint, device: str, threads: int | None) -> tuple[Any, Any]:
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    model = load_model(AutoModelForTokenClassification, checkpoint, device, threads)
    return from_pretrained(AutoTokenizer, checkpoint), model
