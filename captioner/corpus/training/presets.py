"""Named training configurations."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from captioner.domain.errors import UsageError
from captioner_resources import FOLDER


@dataclass(frozen=True)
class Preset:
    name: str
    summary: str
    unverified: float
    learning_rate: float
    batch_size: int
    warmup_steps: int
    ours: Sequence[str] = ()  # the values that the paper leaves open

    def __str__(self) -> str:
        def value(name: str) -> str:
            return f"{getattr(self, name):g}".replace("e-0", "e-") + (" (ours)" if name in self.ours else "")

        return (
            f"{self.summary}: learning rate {value('learning_rate')}, batch {value('batch_size')}, "
            f"{value('warmup_steps')} warm-up steps"
        )


@cache
def presets() -> dict[str, Preset]:
    tables = tomllib.loads((FOLDER / "training-presets.toml").read_text(encoding="utf-8"))
    return {name: Preset(name, **table) for name, table in tables.items()}


def find_preset(name: str | int) -> Preset:
    try:
        return presets()[str(name).lower().removeprefix("preset").strip(" -_")]
    except KeyError:
        raise UsageError(f"There is no preset '{name}'. Choose one of {', '.join(presets())}.") from None
