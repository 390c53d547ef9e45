"""Running graphs on the processor with OpenVINO."""

from functools import cache
from typing import Any


@cache
def _core() -> Any:
    import openvino

    return openvino.Core()


def compile_graph(model: Any, threads: int | None, **properties: Any) -> Any:
    """`model` is a graph or the path of one. Floats stay float32, so that every processor gives like results."""
    settings = {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False, "INFERENCE_NUM_THREADS": threads or 0}
    return _core().compile_model(model, "CPU", settings | properties)
