"""Whisper as OpenVINO graphs: the encoder in two parts, between which frames are merged, and one decoder step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import openvino
import openvino.opset13 as op

from captioner_plugins.graphs import builder as b
from captioner_plugins.graphs.builder import Config, Graph
from captioner_plugins.graphs.quantise import Node


def early(graph: Graph, config: Config) -> Any:
    """Mels [2 * time, bins], each frame's position and the log of its weight in attention give [time, width]."""
    bins, weights = config["num_mel_bins"], graph.weights
    mels, positions, bias = graph.input([-1, bins]), graph.input([-1], np.int64), graph.input([1, 1, 1, -1])
    frames = b.narrow(b.to_frames(mels, bins))
    for name, stride in (("conv1", 1), ("conv2", 2)):
        frames = b.activate(b.convolve(frames, *weights.layer(f"model.encoder.{name}"), stride, (1, 1)), "gelu")
    places = b.look_up(weights["model.encoder.embed_positions.weight"], positions)
    frames = op.add(b.widen(frames), b.to_frames(places, config["d_model"]))
    return graph.finish([b.to_rows(_encoder_layers(graph, frames, bias, range(_merge_layer(config)), config))])


def late(graph: Graph, config: Config) -> Any:
    """The rest of the encoder. It gives all decoder layers' keys [channels, time] and values [time, channels]."""
    frames, bias = b.to_frames(graph.input([-1, config["d_model"]]), config["d_model"]), graph.input([1, 1, 1, -1])
    frames = _encoder_layers(graph, frames, bias, range(_merge_layer(config), config["encoder_layers"]), config)
    frames = graph.norm(frames, "model.encoder.layer_norm")
    names = [f"model.decoder.layers.{at}.encoder_attn" for at in range(config["decoder_layers"])]
    keys, values = (
        graph.linear(frames, graph.weights.layer(*(f"{name}.{part}_proj" for name in names)), fixed=True)
        for part in "kv"
    )
    return graph.finish([op.squeeze(keys, [0, 2]), b.to_rows(values)])


def step(graph: Graph, config: Config, aligning: Sequence[tuple[int, int]]) -> Any:
    """See `Model.step`. Self-attention's keys and values stay inside, as the graph's state."""
    width, heads, weights = config["d_model"], config["decoder_attention_heads"], graph.weights
    size = width // heads
    tokens, position, parents = graph.input([-1], np.int64), graph.input([1], np.int64), graph.input([-1], np.int32)
    bias = graph.input([-1, 1, 1, -1])
    embedding = weights["model.decoder.embed_tokens.weight"]
    rows = b.widen(b.look_up(embedding.astype(np.float16), tokens))
    frames = b.to_frames(op.add(rows, b.look_up(weights["model.decoder.embed_positions.weight"], position)), width)
    by_clip = b.shape(b.length(bias, 0), -1, heads, size)
    nothing = op.broadcast(np.float32(0), b.shape(b.length(tokens, 0), heads, 0, size))
    sinks: list[Node] = []
    looks = []
    for index in range(config["decoder_layers"]):
        layer = f"model.decoder.layers.{index}"
        mixed = b.to_rows(_project(graph, frames, f"{layer}.self_attn", False), [-1, 3 * heads, 1, size])
        queries, *news = op.split(mixed, 1, 3).outputs()
        pasts = []
        for new in news:
            variable = _variable(f"past{len(sinks)}", heads, size)
            pasts.append(op.concat([op.gather(op.read_value(nothing, variable), parents, 0), new], 2))
            sinks.append(op.assign(pasts[-1], variable))
        frames = op.add(
            frames, graph.linear(b.attend(queries, pasts[0], pasts[1], width), f"{layer}.self_attn.out_proj")
        )

        keys, values = graph.input([-1, heads, size, -1]), graph.input([-1, heads, -1, size])
        asking = graph.linear(
            graph.norm(frames, f"{layer}.encoder_attn_layer_norm"), f"{layer}.encoder_attn.q_proj", size**-0.5
        )
        queries = op.transpose(b.to_rows(asking, by_clip), [0, 2, 1, 3])
        shares = op.softmax(op.add(op.matmul(queries, keys, False, False), bias), 3)
        heard = b.to_frames(op.transpose(op.matmul(shares, values, False, False), [0, 2, 1, 3]), width)
        frames = op.add(frames, graph.linear(heard, f"{layer}.encoder_attn.out_proj"))
        frames = op.add(frames, _feed_forward(graph, frames, layer, config, False))
        if chosen := [head for at, head in aligning if at == index]:
            looks.append(op.gather(shares, chosen, 1))
    output = weights["proj_out.weight"] if "proj_out.weight" in weights else embedding  # noqa: SIM401
    logits = graph.linear(graph.norm(frames, "model.decoder.layer_norm"), (output, np.zeros(len(output), np.float32)))
    look = op.reshape(op.reduce_mean(op.concat(looks, 1), [1]), b.shape(-1, b.length(bias, 3)), False)
    return graph.finish([op.softmax(b.to_rows(logits), 1), look], sinks)


def _merge_layer(config: Config) -> int:
    return max(round(config["encoder_layers"] / 3), 1)


def _encoder_layers(graph: Graph, frames: Node, bias: Node, indices: range, config: Config) -> Node:
    bias = b.narrow(bias)
    for index in indices:
        layer = f"model.encoder.layers.{index}"
        parts = b.split_heads(_project(graph, frames, f"{layer}.self_attn", True), config["encoder_attention_heads"])
        mixed = b.attend(parts[0], parts[1], parts[2], config["d_model"], bias)
        frames = op.add(frames, graph.linear(mixed, f"{layer}.self_attn.out_proj"))
        frames = op.add(frames, _feed_forward(graph, frames, layer, config, True))
    return frames


def _project(graph: Graph, frames: Node, name: str, fixed: bool) -> Node:
    layer = graph.weights.layer(*(f"{name}.{part}_proj" for part in "qkv"))
    return graph.linear(graph.norm(frames, f"{name}_layer_norm"), layer, fixed=fixed)


def _feed_forward(graph: Graph, frames: Node, layer: str, config: Config, fixed: bool) -> Node:
    frames = graph.linear(graph.norm(frames, f"{layer}.final_layer_norm"), f"{layer}.fc1", fixed=fixed)
    return graph.linear(b.activate(frames, config.get("activation_function", "gelu")), f"{layer}.fc2")


def _variable(name: str, heads: int, size: int) -> Any:
    about = openvino.op.util.VariableInfo()
    about.data_shape, about.data_type = openvino.PartialShape([-1, heads, -1, size]), openvino.Type.f32
    about.variable_id = name
    return openvino.op.util.Variable(about)
