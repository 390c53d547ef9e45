"""The devices that a run trains on, and whether it fits in their memory."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState

from captioner.domain.errors import CaptionerError
from captioner.domain.events import format_size
from captioner.extension.training import Trainee
from captioner.models.torch_runtime import choose_device

_FLOAT = 4
_LORA_SHARE = 0.04  # of the weights, at most
_CGROUP = Path("/sys/fs/cgroup")


def start(device: str, threads: int | None) -> Any:
    """An Accelerator, which joins the other processes if a launcher has started several."""
    if threads:
        torch.set_num_threads(threads)
    if not torch.distributed.is_initialized():
        AcceleratorState._reset_state(reset_partial_state=True)  # an earlier run may have used another device
    return Accelerator(cpu=choose_device(device) == "cpu", mixed_precision="no")


def count_weights(trainee: Trainee) -> int:
    with torch.device("meta"):
        return sum(weights.numel() for weights in trainee.skeleton().parameters())


def check_memory(trainee: Trainee, weights: int, longest_ms: int, lora: bool, device: Any) -> None:
    def needed(lora: bool) -> float:
        """Each weight that learns also has a gradient and two moments."""
        return _FLOAT * weights * (1 + 4 * _LORA_SHARE if lora else 4) + trainee.activation_bytes(longest_ms)

    if needed(lora) > (free := free_bytes(device)):
        remedy = (
            f"Train with LoRA (--lora), which needs {format_size(needed(True))}, or choose"
            if needed(True) <= free
            else "Choose"
        )
        raise CaptionerError(
            f"Training needs about {format_size(needed(lora))} of {'GPU ' * (device.type == 'cuda')}memory, "
            f"and {format_size(free)} is free. {remedy} a smaller model."
        )


def disk_bytes(weights: int, lora: bool) -> int:
    """The model, the best weights, and the state from which to resume, twice while it is being replaced."""
    return int(_FLOAT * weights * (1 + 7 * (_LORA_SHARE if lora else 1)))


def free_bytes(device: Any) -> int:
    if device.type == "cuda":
        return int(torch.cuda.mem_get_info(device)[0])
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # a container's limit
        free = min(free, int((_CGROUP / "memory.max").read_text()) - psutil.Process().memory_info().rss)
    return free
