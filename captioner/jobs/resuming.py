"""What an interrupted file job left behind, so that the same job can carry on."""

import hashlib
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from captioner import __version__
from captioner.domain.choices import Choices
from captioner.domain.sound import SAMPLES_PER_MS, Audio
from captioner.domain.transcript import Segment
from captioner.storage.folders import data_folder
from captioner.storage.journal import Journal, segment_from, segment_record

_ABANDONED_S = 30 * 24 * 3600


@dataclass(frozen=True)
class Step:
    """What was recognised from `from_ms` up to `to_ms`."""

    from_ms: int
    to_ms: int
    spoken: str | None
    segments: tuple[Segment, ...]


def fingerprint(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


class Trail:
    """The journal of one file with one set of choices. A file that has changed gets a new one."""

    def __init__(self, path: Path, track: int | None, choices: Choices) -> None:
        status, alike = path.stat(), replace(choices, device="auto", threads=None)
        job = fingerprint((__version__, path.resolve(), status.st_size, status.st_mtime_ns, track, alike))
        self._journal = Journal(data_folder("unfinished") / f"{job}.jsonl")

    def add(self, step: Step) -> None:
        self._journal.append(vars(step) | {"segments": list(map(segment_record, step.segments))})

    def steps(self) -> list[Step]:
        """Only those that follow on from one another: two runs at once may have written here."""
        steps: list[Step] = []
        for record in self._journal.read():
            if record.get("from_ms") == (steps[-1].to_ms if steps else 0):
                segments = tuple(map(segment_from, record["segments"]))
                steps.append(Step(record["from_ms"], record["to_ms"], record["spoken"], segments))
        return steps

    def add_translation(self, passage: str, segments: Sequence[Segment]) -> None:
        self._journal.append({"passage": passage, "segments": list(map(segment_record, segments))})

    def translations(self) -> dict[str, list[Segment]]:
        records = (record for record in self._journal.read() if "passage" in record)
        return {record["passage"]: list(map(segment_from, record["segments"])) for record in records}

    def note_written(self, request: str, outputs: Sequence[Path], document: Path | None) -> None:
        written = [str(path.absolute()) for path in outputs]
        self._journal.append({"request": request, "written": written, "document": document and str(document)})

    def written(self, request: str) -> tuple[tuple[Path, ...], Path | None] | None:
        """The outputs and the document that were noted for `request`, if the outputs are still there."""
        for record in reversed(self._journal.read()):
            if record.get("request") == request and all(Path(path).exists() for path in record["written"]):
                return tuple(map(Path, record["written"])), record["document"] and Path(record["document"])
        return None

    def remove(self) -> None:
        self._journal.remove()


def remove_abandoned() -> None:
    for path in data_folder("unfinished").iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > _ABANDONED_S:
                path.unlink()


class Tape:
    """Gives the sound of segments, in time order, from a stream that is read only once."""

    def __init__(self, blocks: Iterable[Audio]) -> None:
        self._blocks: Iterator[Audio] = iter(blocks)
        self._held, self._position = np.zeros(0, np.float32), 0

    def part(self, whole: Segment, part: Segment) -> Audio:
        """Any other part of `whole` can still be had afterwards."""
        start, end = part.start_ms * SAMPLES_PER_MS, part.end_ms * SAMPLES_PER_MS
        self._wind(whole.start_ms * SAMPLES_PER_MS, end)
        return self._held[max(start - self._position, 0) : end - self._position]

    def rest(self, start_ms: int) -> Iterator[Audio]:
        """Seeking instead could shift the times in a damaged file, and would not report the damage passed over."""
        start = start_ms * SAMPLES_PER_MS
        self._wind(start, start)
        yield self._held[max(start - self._position, 0) :]
        yield from self._blocks

    def _wind(self, keep: int, end: int) -> None:
        while self._position + len(self._held) < end and (block := next(self._blocks, None)) is not None:
            passed = min(max(keep - self._position, 0), len(self._held))
            self._held, self._position = np.concatenate([self._held[passed:], block]), self._position + passed
