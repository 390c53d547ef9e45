"""Looks for what would stop Captioner from working on this computer. It never touches the network."""

import os
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from ctypes.util import find_library
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from captioner import __version__
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Progress, emit, format_size
from captioner.domain.live import MICROPHONE, SYSTEM
from captioner.storage.folders import cache_folder, config_folder, data_folder

Status = Literal["ok", "warning", "problem"]

_LITTLE_DISK, _NO_DISK, _LITTLE_MEMORY = 5e9, 2e8, 6e9
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SECRET_TEXT = re.compile(r"(?<=://)[^/\s]+(?=@)|\b(?:hf_|sk-)[\w-]{16,}|(?<=key=)[^\s&]+|(?<=token=)[^\s&]+")
_WINDOW_LIBRARIES = {"EGL": "libegl1", "xcb-cursor": "libxcb-cursor0", "xkbcommon-x11": "libxkbcommon-x11-0"}


@dataclass(frozen=True, slots=True)
class Finding:
    """A problem stops work; a warning limits it. Both have a remedy."""

    status: Status
    text: str
    remedy: str = ""
    area: str = ""


def doctor() -> list[Finding]:
    """Check the system, audio, models, acceleration, disk and plugins. The findings hold no secrets."""
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "System": _system,
        "Audio": _audio,
        "Models": _models,
        "Acceleration": _acceleration,
        "Disk": _disk,
        "Plugins": _plugins,
    }
    findings: list[Finding] = []
    for done, (area, check) in enumerate(checks.items()):
        emit(Progress("Checking this computer", done, len(checks)))
        findings += (replace(each, area=area, text=_without_secrets(each.text)) for each in _guarded(check))
    emit(Progress("Checking this computer", len(checks), len(checks)))
    return findings


def _guarded(check: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    try:
        yield from check()
    except CaptionerError as error:
        yield _from_error("problem", error)
    except Exception as error:
        remedy = "Check that path." if getattr(error, "filename", None) else "Install Captioner again."
        yield Finding("problem", f"The check failed ({type(error).__name__}: {error}).", remedy)


def _from_error(status: Status, error: CaptionerError) -> Finding:
    cause, _, remedy = str(error).partition(". ")
    return Finding(status, f"{cause.removesuffix('.')}.", _without_secrets(remedy))


def _without_secrets(text: str) -> str:
    """A plugin's error may quote anything."""
    for name, value in os.environ.items():
        if len(value) >= 8 and _SECRET_NAME.search(name):
            text = text.replace(value, "[hidden]")
    return _SECRET_TEXT.sub("[hidden]", text)


def _system() -> Iterator[Finding]:
    import psutil

    yield Finding(
        "ok", f"Captioner {__version__}, Python {platform.python_version()}, {platform.platform(terse=True)}."
    )
    memory = psutil.virtual_memory().total
    if memory < _LITTLE_MEMORY:
        yield Finding("warning", f"There is only {format_size(memory)} of memory.", "Choose a small model.")
    if sys.platform == "linux" and not getattr(sys, "frozen", False):
        missing = [package for name, package in _WINDOW_LIBRARIES.items() if not find_library(name)]
        if missing:
            yield Finding("warning", "The window lacks system libraries.", f"Install {' '.join(missing)}.")
    if not shutil.which("ffmpeg"):
        yield Finding("warning", "Without ffmpeg, subtitles cannot be put into a video.", "Install ffmpeg.")


def _audio() -> Iterator[Finding]:
    from captioner.audio import devices
    from captioner.audio.media import load_audio
    from captioner_resources import SAMPLE_CLIP

    load_audio(SAMPLE_CLIP, end_ms=500)
    yield Finding("ok", "Media files can be decoded.")
    for kind, title in ((MICROPHONE, "Microphone"), (SYSTEM, "System audio")):
        try:
            yield Finding("ok", f"{title}: {devices.find_device(kind).name}.")
        except CaptionerError as error:
            yield _from_error("warning", error)


def _models() -> Iterator[Finding]:
    from captioner.jobs.models import default_model, list_models
    from captioner.models import hub

    entries = list_models()
    if ready := [entry.name for entry in entries if entry.ready and (entry.downloadable or entry.folder)]:
        yield Finding("ok", f"On this computer: {', '.join(ready)}.")
    if (default := default_model(entries)) is None:
        yield Finding("problem", "There is no default recogniser.", "Install Captioner again.")
    for entry in entries:
        download = f"Run 'captioner models download {entry.name}'"
        checkpoint = (
            hub.locate(entry.repo or str(entry.folder)) if entry.ready and (entry.repo or entry.folder) else None
        )
        if entry.folder and not entry.ready:
            yield Finding("warning", entry.summary, f"Run 'captioner models remove {entry.name}'.")
        elif checkpoint and not all(map(_is_whole, hub.weight_files(checkpoint.folder))):
            again = "save it again" if entry.folder else "download it again"
            remedy = f"Run 'captioner models remove {entry.name}', and {again}."
            yield Finding("problem", f"The weights of {entry.name} are damaged.", remedy)
        elif entry.partial_bytes:
            yield Finding("warning", f"The download of {entry.name} is unfinished.", f"{download} to finish it.")
        elif entry is default and not entry.ready:
            text = f"The default model, {entry.name} ({format_size(entry.size_bytes)}), is not downloaded yet."
            yield Finding("warning", text, f"{download}, or let the first job fetch it.")


def _is_whole(weights: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    if weights.suffix != ".safetensors":
        return weights.stat().st_size > 0
    try:
        with safe_open(weights, "numpy"):
            return True
    except SafetensorError:
        return False


def _acceleration() -> Iterator[Finding]:
    import openvino

    from captioner.models.torch_runtime import choose_device

    processor = openvino.Core().get_property("CPU", "FULL_DEVICE_NAME").strip()
    yield Finding("ok", f"OpenVINO {version('openvino')} runs on {processor}, with {os.cpu_count()} threads.")
    import torch

    torch.ones(1, device=(device := choose_device("auto"))).item()
    if device != "cpu":
        yield Finding("ok", f"torch {version('torch')} can use the graphics card ({device}).")
    elif shutil.which("nvidia-smi"):
        remedy = "Install Captioner from source with a CUDA build of torch, and update the NVIDIA driver."
        yield Finding("warning", f"There is an NVIDIA driver, but torch {version('torch')} cannot use it.", remedy)
    else:
        yield Finding("ok", f"torch {version('torch')} runs on the processor; no graphics card was found.")


def _disk() -> Iterator[Finding]:
    from huggingface_hub import constants

    places: list[tuple[str, Callable[[], Path], str]] = [
        ("Settings", config_folder, "CAPTIONER_HOME"),
        ("Documents", data_folder, "CAPTIONER_HOME"),
        ("Cache", cache_folder, "CAPTIONER_CACHE"),
        ("Models", lambda: Path(constants.HF_HUB_CACHE), "HF_HUB_CACHE"),
    ]
    for title, locate, variable in places:
        move = f"or set {variable} to another folder."
        try:
            folder = locate().absolute()
            existing = next(path for path in (folder, *folder.parents) if path.exists())
            tempfile.TemporaryFile(dir=existing).close()
        except OSError as error:
            yield Finding("problem", f"{title}: cannot be written ({error}).", f"Check the permissions, {move}")
            continue
        free = shutil.disk_usage(existing).free
        text = f"{title}: {folder}, {format_size(free)} free."
        if free < _LITTLE_DISK:
            yield Finding("problem" if free < _NO_DISK else "warning", text, f"Free some space, {move}")
        else:
            yield Finding("ok", text)


def _plugins() -> Iterator[Finding]:
    from captioner.jobs.plugins import list_plugins

    plugins = list_plugins()
    yield Finding("ok", f"Loaded: {', '.join(plugin.name for plugin in plugins if not plugin.error) or 'none'}.")
    if getattr(sys, "frozen", False):
        yield Finding("ok", f"Your own plugins go in {data_folder('plugins')}.")
    for plugin in plugins:
        if plugin.error:
            yield Finding("problem", f"The plugin {plugin.name} failed to load: {plugin.error}.", plugin.remedy)
