"""Builds a checkpoint's graphs once for this processor, and loads them from the cache ever after."""

import gc
import hashlib
import io
import mmap
import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from captioner.domain.events import Progress, emit
from captioner.extension import Audio, CaptionerError, Checkpoint
from captioner.models.download import check_space
from captioner.models.hub import weight_files
from captioner.models.openvino_runtime import compile_graph, import_graph, processor_name
from captioner.storage.files import replacing, write_atomically
from captioner.storage.folders import prepared_folder
from captioner.storage.locks import exclusively
from captioner_plugins.graphs.builder import Graph
from captioner_plugins.graphs.weights import Floats, Weights

RECIPE = 4  # raise it whenever a graph changes
_SOURCE = "source"


class Network:
    """A compiled graph. Its outputs last until the next call."""

    def __init__(self, compiled: Any) -> None:
        self._request = compiled.create_infer_request()

    def __call__(self, *inputs: Any) -> Sequence[Any]:
        return tuple(self._request.infer(inputs, share_inputs=True, share_outputs=True).to_tuple())

    def reset(self) -> None:
        self._request.reset_state()


class _Stored(Network):
    def __init__(self, path: Path, threads: int | None) -> None:
        with path.open("rb") as file:
            exported = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        super().__init__(import_graph(exported, threads))
        self._exported, self._calls = exported, 0

    def __call__(self, *inputs: Any) -> Sequence[Any]:
        outputs = super().__call__(*inputs)
        self._calls += 1
        # Early calls copy the weights into the kernels' own order. The file's pages need not stay with us.
        if self._calls.bit_count() == 1 and sys.platform == "linux":
            self._exported.madvise(mmap.MADV_DONTNEED)
        return outputs


class _Probed(Network):
    """Keeps the range of every linear layer's input."""

    def __init__(self, compiled: Any, widths: Sequence[int]) -> None:
        super().__init__(compiled)
        self._edges = np.cumsum(widths)
        self._low, self._high = np.zeros((2, self._edges[-1]), np.float32)

    def __call__(self, *inputs: Any) -> Sequence[Any]:
        *outputs, (low, high) = super().__call__(*inputs)
        self._low, self._high = np.minimum(self._low, low), np.maximum(self._high, high)
        return outputs

    def ranges(self) -> list[Floats]:
        return np.split(np.stack([self._low, self._high]), self._edges[:-1], axis=1)


Networks: TypeAlias = Mapping[str, Network]
Builders: TypeAlias = Mapping[str, Callable[[Graph], Any]]
Exercise: TypeAlias = Callable[[Networks, Sequence[Audio]], object]


def load_networks(checkpoint: Checkpoint, builders: Builders, exercise: Exercise, threads: int | None) -> Networks:
    """`exercise` runs first drafts of the networks over sample clips, to find the range of their activations."""
    files = weight_files(checkpoint.folder)
    if not files:
        raise CaptionerError(f"{checkpoint.folder} holds no complete weights. Download or save the model again.")
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    identity = repr((RECIPE, processor_name(), stamps, checkpoint.config))
    folder = prepared_folder(checkpoint.folder) / hashlib.sha256(identity.encode()).hexdigest()[:16]
    paths = {name: folder / f"{name}.blob" for name in builders}
    if (networks := _imported(paths, threads)) is None:
        with exclusively(folder.parent, f"Waiting while another process prepares {checkpoint.name}"):
            if (networks := _imported(paths, threads)) is None:
                shutil.rmtree(folder.parent, ignore_errors=True)  # older recipes, and what a kill left behind
                _sweep(folder.parent.parent)
                folder.mkdir(parents=True, exist_ok=True)
                write_atomically(folder.parent / _SOURCE, bytes(checkpoint.folder))
                check_space(folder, sum(size for _, size, _ in stamps) // 2, checkpoint.name)
                _prepare(checkpoint, builders, exercise, paths, threads)
                networks = _imported(paths, threads)
    if networks is None:
        raise CaptionerError(f"OpenVINO cannot load the prepared {checkpoint.name}. Add --option runtime=torch.")
    return networks


def _imported(paths: Mapping[str, Path], threads: int | None) -> Networks | None:
    try:
        return {name: _Stored(path, threads) for name, path in paths.items()}
    except (OSError, ValueError, RuntimeError):  # missing or damaged
        return None


def _sweep(cache: Path) -> None:
    """Remove what was prepared from checkpoints that are gone."""
    for source in cache.glob(f"*/{_SOURCE}"):
        with suppress(OSError):
            if not Path(os.fsdecode(source.read_bytes())).exists():
                shutil.rmtree(source.parent)


def _prepare(
    checkpoint: Checkpoint, builders: Builders, exercise: Exercise, paths: Mapping[str, Path], threads: int | None
) -> None:
    task = f"Preparing {checkpoint.name} for this computer (once)"
    weights = Weights(checkpoint, lambda share: emit(Progress(task, share, 2.5)))
    ranges = _measure(weights, builders, exercise, threads)
    gc.collect()  # the drafts are as large as what comes next
    for name, build in builders.items():
        blob = io.BytesIO()
        compile_graph(build(Graph(weights, ranges[name])), threads).export_model(blob)
        with replacing(paths[name]) as draft:
            draft.write_bytes(blob.getbuffer())
    emit(Progress(task, 1, 1))


def _measure(weights: Weights, builders: Builders, exercise: Exercise, threads: int | None) -> dict[str, list[Floats]]:
    drafts = {}
    for name, build in builders.items():
        graph = Graph(weights, None)
        drafts[name] = _Probed(compile_graph(build(graph), threads), graph.probe_widths)
    exercise(drafts, _sample_clips())
    return {name: draft.ranges() for name, draft in drafts.items()}


def _sample_clips() -> list[Audio]:
    """Synthesised speech: clean, and higher in pitch under noise."""
    from captioner.audio.media import load_audio
    from captioner_resources import SAMPLE_CLIP

    clean = load_audio(SAMPLE_CLIP, track=1)
    higher = np.interp(np.arange(0, len(clean), 1.3), np.arange(len(clean)), clean)
    noise = np.random.default_rng(0).normal(0, clean.std() / 6, len(higher))
    return [clean, (higher + noise).astype(np.float32)]
