"""A model with its optimiser: one step, one evaluation. Several processes each take a share of the clips."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import soxr
import torch
from accelerate.utils import gather_object, set_seed

from captioner.audio.media import load_audio
from captioner.corpus.clips import Clip
from captioner.corpus.training.recipe import Recipe, Take
from captioner.domain.events import Progress, emit
from captioner.domain.sound import SAMPLE_RATE, SAMPLES_PER_MS
from captioner.extension.training import Example, Label, Trainee

_LORA_RANK = 16
_SMALL_MODEL = 5_000_000  # weights; below this, half precision saves no time
_PREDICTED_AT_ONCE = 8


class Learner:
    def __init__(
        self,
        trainee: Trainee,
        recipe: Recipe,
        label_of: Callable[[Clip], Label],
        clips: Sequence[Clip],
        accelerator: Any,
    ) -> None:
        """`clips` are all that it will learn."""
        self._trainee, self._recipe, self._label_of, self._accelerator = trainee, recipe, label_of, accelerator
        set_seed(recipe.seed % 2**32)
        trainee.load([label_of(clip) for clip in clips])
        self._adapted = _with_lora(trainee) if recipe.lora else None
        self._model = trainee.model.to(accelerator.device)
        self.weights = {name: weights for name, weights in self._model.named_parameters() if weights.requires_grad}
        self._base = {name: each.detach().clone() for name, each in self.weights.items() if recipe.blend < 1}
        by_pace: dict[float, list[Any]] = {}
        for name, weights in self.weights.items():
            by_pace.setdefault(trainee.pace(name), []).append(weights)
        groups = [{"params": weights, "pace": pace} for pace, weights in by_pace.items()]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
        self._bfloat16 = sum(each.numel() for each in self._model.parameters()) > _SMALL_MODEL and _has_bfloat16(
            accelerator.device
        )

    def step(self, step: int, batch: Sequence[Take]) -> float:
        """Returns the loss for each token. If that is not finite, nothing is learnt."""
        set_seed((self._recipe.seed * 1_000_003 + step * 4_099 + self._accelerator.process_index) % 2**32)
        self._model.train()
        loss, tokens = self._summed(self._losses(list(map(self._example, self._own(batch))), learn=True))
        for weights in self.weights.values():
            gradient = torch.zeros_like(weights) if weights.grad is None else weights.grad
            if self._accelerator.num_processes > 1:
                gradient = self._accelerator.reduce(gradient, "sum")
            weights.grad = gradient.div_(tokens)
        norm = torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        if torch.isfinite(norm):
            for group in self.optimiser.param_groups:
                group["lr"] = group["pace"] * self._recipe.rate_at(step)
            self.optimiser.step()
        self.optimiser.zero_grad()
        return loss / tokens

    def evaluate(self, clips: Sequence[Clip]) -> tuple[float, list[str]]:
        """The loss for each token, and what the model writes for each clip."""
        self._model.eval()
        own = self._own(sorted(enumerate(clips), key=lambda pair: (pair[1].language or "", pair[1].duration_ms)))
        losses: list[tuple[float, int]] = []
        texts: list[tuple[int, str]] = []
        for _, same_language in groupby(own, key=lambda pair: pair[1].language):
            run = list(same_language)
            for at in range(0, len(run), _PREDICTED_AT_ONCE):
                emit(Progress("Scoring the dev set", len(texts), len(own)))
                indices, chunk = zip(*run[at : at + _PREDICTED_AT_ONCE], strict=True)
                examples = [self._example(Take(clip, 1)) for clip in chunk]
                with torch.no_grad():
                    losses += self._losses(examples, learn=False)
                    with self._autocast():
                        texts += zip(indices, self._trainee.predict(examples), strict=True)
        loss, tokens = self._summed(losses)
        return loss / tokens, [text for _, text in sorted(gather_object(texts))]

    @contextmanager
    def blended(self) -> Iterator[None]:
        """Within the block, the weights are those of a checkpoint: drawn back towards the base model's."""
        trained = {name: self.weights[name].detach().clone() for name in self._base}
        self.set_weights({name: base.lerp(trained[name], self._recipe.blend) for name, base in self._base.items()})
        try:
            yield
        finally:
            self.set_weights(trained)

    def set_weights(self, saved: dict[str, Any]) -> None:
        with torch.no_grad():
            for name, weights in saved.items():
                self.weights[name].copy_(weights)

    def save(self, folder: Path) -> None:
        """As an ordinary checkpoint. This ends the training."""
        if self._adapted:
            self._trainee.model = self._adapted.merge_and_unload()
        self._trainee.save(folder)

    def _own(self, items: Sequence[Any]) -> Sequence[Any]:
        return items[self._accelerator.process_index :: self._accelerator.num_processes]

    def _example(self, take: Take) -> Example:
        audio = load_audio(take.clip.audio)
        if take.speed != 1:
            audio = soxr.resample(audio, SAMPLE_RATE * take.speed, SAMPLE_RATE)
        return Example(audio[: self._recipe.max_ms * SAMPLES_PER_MS], self._label_of(take.clip))

    def _losses(self, examples: Sequence[Example], learn: bool) -> list[tuple[float, int]]:
        """Each pass's summed loss and its tokens."""
        losses = []
        for group in self._trainee.group(examples):
            with self._autocast():
                loss, tokens = self._trainee.loss(group, augment=learn and self._recipe.augment)
            if learn:
                self._accelerator.backward(loss)
            losses.append((loss.item(), tokens))
        return losses

    def _summed(self, losses: list[tuple[float, int]]) -> tuple[float, int]:
        everyones = gather_object(losses)
        return sum(loss for loss, _ in everyones), sum(tokens for _, tokens in everyones)

    def _autocast(self) -> Any:
        return torch.autocast(self._accelerator.device.type, torch.bfloat16, enabled=self._bfloat16)


def _with_lora(trainee: Trainee) -> Any:
    """Changes the model in place. What is returned can merge the adapters into it."""
    from peft import LoraConfig, get_peft_model

    config = LoraConfig(r=_LORA_RANK, lora_alpha=2 * _LORA_RANK, target_modules=list(trainee.lora_targets))
    adapted = get_peft_model(trainee.model, config)
    for name in trainee.lora_whole:
        trainee.model.get_submodule(name).requires_grad_(True)
    return adapted


def _has_bfloat16(device: Any) -> bool:
    """Only in hardware: emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
