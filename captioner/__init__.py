"""Captioner's Python API: one function for each command's job, imported on first use."""

from importlib import import_module
from typing import Any

from captioner.domain.privacy import switch_telemetry_off

__version__ = "0.1.0"

switch_telemetry_off()

_HOMES = {
    "CaptionerError": "domain.errors",
    "Segment": "domain.transcript",
    "Transcript": "domain.transcript",
    "Word": "domain.transcript",
    "listening": "domain.events",
    "transcribe": "jobs.transcribe",
    "transcribe_files": "jobs.transcribe",
    "Cue": "domain.cues",
    "Subtitles": "domain.cues",
    "build_cues": "subtitles.building",
    "read_subtitles": "subtitles.reading",
    "write_subtitles": "subtitles.writing",
    "watch": "jobs.watch",
    "live": "jobs.live",
    "Controls": "domain.live",
    "second_pass": "jobs.second_pass",
    "devices": "jobs.devices",
    "translate": "jobs.translate",
    "translate_subtitles": "jobs.translate",
    "Editor": "editing.editor",
    "Search": "editing.finding",
    "recognise_again": "jobs.recognise_again",
    "align": "jobs.align",
    "convert": "jobs.convert",
    "check": "jobs.check",
    "embed": "jobs.embed",
    "history": "jobs.history",
    "export_entry": "jobs.history",
    "delete_entries": "jobs.history",
    "Text": "evaluation.texts",
    "export": "evaluation.exports",
    "word_error_rate": "evaluation.alignment",
    "score": "jobs.score",
    "compare": "jobs.compare",
    "correlate": "jobs.correlate",
    "build_corpus": "jobs.corpus",
    "verify_clip": "jobs.corpus",
    "split_corpus": "jobs.corpus",
    "corpus_stats": "jobs.corpus",
    "finetune": "jobs.finetune",
    "list_models": "jobs.models",
    "download_model": "jobs.models",
    "add_model": "jobs.models",
    "remove_model": "jobs.models",
    "list_plugins": "jobs.plugins",
    "doctor": "jobs.doctor",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'captioner' has no attribute {name!r}")
    return getattr(import_module(f"captioner.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
