"""A document, with the steps that led to it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from captioner.domain.cues import Cue
from captioner.storage.documents import Document

_LOCAL = 10  # a step that changes more cues does not show where the user was working


@dataclass(frozen=True)
class Step:
    """The cues `old`, from index `start` on, became `new`; the document's details went from `before` to `after`."""

    label: str
    start: int
    old: tuple[Cue, ...]
    new: tuple[Cue, ...]
    before: dict[str, Any]
    after: dict[str, Any]

    def reversed(self) -> "Step":
        return Step(self.label, self.start, self.new, self.old, self.after, self.before)


class Revisions:
    """Documents are frozen, so a step keeps only the cues that it changed. Listeners hear of each step."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.listeners: list[Callable[[Step], object]] = []
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._open: tuple[object, Document] | None = None

    @property
    def cues(self) -> tuple[Cue, ...]:
        return self.document.cues or ()

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def undo(self) -> Step | None:
        """The step that was taken back, as it was applied, or None if there is none."""
        return self._move(self._done, self._undone)

    def redo(self) -> Step | None:
        return self._move(self._undone, self._done)

    def change(self, label: str, cues: Iterable[Cue] | None = None, run: object = None, **details: Any) -> None:
        """One step to these cues and details. Successive changes of the same `run`, such as typing, undo together."""
        ordered = self.cues if cues is None else tuple(sorted(cues, key=attrgetter("start_ms")))
        step = _step(label, self.document, ordered, details)
        if not (step.old or step.new or step.after):
            return
        if run is not None and self._open and self._open[0] == run:
            self._done[-1] = _step(label, self._open[1], ordered, details)
        else:
            self._done.append(step)
            self._open = None if run is None else (run, self.document)
        self._undone.clear()
        self._apply(step)

    def before_run(self, run: object) -> tuple[Cue, ...]:
        """The cues as they were when `run` began."""
        return (self._open[1].cues or ()) if self._open and self._open[0] == run else self.cues

    def end_run(self) -> None:
        self._open = None

    def note(self, **details: Any) -> None:
        """Change details that are not the user's work, such as where the media is. This cannot be undone."""
        if (step := _step("", self.document, self.cues, details)).after:
            self._apply(step)

    def _move(self, source: list[Step], target: list[Step]) -> Step | None:
        if not source:
            return None
        self._open = None
        target.append(step := source.pop().reversed())
        self._apply(step)
        return step

    def _apply(self, step: Step) -> None:
        cues = self.cues[: step.start] + step.new + self.cues[step.start + len(step.old) :]
        changed = step.new or step.old
        place = changed[0].start_ms if 0 < len(changed) <= _LOCAL else self.document.last_edit_ms
        place = (place or 0) if step.label else place
        self.document = replace(self.document, cues=cues, last_edit_ms=place, **step.after)
        for listener in self.listeners:
            listener(step)


def _step(label: str, document: Document, new: tuple[Cue, ...], details: dict[str, Any]) -> Step:
    old = document.cues or ()
    start, kept, shorter = 0, 0, min(len(old), len(new))
    while start < shorter and (old[start] is new[start] or old[start] == new[start]):
        start += 1
    while kept < shorter - start and (old[~kept] is new[~kept] or old[~kept] == new[~kept]):
        kept += 1
    after = {name: value for name, value in details.items() if getattr(document, name) != value}
    before = {name: getattr(document, name) for name in after}
    return Step(label, start, old[start : len(old) - kept], new[start : len(new) - kept], before, after)
