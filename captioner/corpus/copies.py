"""The manifests that a split writes. The next split may replace them, unless someone has worked on them since."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from captioner.corpus.manifest import Manifest, reviews_of, rewrite
from captioner.storage.files import write_atomically


class Copies:
    def __init__(self, folder: Path, source: Path) -> None:
        self._record, self._source = folder / ".split.json", source.name
        self._stamps: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._stamps = dict(json.loads(self._record.read_bytes()))

    def may_replace(self, file: Path) -> bool:
        if not file.exists():
            return True
        return self._stamps.get(file.name) == self._stamp(file) and not reviews_of(file).path.exists()

    def write(self, copy: Manifest) -> None:
        rewrite(copy, copy.clips)
        self._stamps[copy.path.name] = self._stamp(copy.path)
        write_atomically(self._record, json.dumps(self._stamps))

    def _stamp(self, file: Path) -> str:
        return f"{self._source}:{hashlib.sha256(file.read_bytes()).hexdigest()}"
