"""The layers that speech models are made of.

Activations are "frames" of shape [1, channels, 1, time] throughout: OpenVINO then keeps them in the layout that its
int8 kernels read, with no copies between layers.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import openvino
import openvino.opset13 as op

from captioner.extension import CaptionerError
from captioner.models.openvino_runtime import has_bfloat16
from captioner_plugins.graphs import quantise
from captioner_plugins.graphs.quantise import Node, per_channel
from captioner_plugins.graphs.weights import Floats, Weights

Config = Mapping[str, Any]

_ACTIVATIONS = {
    "gelu": lambda frames: op.gelu(frames, "erf"),
    "gelu_new": lambda frames: op.gelu(frames, "tanh"),
    "relu": op.relu,
    "silu": op.swish,
    "swish": op.swish,
}


class Graph:
    """One network in the making. Until `ranges` are known, it also reports those of its linear layers' inputs."""

    def __init__(self, weights: Weights, ranges: Sequence[Floats] | None) -> None:
        self.weights = weights
        self._ranges = ranges
        self._inputs: list[Node] = []
        self._probes: list[Node] = []

    def input(self, shape: Sequence[int], kind: Any = np.float32) -> Node:
        self._inputs.append(op.parameter(shape, kind))
        return self._inputs[-1]

    def finish(self, outputs: Sequence[Node], sinks: Sequence[Node] = ()) -> Any:
        """The probes, if any, come joined as one last output."""
        probes = [] if self._ranges is not None else [op.concat(self._probes, 1)]
        return openvino.Model([op.result(node) for node in (*outputs, *probes)], list(sinks), self._inputs)

    @property
    def probe_widths(self) -> list[int]:
        return [probe.get_output_partial_shape(0)[1].get_length() for probe in self._probes]

    def linear(self, frames: Node, layer: str | tuple[Floats, Floats], scale: float = 1, fixed: bool = False) -> Node:
        """See `quantise.linear` for `fixed`."""
        weight, bias = self.weights.layer(layer) if isinstance(layer, str) else layer
        ranges = None if self._ranges is None else self._ranges[len(self._probes)]
        self._probes.append(op.concat([op.reduce_min(frames, [2, 3]), op.reduce_max(frames, [2, 3])], 0))
        return quantise.linear(frames, weight.reshape(len(weight), -1) * scale, bias * scale, ranges, fixed)

    def norm(self, frames: Node, name: str, epsilon: float = 1e-5, axis: int = 1) -> Node:
        """Layer norm, or with `axis` 3 a norm of each channel over time."""
        weight, bias = self.weights.layer(name)
        centred = op.subtract(frames, op.reduce_mean(frames, [axis], True))
        variance = op.reduce_mean(op.multiply(centred, centred), [axis], True)
        scaled = op.multiply(centred, op.power(op.add(variance, np.float32(epsilon)), np.float32(-0.5)))
        return op.add(op.multiply(scaled, per_channel(weight)), per_channel(bias))


def activate(frames: Node, name: str) -> Node:
    if name not in _ACTIVATIONS:
        raise CaptionerError(f"The fast path has no '{name}' activation. Add --option runtime=torch.")
    return _ACTIVATIONS[name](frames)


def narrow(node: Node) -> Node:
    """To bfloat16, where the processor has it."""
    return op.convert(node, "bf16") if has_bfloat16() else node


def widen(node: Node) -> Node:
    return op.convert(node, "f32")


def like(values: Floats, node: Node) -> Node:
    return op.convert(op.constant(values), node.get_element_type())


def look_up(table: Any, rows: Node) -> Node:
    return op.gather(op.constant(table), rows, 0)  # a bare array would go through a Python list


def convolve(frames: Node, weight: Floats, bias: Floats, stride: int = 1, pad: tuple[int, int] = (0, 0)) -> Node:
    """In floats. A weight of three dimensions runs along time alone; one with few input channels is grouped."""
    flat = weight.ndim == 3
    weight = weight[:, :, None] if flat else weight
    shape = [[1 if flat else stride, stride], *([0 if flat else edge, edge] for edge in pad), [1, 1]]
    groups = _width(frames) // weight.shape[1]
    if groups == 1:
        result = op.convolution(frames, like(weight, frames), *shape)
    else:
        result = op.group_convolution(frames, like(weight.reshape(groups, -1, *weight.shape[1:]), frames), *shape)
    return op.add(result, like(per_channel(bias), frames))


def to_frames(rows: Node, width: int) -> Node:
    """From any shape that ends in `width` channels."""
    return op.transpose(op.reshape(rows, [1, 1, -1, width], False), [0, 3, 1, 2])


def to_rows(frames: Node, shape: Sequence[int] | Node = None) -> Node:
    """To [time, channels], or to another `shape` with the channels last."""
    return op.reshape(_channels_last(frames, 1), [-1, _width(frames)] if shape is None else shape, False)


def split_heads(frames: Node, heads: int) -> list[Node]:
    """Queries, keys and values that lie side by side, each narrowed, as [1, heads, time, size]."""
    together = op.reshape(
        narrow(_channels_last(frames, 3 * heads)), [1, 3 * heads, -1, _width(frames) // 3 // heads], False
    )
    return list(op.split(together, 1, 3).outputs())


def _channels_last(frames: Node, groups: int) -> Node:
    """[groups, time, 1, channels of the group]. This order is the one transposition that OpenVINO does quickly."""
    return op.transpose(op.reshape(frames, [groups, 1, _width(frames) // groups, -1], False), [0, 3, 1, 2])


def _width(frames: Node) -> int:
    return int(frames.get_output_partial_shape(0)[1].get_length())


def attend(queries: Node, keys: Node, values: Node, width: int, bias: Node | None = None) -> Node:
    """From [batch, heads, time, size] to frames."""
    mixed = op.scaled_dot_product_attention(queries, keys, values, bias)
    return to_frames(widen(op.transpose(mixed, [0, 2, 1, 3])), width)


def length(node: Node, axis: int) -> Node:
    """As a tensor of one element."""
    return op.gather(op.shape_of(node), [axis], 0)


def cut(node: Node, axis: int, start: int | Node, stop: int | Node = 2**62, step: int = 1) -> Node:
    start, stop = ([edge] if isinstance(edge, int) else edge for edge in (start, stop))
    return op.slice(node, start, stop, [step], [axis])


def shape(*sizes: int | Node) -> Node:
    return op.concat([op.constant([size], np.int64) if isinstance(size, int) else size for size in sizes], 0)
