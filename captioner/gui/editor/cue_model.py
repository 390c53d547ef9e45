"""The cues as rows."""

from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from captioner.domain.cues import Cue
from captioner.editing.retiming import short_clock
from captioner.editing.undo import Step
from captioner.gui import kit
from captioner.gui.editor.tally import Tally
from captioner.gui.editor.workspace import Workspace

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class Column(IntEnum):
    NUMBER, START, LENGTH, SPEED, SPEAKER, TEXT, TRANSLATION = range(7)


_TITLES = ("No.", "Start", "Length", "CPS", "Speaker", "Text", "Translation")


class CueModel(QAbstractTableModel):
    def __init__(self, space: Workspace, tally: Tally) -> None:
        super().__init__(space)
        self._space, self._tally = space, tally
        self._count = 0

    def reset(self) -> None:
        self.beginResetModel()
        self._count = len(self._space.cues)
        self.endResetModel()

    def follow(self, step: Step) -> None:
        grown, at = len(step.new) - len(step.old), step.start + min(len(step.new), len(step.old))
        if grown:
            (self.beginInsertRows if grown > 0 else self.beginRemoveRows)(_ROOT, at, at + abs(grown) - 1)
            self._count += grown
            (self.endInsertRows if grown > 0 else self.endRemoveRows)()

    def cue(self, index: Index) -> Cue | None:
        return self._space.cues[index.row()] if 0 <= index.row() < len(self._space.cues) else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return _TITLES[section] if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED or (cue := self.cue(index)) is None:
            return None
        row, column = index.row(), index.column()
        if role == Role.DisplayRole:
            if column == Column.SPEED:
                length = self._space.editor.display.rules.of(cue.language).length(cue.text)
                return f"{length * 1000 / max(cue.duration_ms, 1):.1f}"
            start, seconds = short_clock(cue.start_ms), f"{cue.duration_ms / 1000:.2f}"
            return (str(row + 1), start, seconds, None, cue.speaker, cue.text, cue.translation)[column]
        marks = self._tally.of(row)
        doubts = [f"Doubtful words: {marks.doubts}."] if marks.doubts else []
        notes = "\n".join((*marks.broken.values(), *doubts))
        return kit.plain_tip(notes) if role == Role.ToolTipRole else notes


_ANSWERED = {int(role) for role in (Role.DisplayRole, Role.ToolTipRole, Role.AccessibleDescriptionRole)}
