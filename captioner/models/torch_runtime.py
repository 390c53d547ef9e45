"""Loading checkpoints with transformers, on the device that the user chose."""

import importlib.metadata
import platform
import shutil
import sys
from collections.abc import Callable, Sequence
from typing import Any

from captioner.domain.errors import CaptionerError
from captioner.extension.specs import Checkpoint


def choose_device(device: str) -> str:
    """'cpu', 'cuda' or 'mps'. Imports torch only where a GPU may be found."""
    if device == "cpu" or (device == "auto" and not _may_have_gpu()):
        return "cpu"
    import torch

    found = [name for name, gpu in (("cuda", torch.cuda), ("mps", torch.backends.mps)) if gpu.is_available()]
    if device == "auto":
        return next(iter(found), "cpu")
    if device not in found:
        raise CaptionerError(f"torch finds no {device} device on this computer. Use --device cpu.")
    return device


def _may_have_gpu() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    return shutil.which("nvidia-smi") is not None and "+cpu" not in importlib.metadata.version("torch")


def from_pretrained(loader: Any, checkpoint: Checkpoint, **arguments: Any) -> Any:
    """A model, tokenizer or processor: quietly, offline, and without running the checkpoint's own code."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return loader.from_pretrained(checkpoint.folder, local_files_only=True, trust_remote_code=False, **arguments)


def load_model(model_class: Any, checkpoint: Checkpoint, device: str, threads: int | None, **arguments: Any) -> Any:
    """In float32 unless `dtype` says otherwise, ready for inference."""
    import torch

    if threads:
        torch.set_num_threads(threads)
    target = choose_device(device)
    return from_pretrained(model_class, checkpoint, **{"dtype": torch.float32} | arguments).to(target).eval()


def on_arrays(function: Callable[..., Sequence[Any]], model: Any) -> Callable[..., Sequence[Any]]:
    """A function of tensors on the model's device, as a function of numpy arrays."""
    import torch

    def call(*arrays: Any) -> Sequence[Any]:
        with torch.inference_mode():
            results = function(*(torch.tensor(array, device=model.device) for array in arrays))
            return [result.float().cpu().numpy() for result in results]

    return call
