"""Append-only records that outlive a kill."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from captioner.domain.errors import CaptionerError
from captioner.domain.transcript import Segment, Word

FORMAT = 1
Record = dict[str, Any]


class Journal:
    """JSON Lines that only the owner can read. A line torn by a kill is ignored."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, *records: Record) -> None:
        with open(self.path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            header = () if file.tell() else ({"format": FORMAT},)
            # The line end comes first, so that a torn line cannot spoil the next record.
            file.write("".join(f"\n{json.dumps(record)}" for record in (*header, *records)).encode())
            file.flush()
            os.fsync(file.fileno())

    def read(self) -> list[Record]:
        records = []
        for line in self.path.read_bytes().splitlines() if self.path.exists() else ():
            try:
                record = json.loads(line)
            except ValueError:
                continue
            if record.keys() != {"format"}:
                records.append(record)
            elif record["format"] > FORMAT:
                raise CaptionerError(f"{self.path} was written by a newer Captioner. Update Captioner to open it.")
        return records

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)


def segment_record(segment: Segment) -> Record:
    return asdict(segment)


def segment_from(record: Record) -> Segment:
    fields: Record = record | {"words": tuple(Word(**word) for word in record["words"])}
    return Segment(**fields)
