"""What the editor's views share: the document, the selection and the playhead."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from captioner.domain.cues import Cue
from captioner.domain.errors import UsageError, explain
from captioner.domain.transcript import Word
from captioner.editing.editor import Editor
from captioner.editing.retiming import index_at
from captioner.editing.undo import Step
from captioner.gui.editor.playback import Playback
from captioner.storage.documents import Document

_AROUND_WORD_MS = 120
_LONGEST_OVERLAP = 20  # cues


class Workspace(QObject):
    opened = Signal()
    edited = Signal(object)  # the Step
    selected = Signal()
    text_wanted = Signal(bool, int, int, bool)  # in the translation?, a range of the text to select, and focus it?
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.editor = Editor(Document(cues=()))
        self.playback = Playback(self)
        self.row = -1
        self.rows: Sequence[int] = ()
        self.span: tuple[int, int] | None = None  # a stretch marked on the waveform
        self.form: QWidget | None = None
        self._passed = -1
        self.playback.moved.connect(self._follow)

    @property
    def cues(self) -> tuple[Cue, ...]:
        return self.editor.cues

    @property
    def cue(self) -> Cue | None:
        return self.cues[self.row] if 0 <= self.row < len(self.cues) else None

    @property
    def typing(self) -> bool:
        """While the user is, the selection does not follow the playhead."""
        return bool(self.form and (focus := QApplication.focusWidget()) and self.form.isAncestorOf(focus))

    def current(self) -> Cue:
        if (cue := self.cue) is None:
            raise UsageError("There is no cue yet. Insert one first.")
        return cue

    def open(self, editor: Editor) -> None:
        self.editor, self.row, self.rows, self.span = editor, -1, (), None
        editor.listeners.append(self._on_step)
        self.opened.emit()
        self.playback.seek(0)
        self.select(max(index_at(self.cues, editor.document.last_edit_ms or 0), 0))

    def attempt(self, act: Callable[[], object]) -> None:
        try:
            act()
        except Exception as error:
            self.refused.emit(explain(error))

    def select(self, row: int, rows: Sequence[int] = (), seek: bool = True) -> None:
        row = min(max(row, 0), len(self.cues) - 1)
        if row != self.row:
            self.editor.end_run()
        self.row, self.rows, self.span = row, rows or ([row] if row >= 0 else []), None
        self.selected.emit()
        if seek and (cue := self.cue):
            if self.playback.looping:
                self.play_cue(loop=True)
            elif self.playback.passage:
                self.play_cue()
            else:
                self.playback.seek(cue.start_ms)

    def go_to(self, time_ms: int) -> None:
        """Select the cue that is on screen then, or else the next."""
        row = max(index_at(self.cues, time_ms), 0)
        self.select(row + (row < len(self.cues) and self.cues[row].end_ms <= time_ms), seek=False)
        self.playback.seek(time_ms)

    def mark(self, span: tuple[int, int] | None) -> None:
        self.span = span
        self.selected.emit()

    def showing(self, time_ms: int) -> list[int]:
        """The cues that are on screen at a time."""
        last = index_at(self.cues, time_ms)
        return [row for row in range(max(last - _LONGEST_OVERLAP, 0), last + 1) if time_ms < self.cues[row].end_ms]

    def play_cue(self, loop: bool = False) -> None:
        self.playback.play(*(self.span or (self.current().start_ms, self.current().end_ms)), loop=loop)

    def play_word(self, word: Word, around_ms: int = _AROUND_WORD_MS) -> None:
        self.playback.play(max(word.start_ms - around_ms, 0), word.end_ms + around_ms)

    def retime(self, row: int, start_ms: int | None = None, end_ms: int | None = None) -> None:
        self.select(self.editor.retime(row, start_ms, end_ms), seek=False)
        if self.playback.looping:
            self.play_cue(loop=True)

    def _on_step(self, step: Step) -> None:
        self.edited.emit(step)
        if len(step.old) != len(step.new):
            row, within = self.row, self.row - step.start
            if within >= len(step.old):
                row += len(step.new) - len(step.old)
            elif within >= 0:  # the selection stays at its time
                row = max(index_at(self.cues, step.old[within].start_ms), step.start)
            self.select(row, seek=False)

    def _follow(self) -> None:
        """The selection moves on when playback runs into the next cue."""
        before, self._passed = self._passed, index_at(self.cues, self.playback.position_ms)
        free = self.playback.playing and not (self.playback.passage or self.typing or self.span or len(self.rows) > 1)
        if free and self._passed > before and self._passed != self.row:
            self.select(self._passed, seek=False)
