"""Which cues break rules or hold doubtful words. Worked out in idle moments, so that no edit waits for it."""

import time
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from captioner.editing.problems import broken_rules
from captioner.editing.undo import Step
from captioner.editing.words import is_doubtful
from captioner.gui.editor.workspace import Workspace

_SLICE_S = 0.008
_SETTLE_MS = 40  # an edit is drawn first
_NEIGHBOURS = 3


class Marks(NamedTuple):
    broken: dict[str, str]
    doubts: int


class Tally(QObject):
    counted = Signal(int, int)  # problems and doubtful words

    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._space = space
        self._marks: list[Marks | None] = []
        self._basis: object = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._count)
        space.opened.connect(self._forget)
        space.edited.connect(self._on_step)

    def of(self, row: int) -> Marks:
        if (marks := self._marks[row]) is None:
            doubts = sum(map(is_doubtful, self._space.cues[row].words))
            self._marks[row] = marks = Marks(broken_rules(self._space.editor.display, row), doubts)
        return marks

    def _shared(self) -> object:
        """What the marks of all cues depend on."""
        display = self._space.editor.display
        rules = display.rules
        return display.show, display.document.labels and len(display.speakers) > 1, rules.profile, rules.of(None)

    def _forget(self) -> None:
        self._marks, self._basis = [None] * len(self._space.cues), self._shared()
        self._timer.start(_SETTLE_MS)

    def _on_step(self, step: Step) -> None:
        if self._shared() != self._basis or "translated_to" in step.after:
            self._forget()
            return
        first, stop = max(step.start - _NEIGHBOURS, 0), min(step.start + len(step.old) + 1, len(self._marks))
        self._marks[first:stop] = [None] * (stop - first + len(step.new) - len(step.old))
        self._timer.start(_SETTLE_MS)

    def _count(self) -> None:
        deadline = time.monotonic() + _SLICE_S
        row = 0
        while True:
            try:
                row = self._marks.index(None, row)
            except ValueError:
                break
            self.of(row)
            if time.monotonic() > deadline:
                self._timer.start(1)
                return
        broken, doubts = zip(Marks({}, 0), *filter(None, self._marks), strict=True)
        self.counted.emit(sum(map(len, broken)), sum(doubts))
