"""Where Captioner keeps things. CAPTIONER_HOME moves them all; CAPTIONER_CACHE moves the cache alone."""

import hashlib
import os
from pathlib import Path

import platformdirs

_USUAL = platformdirs.PlatformDirs("captioner", appauthor=False)


def config_folder() -> Path:
    return _folder("config", _USUAL.user_config_path)


def data_folder(*parts: str) -> Path:
    """The user's work: documents, journals, tuned models."""
    return _folder("data", _USUAL.user_data_path, *parts)


def cache_folder(*parts: str) -> Path:
    """What can be made again: prepared models, waveforms."""
    if moved := os.environ.get("CAPTIONER_CACHE"):
        return _private(Path(moved), *parts)
    return _folder("cache", _USUAL.user_cache_path, *parts)


def prepared_folder(checkpoint: Path) -> Path:
    """For what is made from the checkpoint in a folder. It may not exist yet."""
    return cache_folder("prepared") / hashlib.sha256(bytes(checkpoint.resolve())).hexdigest()[:16]


def _folder(kind: str, usual: Path, *parts: str) -> Path:
    home = os.environ.get("CAPTIONER_HOME")
    return _private(Path(home, kind) if home else usual, *parts)


def _private(root: Path, *parts: str) -> Path:
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = root.joinpath(*parts)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
