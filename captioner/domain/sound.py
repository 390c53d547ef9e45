"""The one audio format inside Captioner: 16 kHz mono float32 in [-1, 1]."""

from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SAMPLE_RATE = 16_000
SAMPLES_PER_MS = SAMPLE_RATE // 1000

Audio: TypeAlias = "NDArray[np.float32]"
