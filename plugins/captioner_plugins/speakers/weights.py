"""The voice encoder's weights, taken from Resemblyzer's published wheel without installing or running any of it."""

import zipfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from captioner.domain.events import Download, Progress, emit
from captioner.models.download import download
from captioner.storage.folders import cache_folder

LICENCE = "Apache-2.0"
BANDS, WIDTH, LAYERS = 40, 256, 3

_NAME = "Resemblyzer's voice encoder"
_URL = (
    "https://files.pythonhosted.org/packages/d9/b5/d897d5de5b2123a1ad5d32e8e007d83f76582f5c32c60992577263bd7c7e/"
    "Resemblyzer-0.1.4-py3-none-any.whl"
)
_SHA256 = "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f"
_SIZE = 15_747_704
# The checksum fixes the layout, so the checkpoint's pickles are passed over: arrays follow, each after its length.
_PICKLES = 6667

Array = NDArray[np.float32]


def wheel() -> Path:
    path = cache_folder("speakers") / _URL.rpartition("/")[2]
    if not path.exists():
        emit(Download(_NAME, _SIZE, LICENCE))
        download(
            _URL, path, lambda done: emit(Progress(f"Downloading {_NAME}", done, _SIZE)), size=_SIZE, sha256=_SHA256
        )
    return path


def read_weights() -> tuple[list[tuple[Array, Array, Array]], Array, Array]:
    """Each LSTM layer's input weights, recurrent weights and bias; then the projection's weights and bias."""
    with zipfile.ZipFile(wheel()) as archive, archive.open("resemblyzer/pretrained.pt") as file:
        file.seek(_PICKLES)
        arrays = [np.frombuffer(file.read(4 * int.from_bytes(file.read(8), "little")), "<f4") for _ in range(5)]
    *_, bias, projection, lstm = arrays
    sizes = [4 * WIDTH * inputs for inputs in (BANDS, *[WIDTH] * (2 * LAYERS - 1))]
    *matrices, biases = np.split(lstm, np.cumsum(sizes))
    matrices = [matrix.reshape(4 * WIDTH, -1) for matrix in matrices]
    layers = zip(matrices[::2], matrices[1::2], biases.reshape(LAYERS, 2, -1).sum(axis=1), strict=True)
    return list(layers), projection.reshape(WIDTH, WIDTH), bias
