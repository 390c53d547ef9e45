"""Converts a transformers checkpoint for CTranslate2, once, so that later runs need no torch."""

import hashlib
import shutil
import warnings
from pathlib import Path
from typing import Any

import ctranslate2

from captioner.domain.events import Progress, emit
from captioner.extension import Checkpoint
from captioner.models.download import check_space
from captioner.models.hub import weight_files
from captioner.storage.folders import prepared_folder
from captioner.storage.locks import exclusively


def converted(checkpoint: Checkpoint, precision: str) -> Path:
    weights = [path.stat() for path in weight_files(checkpoint.folder)]
    stamps = ctranslate2.__version__, [(stat.st_size, stat.st_mtime_ns) for stat in weights]
    version = hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
    folder = prepared_folder(checkpoint.folder) / f"{precision}-{version}"
    if folder.is_dir():
        return folder
    with exclusively(folder.parent, f"Waiting for {checkpoint.name} to be prepared"):
        if not folder.is_dir():
            emit(Progress(f"Preparing {checkpoint.name}"))
            folder.parent.mkdir(exist_ok=True)
            for outdated in folder.parent.glob(f"{precision}-*"):
                shutil.rmtree(outdated)
            check_space(folder.parent, sum(stat.st_size for stat in weights) // 2, checkpoint.name)
            _convert(checkpoint, folder.with_suffix(".part"), precision).rename(folder)
    return folder


def _convert(checkpoint: Checkpoint, draft: Path, precision: str) -> Path:
    from transformers.utils import logging

    class Converter(ctranslate2.converters.TransformersConverter):  # type: ignore[misc]
        def load_tokenizer(self, *arguments: Any, **keywords: Any) -> Any:
            # transformers 5 leaves M2M100's language tags out of its vocabulary.
            tokenizer = super().load_tokenizer(*arguments, **keywords)
            vocabulary = tokenizer.get_vocab() | getattr(tokenizer, "lang_token_to_id", {})
            tokenizer.get_vocab = lambda: vocabulary
            return tokenizer

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    converter = Converter(str(checkpoint.folder), trust_remote_code=False)
    with warnings.catch_warnings(action="ignore"):
        converter.convert(str(draft), quantization=precision)
    return draft
