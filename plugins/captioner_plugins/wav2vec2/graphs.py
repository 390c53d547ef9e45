"""Wav2Vec2 as one OpenVINO graph."""

from typing import Any

import numpy as np
import openvino.opset13 as op

from captioner_plugins.graphs import builder as b
from captioner_plugins.graphs.builder import Config, Graph
from captioner_plugins.graphs.quantise import Node


def is_plain(config: Config) -> bool:
    """Checkpoints with adapters run in torch."""
    return not config.get("add_adapter") and not config.get("adapter_attn_dim")


def network(graph: Graph, config: Config) -> Any:
    """Samples to logits [time, tokens]."""
    name, epsilon = "wav2vec2.feature_projection", config.get("layer_norm_eps", 1e-5)
    frames = graph.norm(_features(graph, graph.input([-1]), config), f"{name}.layer_norm", epsilon)
    frames = graph.linear(frames, f"{name}.projection")
    frames = op.add(frames, _positions(graph, frames, config))
    norm_first = config.get("do_stable_layer_norm")
    if not norm_first:
        frames = graph.norm(frames, "wav2vec2.encoder.layer_norm", epsilon)
    for index in range(config["num_hidden_layers"]):
        layer = f"wav2vec2.encoder.layers.{index}"
        for block, norm in ((_attention, f"{layer}.layer_norm"), (_feed_forward, f"{layer}.final_layer_norm")):
            if norm_first:
                frames = op.add(frames, block(graph, graph.norm(frames, norm, epsilon), layer, config))
            else:
                frames = graph.norm(op.add(frames, block(graph, frames, layer, config)), norm, epsilon)
    if norm_first:
        frames = graph.norm(frames, "wav2vec2.encoder.layer_norm", epsilon)
    weight, bias = graph.weights.layer("lm_head")
    return graph.finish([b.to_rows(b.convolve(frames, weight[:, :, None], bias))])


def _features(graph: Graph, samples: Node, config: Config) -> Node:
    frames = op.unsqueeze(samples, [0, 1, 2])
    for index, stride in enumerate(config["conv_stride"]):
        name = f"wav2vec2.feature_extractor.conv_layers.{index}"
        weight, bias = graph.weights.layer(f"{name}.conv")
        if index:
            # The kernel's taps, side by side, make it a linear layer that can run in int8.
            taps = weight.shape[2]
            parts = [b.cut(frames, 3, tap, tap + 1 - taps or 2**62, stride) for tap in range(taps)]
            frames = graph.linear(op.concat(parts, 1), (weight.swapaxes(1, 2), bias))
        else:
            frames = b.convolve(frames, weight, bias, stride)
        if config["feat_extract_norm"] == "layer" or not index:
            frames = graph.norm(frames, f"{name}.layer_norm", axis=1 if config["feat_extract_norm"] == "layer" else 3)
        frames = b.activate(frames, config["feat_extract_activation"])
    return frames


def _positions(graph: Graph, frames: Node, config: Config) -> Node:
    name, weights = "wav2vec2.encoder.pos_conv_embed.conv", graph.weights
    old = f"{name}.weight_g" in weights
    parts = (
        ("weight_g", "weight_v") if old else ("parametrizations.weight.original0", "parametrizations.weight.original1")
    )
    gain, direction = (weights[f"{name}.{part}"] for part in parts)
    weight = gain * direction / np.sqrt(np.square(direction).sum(axis=(0, 1)))
    pad = (weight.shape[2] // 2, (weight.shape[2] - 1) // 2)
    return b.activate(
        b.widen(b.convolve(b.narrow(frames), weight, weights[f"{name}.bias"], pad=pad)),
        config["feat_extract_activation"],
    )


def _attention(graph: Graph, frames: Node, layer: str, config: Config) -> Node:
    mixed = graph.linear(frames, graph.weights.layer(*(f"{layer}.attention.{part}_proj" for part in "qkv")), fixed=True)
    queries, keys, values = b.split_heads(mixed, config["num_attention_heads"])
    return graph.linear(b.attend(queries, keys, values, config["hidden_size"]), f"{layer}.attention.out_proj")


def _feed_forward(graph: Graph, frames: Node, layer: str, config: Config) -> Node:
    frames = graph.linear(frames, f"{layer}.feed_forward.intermediate_dense", fixed=True)
    return graph.linear(b.activate(frames, config["hidden_act"]), f"{layer}.feed_forward.output_dense")
