"""The contract of a model that can be fine-tuned. The host owns the data, the optimiser and the checkpoints."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from captioner.domain.sound import Audio


@dataclass(frozen=True, slots=True)
class Label:
    """What the model should write for a clip."""

    text: str
    language: str  # the spoken one; empty if it is not known
    translate_to: str | None = None  # the language of `text`, if it is a translation


@dataclass(frozen=True, slots=True)
class Example:
    audio: Audio
    label: Label


class Trainee(ABC):
    """Making one loads no weights, so that bad data and a lack of memory are refused early."""

    max_ms: int = 30_000  # the longest clip
    learning_rate: float = 1e-5  # suits training in full
    lora_targets: Sequence[str] = ("q_proj", "k_proj", "v_proj", "out_proj")  # names of linear layers
    lora_whole: Sequence[str] = ()  # modules that are trained in full beside LoRA
    blend: float = 1  # with little data and default settings, the share of what is learnt that is kept
    model: Any = None  # a torch module, once loaded

    @abstractmethod
    def check_task(self, language: str, translate_to: str | None) -> None:
        """Raise UsageError if it cannot learn this."""

    def problem(self, label: Label, duration_ms: int) -> str | None:
        """Why it cannot learn this clip, if so."""
        return None

    @abstractmethod
    def skeleton(self) -> Any:
        """The model without weights, for counting them. It is called on torch's meta device."""

    @abstractmethod
    def activation_bytes(self, duration_ms: int) -> int:
        """Roughly the memory that a backward pass over one clip needs, beside the weights."""

    @abstractmethod
    def load(self, labels: Sequence[Label]) -> None:
        """Set `model`, ready to learn `labels`, with whatever should stay fixed frozen."""

    def pace(self, weights: str) -> float:
        """The share of the learning rate at which the named weights learn."""
        return 1

    def group(self, examples: Sequence[Example]) -> Sequence[Sequence[Example]]:
        """A batch's examples as the groups that share a backward pass."""
        return [[example] for example in examples]

    @abstractmethod
    def loss(self, group: Sequence[Example], augment: bool) -> tuple[Any, int]:
        """The loss as a tensor, summed over the labels' tokens, and their count. `augment` allows masking."""

    @abstractmethod
    def predict(self, examples: Sequence[Example]) -> Sequence[str]:
        """What the model now writes for each clip."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write `model` and its processor as an ordinary checkpoint."""
