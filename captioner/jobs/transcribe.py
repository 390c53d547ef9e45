"""Recordings to transcripts, and to subtitle files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, explain
from captioner.domain.events import Notice, emit
from captioner.domain.transcript import Transcript
from captioner.jobs.cluster import check_scheduler, spread
from captioner.jobs.delivery import Delivery, Transcribed
from captioner.jobs.inputs import find_media
from captioner.jobs.outputs import Destination
from captioner.jobs.recording import Recording, prepare
from captioner.jobs.resuming import remove_abandoned
from captioner.storage.files import check_output

_Heard = tuple[Transcript, int | None]  # with the track that was used


class SomeFailed(CaptionerError):
    """`failures` has the reason for each recording that failed, and `written` has the others."""

    failures: dict[Path, str]
    written: list[Transcribed]


def transcribe(path: str | Path, *, track: int | None = None, **choices: Any) -> Transcript:
    """The timed words of an audio or video file. Writes no output. Tracks count from 1."""
    return _hear_once(Recording(Path(path), track, Choices(**choices)))[0]


def transcribe_files(
    paths: str | Path | Iterable[str | Path],
    output: str | Path | None = None,
    *,
    formats: str | Iterable[str] = (),
    track: int | None = None,
    profile: str | None = None,
    show: str | None = None,
    force: bool = False,
    keep_both: bool = False,
    history: bool = True,
    scheduler: str | None = None,
    **choices: Any,
) -> list[Transcribed]:
    """Write subtitles for files and folders: beside each recording, or to the file or folder `output`.

    A file that exists is replaced only if `output` names it or with `force`; `keep_both` numbers the new one instead.
    One failure does not stop the rest: SomeFailed comes at the end. The same call carries on after an interruption.
    """
    chosen = Choices(**choices)
    if scheduler:
        check_scheduler(scheduler)
    sources = find_media([paths] if isinstance(paths, str | Path) else paths)
    destination = Destination.of(output, formats)
    plan = destination.plan(sources)
    if destination.file:
        check_output(destination.file, sources)
    delivery = Delivery(destination, chosen, profile, show, force, keep_both, history)
    tally, recordings = _Tally(len(plan)), {}
    for source, outputs in plan.items():
        with tally.attempt(source):
            recording = Recording(source, track, chosen)
            if earlier := delivery.made_earlier(recording, outputs):
                tally.add(recording, earlier)
            elif sources[source] and not (force or keep_both) and all(path.exists() for path in outputs):
                emit(Notice(f"{source} is left out because {outputs[0].name} exists. Add --force to replace it."))
            else:
                delivery.check(source, outputs)
                recordings[source] = recording
    if recordings and not scheduler:
        prepare(chosen)
    elsewhere = scheduler and spread(partial(_hear_there, track, chosen), map(Path.absolute, recordings), scheduler)
    for source, recording in recordings.items():
        answer = next(elsewhere) if elsewhere else None
        with tally.attempt(source):
            if isinstance(answer, CaptionerError):
                raise answer
            transcript, used = answer or (recording.transcribe(), recording.track)
            tally.add(recording, delivery.deliver(recording, transcript, used, plan[source]))
    return tally.close()


def _hear_once(recording: Recording) -> _Heard:
    transcript = recording.transcribe()
    recording.trail.remove()
    return transcript, recording.track


def _hear_there(track: int | None, choices: Choices, source: Path) -> _Heard | CaptionerError:
    """Runs on a cluster's worker, where an exception would end the whole job."""
    try:
        return _hear_once(Recording(source, track, choices))
    except Exception as error:
        return error if isinstance(error, CaptionerError) else CaptionerError(explain(error))


class _Tally:
    """Trails stay until the whole batch is over: they tell a second run which outputs are the first one's."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._done: list[tuple[Recording, Transcribed]] = []
        self._failures: dict[Path, str] = {}

    def add(self, recording: Recording, result: Transcribed) -> None:
        self._done.append((recording, result))
        emit(result)

    @contextmanager
    def attempt(self, source: Path) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._count == 1:
                raise
            reason = self._failures[source] = explain(error)
            emit(Notice(reason if source.name in reason else f"{source}: {reason}"))

    def close(self) -> list[Transcribed]:
        for recording, _ in self._done:
            recording.trail.remove()
        remove_abandoned()
        written = [result for _, result in self._done]
        if self._failures:
            error = SomeFailed(f"{len(self._failures)} of {self._count} recordings failed, for the reasons given.")
            error.failures, error.written = self._failures, written
            raise error
        return written
