"""Keeping a document on disk while it is edited."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from captioner.domain.cues import Cue
from captioner.domain.errors import explain
from captioner.editing.undo import Revisions
from captioner.storage import history
from captioner.storage.documents import Document, line_of, save_document

_PAUSE_S = 0.4  # between an edit and its saving


class Saver:
    """Never writes over what another window or program stored meanwhile: the edits then go to a new history entry."""

    def __init__(self, document: Document, path: Path | None) -> None:
        self.path = path or history.new_path()
        self.saved = document
        self._stamp = _stamp(self.path)
        self._lines: dict[int, tuple[Cue, bytes]] = {}
        self._lock = threading.Lock()

    def save(self, document: Document) -> Path:
        with self._lock:
            if _stamp(self.path) != self._stamp:
                self.path, self._stamp = history.new_path(), None
            try:
                self._write(document)
            except OSError:
                if history.holds(self.path):
                    raise
                self.path, self._stamp = history.new_path(), None
                self._write(document)
            return self.path

    def _write(self, document: Document) -> None:
        # Holding each cue keeps its id from being used again.
        lines = {id(cue): self._lines.get(id(cue)) or _encoded(cue, at) for at, cue in enumerate(document.cues or ())}
        if history.holds(self.path):
            self.path.parent.mkdir(mode=0o700, exist_ok=True)
        save_document(document, self.path, lambda cue: lines[id(cue)][1])
        self.saved, self._stamp, self._lines = document, _stamp(self.path), lines


def _encoded(cue: Cue, index: int) -> tuple[Cue, bytes]:
    if index % 16 == 0:
        time.sleep(0)  # or the window would wait 5 ms for the interpreter at each call
    return cue, line_of(cue)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    state = path.stat() if path.exists() else None
    return state and (state.st_ino, state.st_mtime_ns, state.st_size)


class Autosave:
    """Saves soon after each edit, on a thread, and keeps trying after a failure. `tell` gets its cause, or None."""

    def __init__(self, revisions: Revisions, saver: Saver, tell: Callable[[str | None], object]) -> None:
        self._revisions, self._saver, self._tell = revisions, saver, tell
        self._wake, self._stop = threading.Event(), threading.Event()
        self._lock = threading.Lock()
        revisions.listeners.append(lambda step: self._wake.set())
        threading.Thread(target=self._run, name="autosave", daemon=True).start()

    @property
    def pending(self) -> bool:
        return self._revisions.document is not self._saver.saved

    def flush(self) -> str | None:
        """Save now. Returns why that failed, if it did."""
        with self._lock:
            try:
                if self.pending and not self._stop.is_set():
                    self._saver.save(self._revisions.document)
            except Exception as error:
                return explain(error)
        return None

    def stop(self) -> None:
        """Nothing is written or told once this returns."""
        with self._lock:
            self._stop.set()
            self._wake.set()

    def _run(self) -> None:
        while self._wake.wait() and not self._stop.wait(_PAUSE_S):
            self._wake.clear()
            if failure := self.flush():
                self._wake.set()
            with self._lock:
                if not self._stop.is_set():
                    self._tell(failure)
