"""Parakeet's FastConformer encoder and its decoder step as OpenVINO graphs."""

from typing import Any

import numpy as np
import openvino.opset13 as op

from captioner_plugins.graphs import builder as b
from captioner_plugins.graphs.builder import Config, Graph
from captioner_plugins.graphs.quantise import Node

MAX_FRAMES = 320  # of 80 ms


def encoder(graph: Graph, config: Config) -> Any:
    """[time, mels] to [time / 8, width]."""
    config = config["encoder_config"]
    frames = _subsample(graph, graph.input([-1, config["num_mel_bins"]]), config)
    count = b.length(frames, 3)
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layers.{index}"
        frames = op.add(frames, _feed_forward(graph, frames, layer, 1, config))
        frames = op.add(frames, _attention(graph, frames, layer, count, config))
        frames = op.add(frames, _convolution(graph, frames, layer, config))
        frames = op.add(frames, _feed_forward(graph, frames, layer, 2, config))
        frames = graph.norm(frames, f"{layer}.norm_out")
    return graph.finish([b.to_rows(graph.linear(frames, "encoder_projector"))])


def step(graph: Graph, config: Config) -> Any:
    """For each row: the last token, the LSTM's memory before it and an encoder frame give logits and a new memory."""
    width, layers, weights = config["decoder_hidden_size"], config["num_decoder_layers"], graph.weights
    tokens, memory, heard = graph.input([-1], np.int64), graph.input([-1, 2 * layers, width]), graph.input([-1, width])
    frames = b.to_frames(b.look_up(weights["decoder.embedding.weight"], tokens), width)
    before, after = [b.to_frames(part, width) for part in op.split(memory, 1, 2 * layers).outputs()], []
    for index in range(layers):
        names = [f"decoder.lstm.{{}}_{source}_l{index}" for source in ("ih", "hh")]
        parts = [
            graph.linear(source, (weights[name.format("weight")], weights[name.format("bias")]))
            for source, name in zip((frames, before[2 * index]), names, strict=True)
        ]
        enter, keep, fresh, leave = op.split(op.add(*parts), 1, 4).outputs()
        kept = op.multiply(op.sigmoid(keep), before[2 * index + 1])
        cell = op.add(kept, op.multiply(op.sigmoid(enter), op.tanh(fresh)))
        frames = op.multiply(op.sigmoid(leave), op.tanh(cell))
        after += [frames, cell]
    joint = op.add(graph.linear(frames, "decoder.decoder_projector"), b.to_frames(heard, width))
    logits = graph.linear(b.activate(joint, config["hidden_act"]), "joint.head")
    return graph.finish([b.to_rows(logits), b.to_rows(op.concat(after, 1), [-1, 2 * layers, width])])


def _subsample(graph: Graph, features: Node, config: Config) -> Node:
    stride, pad = config["subsampling_conv_stride"], (config["subsampling_conv_kernel_size"] // 2,) * 2
    name = "encoder.subsampling"
    image = op.relu(
        b.convolve(b.narrow(op.unsqueeze(features, [0, 1])), *graph.weights.layer(f"{name}.layers.0"), stride, pad)
    )
    for index in range(2, 3 * int(np.log2(config["subsampling_factor"])) - 1, 3):
        image = b.convolve(image, *graph.weights.layer(f"{name}.layers.{index}"), stride, pad)
        image = op.relu(b.convolve(image, *graph.weights.layer(f"{name}.layers.{index + 1}")))
    weight, bias = graph.weights.layer(f"{name}.linear")
    frames = b.to_frames(op.transpose(b.widen(image), [0, 2, 1, 3]), weight[0].size)
    return graph.linear(frames, (weight, bias), config["hidden_size"] ** 0.5 if config["scale_input"] else 1)


def _feed_forward(graph: Graph, frames: Node, layer: str, which: int, config: Config) -> Node:
    frames = graph.norm(frames, f"{layer}.norm_feed_forward{which}")
    frames = b.activate(graph.linear(frames, f"{layer}.feed_forward{which}.linear1", fixed=True), config["hidden_act"])
    return graph.linear(frames, f"{layer}.feed_forward{which}.linear2", 0.5)


def _attention(graph: Graph, frames: Node, layer: str, count: Node, config: Config) -> Node:
    heads, width, name = config["num_attention_heads"], config["hidden_size"], f"{layer}.self_attn"
    weight, bias = graph.weights.layer(*(f"{name}.{part}_proj" for part in "qkv"))
    for_content, for_place = graph.weights[f"{name}.bias_u"], graph.weights[f"{name}.bias_v"]
    bias[:width] += for_content.ravel()
    frames = graph.linear(graph.norm(frames, f"{layer}.norm_self_att"), (weight, bias), fixed=True)
    queries, keys, values = b.split_heads(frames, heads)

    # The keys of the relative positions are the same for every clip, so they are worked out here.
    angles = np.arange(MAX_FRAMES - 1, -MAX_FRAMES - 1, -1)[:, None] / 10_000 ** (np.arange(0, width, 2) / width)
    waves = np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(-1, width).astype(np.float32)
    places = (waves @ graph.weights[f"{name}.relative_k_proj.weight"].T) * np.float32((width // heads) ** -0.5)
    table = b.like(places.reshape(1, -1, heads, width // heads).transpose(0, 2, 3, 1).copy(), queries)
    table = b.cut(table, 3, op.subtract([MAX_FRAMES], count), op.add([MAX_FRAMES], count))
    scores = op.matmul(op.add(queries, b.like((for_place - for_content)[None, :, None], queries)), table, False, False)

    # Read in rows one shorter, each row of scores by distance becomes a row of scores by position.
    shorter, start = op.subtract(op.add(count, count), [1]), op.subtract(count, [1])
    flat = b.cut(op.reshape(scores, [1, heads, -1], False), 2, start, op.add(start, op.multiply(count, shorter)))
    by_position = b.cut(op.reshape(flat, b.shape(1, heads, count, shorter), False), 3, 0, count)
    return graph.linear(b.attend(queries, keys, values, width, by_position), f"{name}.o_proj")


def _convolution(graph: Graph, frames: Node, layer: str, config: Config) -> Node:
    name, weights = f"{layer}.conv", graph.weights
    frames = graph.linear(graph.norm(frames, f"{layer}.norm_conv"), f"{name}.pointwise_conv1", fixed=True)
    signal, gate = op.split(frames, 1, 2).outputs()
    weight, bias = weights.layer(f"{name}.depthwise_conv")
    gain = weights[f"{name}.norm.weight"] / np.sqrt(weights[f"{name}.norm.running_var"] + 1e-5)
    bias = (bias - weights[f"{name}.norm.running_mean"]) * gain + weights[f"{name}.norm.bias"]
    pad = (config["conv_kernel_size"] // 2,) * 2
    frames = b.convolve(op.multiply(signal, op.sigmoid(gate)), weight * gain[:, None, None], bias, pad=pad)
    return graph.linear(b.activate(frames, config["hidden_act"]), f"{name}.pointwise_conv2")
