"""Linear layers in int8. They are 1x1 convolutions, OpenVINO's only int8 kernel that is quick on every x86."""

import platform
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import openvino
import openvino.opset13 as op

from captioner.models.openvino_runtime import compile_graph
from captioner_plugins.graphs.weights import Floats

Node: TypeAlias = Any

_SMOOTHING = 0.5  # the share of a loud channel's range that moves into the weights
_HEADROOM = 1.5  # a fixed scale reaches this far beyond the loudest value of the sample


def has_int8() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


@cache
def sums_saturate() -> bool:
    """Without VNNI, the products of two neighbouring channels must add up within 16 bits."""
    frames = op.parameter([1, 64, 1, 64], np.float32)
    total = _integer_product(frames, np.full((64, 64), 127, np.int8), np.ones(64, np.float32), -1)
    result = compile_graph(openvino.Model([total], [frames]), 1)(np.ones((1, 64, 1, 64), np.float32))[0]
    return bool(result.min() < 0.99 * 64 * 127 * 255)


def per_channel(values: Floats) -> Floats:
    return np.asarray(values, np.float32).reshape(1, -1, 1, 1)


def linear(frames: Node, weight: Floats, bias: Floats, ranges: Floats | None, fixed: bool) -> Node:
    """`ranges` holds the least and greatest value of each input channel over the sample, if that has been run.

    Each frame is scaled by its own peak, unless the scale is `fixed`. That is quicker, and suits normalised input.
    """
    if not has_int8():
        return op.add(_convolve(frames, op.constant(weight[:, :, None, None])), per_channel(bias))
    if ranges is not None:
        low, high = ranges
        centre = (low + high) / 2 * fixed
        reach = np.maximum(high - centre, centre - low)
        reach = np.maximum(reach, np.median(reach) / 2 + 1e-6)  # the sample may have left a channel quiet
        column = np.sqrt(np.square(weight).mean(axis=0))
        spread = reach**_SMOOTHING / np.maximum(column, column.mean() / 8 + 1e-9) ** (1 - _SMOOTHING)
        spread *= (reach / spread).max() * _HEADROOM
        frames = op.multiply(op.subtract(frames, per_channel(centre)) if fixed else frames, per_channel(1 / spread))
        weight, bias = weight * spread, bias + weight @ centre
        if fixed:
            return _product(frames, weight, bias)
    peak = op.add(op.reduce_max(op.abs(frames), [1], True), np.float32(1e-9))
    product = _product(op.multiply(frames, op.divide(np.float32(1), peak)), weight, np.zeros_like(bias))
    return op.add(op.multiply(product, peak), per_channel(bias))


def _product(frames: Node, weight: Floats, bias: Floats) -> Node:
    """For frames within [-1, 1]."""
    step = np.abs(weight).max(axis=1) / 127
    if sums_saturate():
        step = np.maximum(step, (np.abs(weight[:, :-1:2]) + np.abs(weight[:, 1::2])).max(axis=1) / 127)
    step = np.maximum(step, 1e-12)
    integers = np.rint(weight / step[:, None]).astype(np.int8)
    scale = (step / 127).astype(np.float32)
    offset = 128 * scale * integers.sum(axis=1)
    return op.add(_integer_product(frames, integers, scale, -128 / 127), per_channel(bias - offset))


def _integer_product(frames: Node, integers: Any, scale: Floats, lowest: float) -> Node:
    """Frames from `lowest` to 1 become bytes from 0 to 255."""
    levels = op.fake_quantize(frames, *map(np.float32, (lowest, 1, 0, 255)), 256)
    weight = op.convert(op.constant(integers[:, :, None, None]), np.float32)
    return _convolve(levels, op.multiply(weight, scale[:, None, None, None]))


def _convolve(frames: Node, weight: Node) -> Node:
    return op.convolution(frames, weight, [1, 1], [0, 0], [0, 0], [1, 1])
