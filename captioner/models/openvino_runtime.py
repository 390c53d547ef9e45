"""Running graphs on the processor with OpenVINO."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np


@cache
def _core() -> Any:
    import openvino

    return openvino.Core()


def processor_name() -> str:
    """What a compiled graph depends on, besides the graph."""
    import openvino

    about = (_core().get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES"))
    return " ".join(map(str, (openvino.get_version(), *about)))


def compile_graph(model: Any, threads: int | None, **properties: Any) -> Any:
    """`model` is a graph or the path of one."""
    return _core().compile_model(model, "CPU", _settings(threads) | properties)


def import_graph(path: Path, threads: int | None) -> Any:
    """A compiled graph that was exported to a file. The file is mapped, not read."""
    import openvino

    blob = np.memmap(path, np.uint8, "c")
    compiled = _core().import_model(openvino.Tensor(blob, shared_memory=True), "CPU", _settings(threads))
    _mapped.append(blob)
    return compiled


_mapped: list[Any] = []


def _settings(threads: int | None) -> dict[str, Any]:
    # Floats stay float32, so that every processor gives like results.
    return {"INFERENCE_PRECISION_HINT": os.environ.get("X_PREC", "f32"), "ENABLE_CPU_PINNING": False, "INFERENCE_NUM_THREADS": threads or 0, "PERF_COUNT": bool(os.environ.get("PROF"))}
