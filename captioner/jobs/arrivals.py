"""Which files of a watched folder are complete, and which have been dealt with. Light enough for the window."""

import hashlib
import os
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from captioner.domain.errors import CaptionerError
from captioner.jobs.inputs import media_in
from captioner.storage.folders import data_folder
from captioner.storage.journal import Journal

SETTLE_S = 5.0

_TAIL_BYTES = 1 << 16

Stamp = list[int]  # a file's size and time of change


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


class Ledger:
    """What has been written for each file of one folder, across restarts."""

    def __init__(self, folder: Path, output: str | Path | None) -> None:
        key = repr((folder.resolve(), output and Path(output).resolve()))
        self._journal = Journal(data_folder("watched") / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.jsonl")
        self._records = {record["path"]: record for record in self._journal.read()}

    def knows(self, path: Path) -> bool:
        return _key(path) in self._records

    def is_done(self, path: Path, stamp: Stamp) -> bool:
        return self.knows(path) and self._records[_key(path)]["stamp"] == stamp

    def wrote(self, output: Path) -> bool:
        key = _key(output)
        return any(key in record["outputs"] for record in self._records.values())

    def outgrown(self, path: Path) -> list[Path]:
        """The outputs made from the first part of a file that has since grown, unless someone has changed them."""
        record = self._records.get(_key(path))
        if not record or path.stat().st_size < record["stamp"][0] or record["tail"] != _tail(path, record["stamp"][0]):
            return []
        untouched = all(stamp_of(Path(name)) == stamp for name, stamp in record["outputs"].items())
        return list(map(Path, record["outputs"])) if untouched else []

    def note(self, path: Path, stamp: Stamp, outputs: Sequence[Path]) -> None:
        written = {_key(output): stamp_of(output) for output in outputs}
        self._journal.append({"path": _key(path), "stamp": stamp, "tail": _tail(path, stamp[0]), "outputs": written})


class Arrivals:
    """A file is complete when it has not changed for `settle_s` and no program has it open for writing."""

    def __init__(self, folder: Path, output: str | Path | None = None, settle_s: float = SETTLE_S) -> None:
        if not folder.is_dir():
            raise CaptionerError(f"There is no folder {folder} to watch. Check the name.")
        self.folder = folder
        self._ledger, self._settle_s = Ledger(folder, output), settle_s
        self._seen: dict[Path, tuple[Stamp, float]] = {}
        self._offered: dict[Path, Stamp] = {}

    def ready(self) -> list[Path]:
        """Those that have become complete since the last call. A file that changes later comes again."""
        now, before, self._seen = time.monotonic(), self._seen, {}
        for path in media_in(self.folder):
            stamp = stamp_of(path)
            if stamp and stamp[0] and self._offered.get(path) != stamp:
                self._seen[path] = before[path] if path in before and before[path][0] == stamp else (stamp, now)
        settled = [path for path, (_, since) in self._seen.items() if since < now and now - since >= self._settle_s]
        writing = _open_for_writing() if settled else ()
        complete = {path: self._seen[path][0] for path in settled if os.path.realpath(path) not in writing}
        self._offered |= complete
        return [path for path, stamp in complete.items() if not self._ledger.is_done(path, stamp)]


def _key(path: Path) -> str:
    return os.path.realpath(path)


def _tail(path: Path, size: int) -> str:
    """Headers are often rewritten when a recording ends, so its last bytes identify it."""
    with suppress(OSError), path.open("rb") as file:
        start = file.seek(max(size - _TAIL_BYTES, size // 2))
        return hashlib.sha256(file.read(size - start)).hexdigest()
    return ""


def _open_for_writing() -> Collection[str]:
    import psutil

    if not psutil.LINUX:  # other systems do not say how a file is open
        return ()
    opened = (file for process in psutil.process_iter(["open_files"]) for file in process.info["open_files"] or ())
    return {file.path for file in opened if file.mode != "r"}
