"""One system over some clips: timed, measured, and kept so that no clip is recognised twice."""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from captioner import __version__
from captioner.corpus.clips import Clip
from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, explain
from captioner.domain.events import Download, Event, Notice, Progress, emit, listening
from captioner.domain.text import join_words
from captioner.extension import RecogniserSpec, TranslatorSpec
from captioner.extension.registry import registry
from captioner.extension.specs import Spec
from captioner.jobs.cluster import spread
from captioner.jobs.compare_apart import apart
from captioner.models import catalogue
from captioner.pipeline.systems import pick_system, split_system
from captioner.storage.folders import data_folder
from captioner.storage.journal import Journal

_WARM_UP_MS = 4_000
_SAMPLE_MEMORY_S = 0.02
_warm: dict[str | None, Choices] = {}  # what this process last ran in each language


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    failure: str = ""
    audio_seconds: float = 0
    seconds: float = 0
    memory_mb: float = 0
    notices: Sequence[str] = ()


_CRASHED = Outcome(failure="The model crashed on this clip, or ran out of memory.")


class Run:
    """Making one finds or downloads the models, and fails if the system is wrong."""

    def __init__(self, name: str, choices: Choices, clips: Sequence[Clip]) -> None:
        self.name, self._clips = name, clips
        languages = dict.fromkeys(clip.language for clip in clips)
        self._choices = {spoken: replace(choices, language=choices.language or spoken) for spoken in languages}
        recogniser, translator = split_system(choices)
        models = _stamp(RecogniserSpec, recogniser), _stamp(TranslatorSpec, translator)
        checkpoint = catalogue.resolve(RecogniserSpec, recogniser).checkpoint if recogniser else None
        self.folder = checkpoint.folder if checkpoint else None
        self._translators = {spoken: self._default_translator(each) for spoken, each in self._choices.items()}
        settings = {key: value for key, value in asdict(choices).items() if key not in ("model", "translator")}
        self._journal = Journal(data_folder("comparisons") / f"{_digest(__version__, models, settings)}.jsonl")

    def outcomes(self, scheduler: str | None, fresh: bool) -> list[Outcome]:
        """Failures are not kept, so they are tried again."""
        kept = {} if fresh else {record["clip"]: Outcome(**record["outcome"]) for record in self._journal.read()}
        keys = [self._key(clip) for clip in self._clips]
        missing = {key: clip for key, clip in zip(keys, self._clips, strict=True) if key not in kept}
        if reused := sum(key in kept for key in keys):
            emit(Notice(f"{self.name}: {reused:,} of {len(keys):,} outputs are reused from an earlier run."))
        done = len(keys) - len(missing)

        def report(event: Event) -> None:
            if isinstance(event, Progress) and event.task.startswith(("Transcribing", "Translating")):
                share = min(event.done / event.total, 0.99) if event.total else 0
                event = Progress(f"Running {self.name}", done + share, len(keys))
            emit(event)

        work = [(clip.audio, self._choices[clip.language]) for clip in missing.values()]
        with listening(report):
            emit(Progress(f"Running {self.name}", done, len(keys)))
            for key, outcome in zip(missing, _each(work, scheduler) if work else (), strict=True):
                if not outcome.failure:
                    self._journal.append({"clip": key, "outcome": asdict(outcome)})
                kept[key] = outcome
                done += 1
                emit(Progress(f"Running {self.name}", done, len(keys)))
        return [kept[key] for key in keys]

    def _key(self, clip: Clip) -> str:
        return _digest(_file_stamp(clip.audio), self._choices[clip.language].language, self._translators[clip.language])

    def _default_translator(self, choices: Choices) -> object:
        if not choices.translate_to or split_system(choices)[1]:
            return None
        try:
            translator = pick_system(choices, choices.language).translator
        except CaptionerError:
            return None  # each clip in this language will say why
        if translator:
            emit(Notice(f"{self.name} does not translate by itself, so it is followed by {translator}."))
        return _stamp(TranslatorSpec, translator)


def _each(work: Sequence[tuple[Path, Choices]], scheduler: str | None) -> Iterator[Outcome]:
    if scheduler or not all(plugin.package for plugin in registry().plugins):  # some exist in this process only
        return spread(run_clip, work, scheduler)
    return apart(run_clip, work, _CRASHED)


def run_clip(work: tuple[Path, Choices]) -> Outcome:
    from captioner.jobs.resuming import Trail
    from captioner.jobs.transcribe import transcribe

    audio, choices = work
    notices: list[str] = []

    def keep(event: Event) -> None:
        if isinstance(event, Notice):
            notices.append(event.text)
        elif isinstance(event, Progress | Download):
            emit(event)

    try:
        with listening(keep):
            _warm_up(audio, choices)
            notices.clear()
            whole = not Trail(audio, None, choices).steps()  # a clip that is carried on with says nothing about speed
            with _peak_memory() as peak:
                started = time.perf_counter()
                transcript = transcribe(audio, **vars(choices))
                seconds = time.perf_counter() - started
    except Exception as error:
        return Outcome(failure=explain(error))
    text = join_words(segment.translation or segment.text for segment in transcript.segments)
    return Outcome(text, "", whole * (transcript.duration_ms or 0) / 1000, whole * seconds, peak() / 1e6, notices)


def _warm_up(audio: Path, choices: Choices) -> None:
    """Loading is not part of the speed."""
    from captioner.audio.media import load_audio
    from captioner.jobs.recording import prepare
    from captioner.pipeline.recognition import recognise_stream

    if _warm.get(choices.language) != choices:
        opening = load_audio(audio, end_ms=_WARM_UP_MS)
        list(recognise_stream([opening], prepare(choices)))
        _warm[choices.language] = choices


@contextmanager
def _peak_memory() -> Iterator[Callable[[], int]]:
    import psutil

    process, finished = psutil.Process(), threading.Event()
    peak: int = process.memory_info().rss

    def sample() -> None:
        nonlocal peak
        while not finished.wait(_SAMPLE_MEMORY_S):
            peak = max(peak, process.memory_info().rss)

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield lambda: peak
    finally:
        finished.set()


def _stamp(kind: type[Spec[Any]], name: str | None) -> object:
    """Changes when the model does, as after more training."""
    if name is None:
        return None
    model = catalogue.resolve(kind, name)
    files = sorted(model.checkpoint.folder.iterdir()) if model.checkpoint else []
    return model.spec.name, [_file_stamp(path) for path in files if path.is_file()] or name


def _file_stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return str(path)
    return str(path), status.st_size, status.st_mtime_ns


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]
