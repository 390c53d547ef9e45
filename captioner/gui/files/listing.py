"""The queue as a list."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from captioner.gui import kit
from captioner.gui.files.queue import Queue
from captioner.storage.queue import Item

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_HEADINGS = ("Recording", "State")


class _Model(QAbstractTableModel):
    def __init__(self, queue: Queue) -> None:
        super().__init__(queue)
        self.items: list[Item] = []
        self._queue = queue

    def refresh(self) -> None:
        if self.items == self._queue.items:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.items) - 1, 1))
        else:
            self.beginResetModel()
            self.items = list(self._queue.items)
            self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        return _HEADINGS[section] if orientation == Qt.Orientation.Horizontal and role == _Role.DisplayRole else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        item = self.items[index.row()]
        state, glyph, colour = self._state(item)
        if role == _Role.DisplayRole:
            return state if index.column() else item.name
        if role == _Role.DecorationRole and index.column():
            return kit.icon(glyph, colour)
        if role == _Role.ToolTipRole:
            return kit.plain_tip("\n".join(item.notes) if index.column() else item.path)
        return None

    def _state(self, item: Item) -> tuple[str, str, str]:
        if item.state == "waiting":
            return ("Working", "play", "accent") if item is self._queue.current else ("Waiting", "history", "muted")
        if item.state == "failed":
            return "Failed", "error", "error"
        return ("See note", "info", "warning") if item.notes else ("Done", "check", "success")


class Listing(QWidget):
    changed = Signal()

    def __init__(self, queue: Queue) -> None:
        super().__init__()
        self._queue, self._model = queue, _Model(queue)
        self.view = QTableView()
        self.view.setModel(self._model)
        kit.style_table(self.view, "Queue")
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self.view.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, self.fontMetrics().horizontalAdvance("See note") + 56)
        self.remove_button = kit.button("Remove", self._remove, flat=True, name="Remove from the queue")
        self.clear_button = kit.button("Clear finished", self._clear, flat=True)
        self.setLayout(kit.column(self.view, kit.row(self.remove_button, None, self.clear_button), spacing=4))
        QShortcut(QKeySequence.StandardKey.Delete, self.view, self._remove, context=Qt.ShortcutContext.WidgetShortcut)
        self.view.selectionModel().selectionChanged.connect(self._update)
        queue.changed.connect(self._refresh)

    @property
    def selected(self) -> list[Item]:
        return [self._model.items[index.row()] for index in self.view.selectionModel().selectedRows()]

    def select(self, item: Item) -> None:
        self.view.setCurrentIndex(self._model.index(self._model.items.index(item), 0))
        self.view.selectRow(self._model.items.index(item))

    def _refresh(self) -> None:
        before, row = self.selected, max(self.view.currentIndex().row(), 0)
        self._model.refresh()
        if (items := self._model.items) and not self.selected:
            self.select(before[0] if before and before[0] in items else items[min(row, len(items) - 1)])
        self._update()

    def _update(self) -> None:
        self.remove_button.setEnabled(any(item is not self._queue.current for item in self.selected))
        self.clear_button.setEnabled(any(item.state == "done" for item in self._model.items))
        self.changed.emit()

    def _remove(self) -> None:
        self._queue.remove(self.selected)

    def _clear(self) -> None:
        self._queue.remove(item for item in self._queue.items if item.state == "done")
