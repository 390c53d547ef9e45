"""The choice between the fast path and torch."""

from typing import Literal

from pydantic import Field

from captioner.extension import Options, Setup
from captioner.models.torch_runtime import choose_device


class RuntimeOptions(Options):
    runtime: Literal["auto", "torch"] = Field(
        "auto", description="'auto' takes a GPU, or else int8 on the processor; 'torch' is the unquantised reference"
    )


def uses_torch(setup: Setup) -> bool:
    return bool(setup.options.runtime == "torch" or choose_device(setup.device) != "cpu")
