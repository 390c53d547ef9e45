"""Running graphs on the processor with OpenVINO."""

import mmap
from functools import cache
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


def import_graph(exported: mmap.mmap, threads: int | None) -> Any:
    """A graph that was compiled earlier. Its weights are not copied, so `exported` must outlive it."""
    import openvino

    blob = openvino.Tensor(np.frombuffer(exported, np.uint8), shared_memory=True)
    return _core().import_model(blob, "CPU", _settings(threads))


def _settings(threads: int | None) -> dict[str, Any]:
    # Floats stay float32, so that every processor gives like results.
    return {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False, "INFERENCE_NUM_THREADS": threads or 0}
