"""Subtitles for every recording that lands in a folder."""

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError, explain
from captioner.domain.events import Event, Notice, emit
from captioner.jobs.arrivals import SETTLE_S, Arrivals, Ledger, stamp_of
from captioner.jobs.delivery import Delivery, Transcribed
from captioner.jobs.outputs import Destination
from captioner.jobs.recording import prepare
from captioner.jobs.transcribe import transcribe_files
from captioner.storage.files import check_output

_POLL_S = 1.0


class Watching(Event):
    """Comes whenever the folder has been looked at, so that a listener can end the watch."""


def watch(
    folder: str | Path,
    output: str | Path | None = None,
    *,
    formats: str | Iterable[str] = (),
    track: int | None = None,
    profile: str | None = None,
    show: str | None = None,
    force: bool = False,
    history: bool = True,
    settle_s: float = SETTLE_S,
    **choices: Any,
) -> None:
    """Transcribe each recording in `folder` once it is complete, until the listener cancels. Failures are Notices."""
    arrivals = Arrivals(Path(folder), output, settle_s)
    destination = Destination.of(output, formats)
    if destination.file:
        raise UsageError(f"A watched folder's subtitles cannot all go to {output}. Give a folder instead.")
    Delivery(destination, chosen := Choices(**choices), profile, show)
    if destination.folder:
        destination.folder.mkdir(parents=True, exist_ok=True)
    check_output((destination.folder or arrivals.folder) / f".{os.getpid()}")
    prepare(chosen)
    choices |= {
        "formats": destination.formats,
        "track": track,
        "profile": profile,
        "show": show,
        "history": history,
    }
    emit(Notice(f"Watching {folder} for recordings."))
    while True:
        for path in arrivals.ready():
            try:
                transcribe_arrival(path, arrivals.folder, output, force=force, **choices)
            except Exception as error:
                reason = explain(error)
                emit(Notice(reason if path.name in reason else f"{path}: {reason}"))
        emit(Watching())
        time.sleep(min(_POLL_S, max(settle_s / 2, 0.05)))


def transcribe_arrival(
    path: Path,
    folder: Path,
    output: str | Path | None = None,
    *,
    formats: str | Iterable[str] = (),
    force: bool = False,
    **settings: Any,
) -> list[Transcribed]:
    """`transcribe_files` for one file of a watched folder, which is then not offered again unless it changes."""
    if not (stamp := stamp_of(path)):
        raise CaptionerError(f"{path} has gone from the watched folder. Put it back to have it transcribed.")
    ledger = Ledger(folder, output)
    place = output and f"{Path(output) / path.parent.relative_to(folder)}{os.sep}"
    outputs = Destination.of(place, formats).plan({path: None})[path]
    if not (force or ledger.knows(path)) and all(each.exists() and not ledger.wrote(each) for each in outputs):
        ledger.note(path, stamp, ())
        emit(Notice(f"{path.name} is left out because {outputs[0].name} exists."))
        return [Transcribed(path, outputs)]
    if outgrown := ledger.outgrown(path):
        place, formats, force = str(outgrown[0]), [each.suffix for each in outgrown], True
    elif not ledger.knows(path) and any(map(ledger.wrote, outputs)):  # they belong to another recording of this name
        force = False
    results = transcribe_files(path, place, formats=formats, force=force, keep_both=True, **settings)
    ledger.note(path, stamp, results[0].outputs)
    return results
