"""A checkpoint's tensors, read one at a time."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from captioner.extension import CaptionerError, Checkpoint
from captioner.models.hub import weight_files

Floats: TypeAlias = NDArray[np.float32]


class Weights:
    """`on_read` is told how many times over the tensors have been read so far."""

    def __init__(self, checkpoint: Checkpoint, on_read: Callable[[float], None]) -> None:
        self._name, self._on_read, self._reads = checkpoint.name, on_read, 0
        self._readers: dict[str, Callable[[], Any]] = {}
        for path in weight_files(checkpoint.folder):
            self._readers |= _safetensors(path) if path.suffix == ".safetensors" else _pickled(path)

    def __contains__(self, name: str) -> bool:
        return name in self._readers

    def __getitem__(self, name: str) -> Floats:
        if name not in self:
            raise CaptionerError(f"'{self._name}' lacks the weights {name}. Download or save the model again.")
        self._reads += 1
        self._on_read(self._reads / len(self._readers))
        return np.array(self._readers[name]().float().numpy())

    def layer(self, *names: str) -> tuple[Floats, Floats]:
        """The weight and bias of a layer, or of several that read the same input. A missing bias is zero."""
        weights = [self[f"{name}.weight"] for name in names]
        biases = [
            self[f"{name}.bias"] if f"{name}.bias" in self else np.zeros(len(weight), np.float32)
            for name, weight in zip(names, weights, strict=True)
        ]
        return np.concatenate(weights), np.concatenate(biases)


def _safetensors(path: Path) -> dict[str, Callable[[], Any]]:
    from safetensors import safe_open

    def read(name: str) -> Any:
        with safe_open(path, "pt") as file:  # opened anew, so that what has been read does not stay in memory
            return file.get_tensor(name)

    with safe_open(path, "pt") as file:
        return {name: partial(read, name) for name in file.keys()}  # noqa: SIM118


def _pickled(path: Path) -> dict[str, Callable[[], Any]]:
    import torch

    tensors = torch.load(path, map_location="cpu", weights_only=True)
    return {name: partial(tensors.get, name) for name in tensors}
