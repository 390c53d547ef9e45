"""Running graphs on the processor with OpenVINO."""

import mmap
from functools import cache
from typing import Any

import numpy as np


@cache
def _core() -> Any:
    import openvino

    return openvino.Core()


@cache
def has_bfloat16() -> bool:
    """Whether the processor computes with it, at twice the speed of float32."""
    return bool(_core().get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name() == "bf16")


def processor_name() -> str:
    """What a compiled graph depends on, besides the graph."""
    import openvino

    about = (_core().get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES"))
    return " ".join(map(str, (openvino.get_version(), *about)))


def compile_graph(model: Any, threads: int | None) -> Any:
    """`model` is a graph or the path of one."""
    return _core().compile_model(model, "CPU", _settings(threads))


def import_graph(exported: mmap.mmap, threads: int | None) -> Any:
    """A graph that was compiled earlier. Its weights are not copied, so `exported` must outlive it."""
    import openvino

    blob = openvino.Tensor(np.frombuffer(exported, np.uint8), shared_memory=True)
    return _core().import_model(blob, "CPU", _settings(threads))


def _settings(threads: int | None) -> dict[str, Any]:
    # Either way, OpenVINO narrows no floats of its own accord.
    precision = "dynamic" if has_bfloat16() else "f32"
    return {"INFERENCE_PRECISION_HINT": precision, "ENABLE_CPU_PINNING": False, "INFERENCE_NUM_THREADS": threads or 0}
