"""A second or two of speech as a unit vector that lies close to others of the same voice."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from captioner.extension import Audio
from captioner.models.openvino_runtime import compile_graph
from captioner_plugins.decoding.mel import HOP, mel_power
from captioner_plugins.speakers.weights import BANDS, WIDTH, Array, read_weights

_WINDOW = np.hanning(401)[:-1]
_LEVEL = 10 ** (-26 / 20)  # the network takes plain powers, so it would mistake loudness for a voice


class VoiceEncoder:
    def __init__(self, threads: int | None) -> None:
        self._request = _network(threads).create_infer_request()

    def embed(self, clips: Sequence[Audio]) -> Array:
        spectra = list(map(_spectrum, clips))
        lengths = np.array([len(spectrum) for spectrum in spectra], np.int32)
        batch = np.stack([np.pad(spectrum, ((0, lengths.max() - len(spectrum)), (0, 0))) for spectrum in spectra])
        vectors = self._request.infer([batch, lengths, np.zeros((len(clips), 1, WIDTH), np.float32)])[0]
        return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9), np.float32)


def _spectrum(clip: Audio) -> Array:
    levelled = clip * (_LEVEL / (clip.std() + 1e-7))
    return mel_power(np.pad(levelled, len(_WINDOW) // 2), _WINDOW, BANDS, 1 + len(clip) // HOP)


@cache
def _network(threads: int | None) -> Any:
    from openvino import Model
    from openvino import opset13 as ops

    layers, projection, bias = read_weights()
    inputs = [
        ops.parameter([-1, -1, BANDS], np.float32),
        ops.parameter([-1], np.int32),
        ops.parameter([-1, 1, WIDTH], np.float32),
    ]
    sequence, lengths, zeros = inputs
    for layer in layers:
        # torch orders the gates input, forget, cell, output; OpenVINO puts forget first.
        weights = [part.reshape(4, WIDTH, *part.shape[1:])[[1, 0, 2, 3]].reshape(1, *part.shape) for part in layer]
        lstm = ops.lstm_sequence(sequence, zeros, zeros, lengths, *weights, WIDTH, "forward")
        sequence = ops.squeeze(lstm.output(0), [1])
    # The LSTM's own last state has also heard the padding of the shorter clips.
    last = ops.gather(sequence, ops.subtract(lengths, np.int32(1)), 1, batch_dims=1)
    vector = ops.relu(ops.add(ops.matmul(last, projection.copy(), False, True), bias.copy()))
    return compile_graph(Model([vector], inputs), threads)
