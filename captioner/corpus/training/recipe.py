"""How to train: what the user asked for, then the preset, then defaults that suit the amount of data."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from captioner.corpus.clips import Clip, total_ms
from captioner.corpus.training.presets import find_preset
from captioner.domain.errors import UsageError

MAX_EPOCHS = 1_000
_HOUR_MS = 3_600_000
_PASS_MS = 30_000
_LORA_BOOST = 8  # adapters start from nothing, and need larger steps
_SPEED_CHANGE = 0.12
# Hours of speech up to which a row applies: epochs, and the half-minutes of speech in a batch.
_BY_AMOUNT = ((0.25, 5, 1), (1, 4, 1), (10, 4, 4), (math.inf, 3, 8))


@dataclass(frozen=True)
class Wishes:
    """None leaves a value to the preset or the default."""

    preset: str | None = None
    lora: bool = False
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    unverified: float | None = None
    augment: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {"epochs": (1, MAX_EPOCHS), "learning_rate": (1e-12, 1), "batch_size": (1, 4096)}
        for name, (least, most) in (limits | {"unverified": (0, math.inf)}).items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise UsageError(f"The {name.replace('_', ' ')} must be from {least:g} to {most:g}, not {value:g}.")
        if self.preset is not None:
            preset = find_preset(self.preset)
            object.__setattr__(self, "preset", preset.name)
            for name in ("learning_rate", "batch_size", "unverified"):
                if getattr(self, name) is None:
                    object.__setattr__(self, name, getattr(preset, name))


class Take(NamedTuple):
    """A clip as it is played in one epoch."""

    clip: Clip
    speed: float


@dataclass(frozen=True)
class Recipe:
    lora: bool
    epochs: int
    learning_rate: float
    batch_size: int | None  # in clips; or else a batch is filled up to `batch_ms`
    batch_ms: int
    max_ms: int
    augment: bool
    seed: int
    steps: int = 0
    warmup_steps: int = 0
    blend: float = 1  # a checkpoint lies this far from the base model towards the trained weights

    def batches(self, clips: Sequence[Clip]) -> Iterator[list[Take]]:
        """The same every time, so that a run can resume."""
        chance = random.Random(self.seed)
        change = _SPEED_CHANGE if self.augment else 0
        batch: list[Take] = []
        held_ms = 0.0
        for _ in range(self.epochs):
            for clip in chance.sample(clips, len(clips)):
                duration_ms = clip.duration_ms or 0
                speed = max(1 + chance.uniform(-change, change), min(duration_ms / self.max_ms * 1.01, 1))
                full = (
                    len(batch) == self.batch_size if self.batch_size else held_ms + duration_ms / speed > self.batch_ms
                )
                if batch and (full or len(batch) == len(clips)):
                    yield batch
                    batch, held_ms = [], 0
                batch.append(Take(clip, speed))
                held_ms += duration_ms / speed
        yield batch

    def rate_at(self, step: int) -> float:
        """A linear rise, then a linear fall. Steps count from 1."""
        fall = (self.steps - step + 1) / max(self.steps - self.warmup_steps, 1)
        return self.learning_rate * (step / self.warmup_steps if step <= self.warmup_steps else fall)


def make_recipe(wishes: Wishes, train: Sequence[Clip], learning_rate: float, max_ms: int, processes: int = 1) -> Recipe:
    """`learning_rate` and `max_ms` are the model's own."""
    _, epochs, passes = next(row for row in _BY_AMOUNT if total_ms(train) <= row[0] * _HOUR_MS)
    recipe = Recipe(
        lora=wishes.lora,
        epochs=wishes.epochs or epochs,
        learning_rate=wishes.learning_rate or learning_rate * (_LORA_BOOST if wishes.lora else 1),
        batch_size=wishes.batch_size,
        batch_ms=_PASS_MS * max(passes, processes),
        max_ms=max_ms,
        augment=wishes.augment,
        seed=wishes.seed,
    )
    steps = sum(1 for _ in recipe.batches(train))
    warmup = find_preset(wishes.preset).warmup_steps if wishes.preset else min(steps // 10, 500)
    return replace(recipe, steps=steps, warmup_steps=warmup)
