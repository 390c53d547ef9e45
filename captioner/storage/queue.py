"""The window's queue of recordings, kept across restarts."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice, emit
from captioner.storage.files import write_atomically
from captioner.storage.folders import data_folder

FORMAT = 1


@dataclass(eq=False)
class Item:
    """One recording. It stays 'waiting' while it runs, so that a kill leaves it to be carried on with."""

    path: str
    state: Literal["waiting", "done", "failed"] = "waiting"
    track: int | None = None
    watched: str | None = None  # the watched folder that it came from
    outputs: list[str] = field(default_factory=list)
    document: str | None = None
    verdict: str | None = None
    notes: list[str] = field(default_factory=list)  # the job's notices, and why it failed

    @property
    def name(self) -> str:
        return Path(self.path).name


def load_queue() -> list[Item]:
    """A damaged file is set aside."""
    path = _path()
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise CaptionerError(f"{path} was written by a newer Captioner. Update Captioner or move that file.")
        return [Item(**record) for record in stored["items"]]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError):
        emit(Notice(f"The queue could not be read. The old file is {path.replace(path.with_suffix('.damaged'))}."))
        return []


def save_queue(items: Iterable[Item]) -> None:
    write_atomically(_path(), json.dumps({"format": FORMAT, "items": list(map(vars, items))}), private=True)


def _path() -> Path:
    return data_folder() / "queue.json"
