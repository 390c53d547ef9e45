"""BERTScore's F1, without idf weights or rescaling."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from captioner.domain.errors import UsageError
from captioner.domain.events import Notice, emit
from captioner.extension import MeanMetric, Setup, Task
from captioner.extension.metrics import Row
from captioner.models import hub, torch_runtime
from captioner_plugins.metrics import ENGLISH_ENCODER, MULTILINGUAL_ENCODER

_LAYERS = {"roberta-base": 10, "roberta-large": 17, "xlm-roberta-base": 9, "xlm-roberta-large": 17}
_BATCH_TOKENS = 1024
_LEAD = 10  # how many times likelier than English another language must be


class BertScore(MeanMetric):
    batch_size = 48

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._cut = False

    def prepare(self, task: Task) -> None:
        super().prepare(task)
        options = self._setup.options
        self._name = options.encoder or str((ENGLISH_ENCODER if _is_english(task) else MULTILINGUAL_ENCODER).repo)
        self._layer = _LAYERS.get(self._name.rpartition("/")[2]) if options.layer is None else options.layer
        if self._layer is None:
            raise UsageError(f"BERTScore has no usual layer for {self._name}. Add --option bertscore.layer=N.")
        checkpoint = hub.fetch(self._name)
        if self._layer > (layers := checkpoint.config.get("num_hidden_layers", self._layer)):
            raise UsageError(f"{self._name} has {layers} layers. Choose a layer up to that.")

        from transformers import AutoModel, AutoTokenizer

        spaced = {"add_prefix_space": True} if checkpoint.config.get("model_type") == "roberta" else {}
        self._tokenizer = torch_runtime.from_pretrained(AutoTokenizer, checkpoint, **spaced)
        self._model = torch_runtime.load_model(AutoModel, checkpoint, self._setup.device, self._setup.threads)
        encoder: Any = getattr(self._model, "encoder", None)
        if hasattr(encoder, "layer"):
            encoder.layer = encoder.layer[: max(self._layer, 1)]  # the layers above are never looked at
        self._window = min(self._tokenizer.model_max_length, 512) - 2

    def statistics(self, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Sequence[Row]:
        self._vectors = self._embed({text.strip() for text in chain(hypotheses, *references)} - {""})
        return super().statistics(hypotheses, references)

    def rate(self, hypothesis: str, reference: str) -> float:
        if hypothesis.strip() not in self._vectors or reference.strip() not in self._vectors:
            return 0.0
        given, wanted = self._vectors[hypothesis.strip()], self._vectors[reference.strip()]
        precision, recall = _closeness(given, wanted), _closeness(wanted, given)
        return 200 * precision * recall / (precision + recall) if precision + recall else 0.0

    def _embed(self, texts: set[str]) -> dict[str, list[Any]]:
        """Unit vectors for each window of each text, its start and end tokens included."""
        import torch

        tokenizer, windows = self._tokenizer, []
        for text in sorted(texts):
            first, *ids, last = tokenizer(text, split_special_tokens=True)["input_ids"]
            windows += [(text, [first, *ids[at : at + self._window], last]) for at in range(0, len(ids), self._window)]
            if len(ids) > self._window and not self._cut:
                self._cut = True
                emit(Notice(f"BERTScore reads segments of over {self._window} tokens in several windows."))
        windows.sort(key=lambda window: len(window[1]))
        vectors: dict[str, list[Any]] = {}
        while windows:
            size = max(_BATCH_TOKENS // len(windows[-1][1]), 1)
            batch, windows = windows[-size:], windows[:-size]
            inputs = tokenizer.pad({"input_ids": [ids for _, ids in batch]}, return_tensors="pt", padding_side="right")
            with torch.inference_mode():
                hidden = self._model(**inputs.to(self._model.device), output_hidden_states=True).hidden_states
            for (text, ids), rows in zip(batch, hidden[self._layer], strict=True):
                vectors.setdefault(text, []).append(torch.nn.functional.normalize(rows[: len(ids)], dim=-1))
        return vectors

    def signature(self) -> str:
        return f"model:{self._name}|layer:{self._layer}|idf:no|rescale:no|measure:f1"


def _closeness(windows: list[Any], others: list[Any]) -> float:
    """The mean of each token's greatest similarity. Start and end tokens can be matched, but are not averaged."""
    import torch

    targets = torch.cat(others).T
    return float(torch.cat([(window[1:-1] @ targets).max(dim=1).values for window in windows]).mean())


def _is_english(task: Task) -> bool:
    if task.language:
        return task.language == "en"
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    sample = " ".join(line[0][:500] for line in task.references[:100]).lower()
    chances = dict(LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True).rank(sample))
    return bool(_LEAD * chances["en"] >= max(chances.values()))
