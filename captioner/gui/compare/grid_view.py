"""A sortable table of results."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QTableView

from captioner.evaluation.grids import Cell, Grid
from captioner.gui import kit

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
_WIDEST = 280


class GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.header: list[Cell] = []
        self.rows: list[list[Cell]] = []

    def show(self, grid: Grid) -> None:
        self.beginResetModel()
        self.header, *self.rows = map(list, grid)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return (
            self.header[section].text if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.rows[index.row()][index.column()]
        if role == Role.DisplayRole:
            return cell.text + " *" * cell.starred
        if role == Role.FontRole and cell.best:
            font = QFont()
            font.setBold(True)
            return font
        if role in (Role.AccessibleTextRole, Role.ToolTipRole):
            remarks = ["best"] * cell.best + ["differs from the baseline"] * cell.starred
            text = ", ".join([cell.text, *remarks, *[f"95% interval {cell.aside}"] * bool(cell.aside)])
            return kit.plain_tip(text) if role == Role.ToolTipRole else text
        return cell.aside if role == Role.UserRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self.header):
            self.beginResetModel()
            self.rows.sort(key=lambda row: _sort_key(row[column].text), reverse=order == Qt.SortOrder.DescendingOrder)
            self.endResetModel()


def _sort_key(text: str) -> tuple[float, str]:
    try:
        number = float(text.replace(",", "").rstrip("× MB"))
    except ValueError:
        number = math.inf
    return number if number == number else math.inf, text.casefold()


class _WithInterval(QStyledItemDelegate):
    """A score with its interval beneath."""

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.data(Role.UserRole):
            option.text += "\u2028"

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        super().paint(painter, option, index)
        if aside := index.data(Role.UserRole):
            painter.save()
            painter.setFont(_smaller(option.font))
            painter.setPen(kit.colour("muted"))
            painter.drawText(option.rect.adjusted(9, option.rect.height() // 2, 0, 0), Qt.AlignmentFlag.AlignTop, aside)
            painter.restore()

    def sizeHint(self, option: Any, index: Index) -> QSize:
        needed = QFontMetrics(_smaller(option.font)).horizontalAdvance(index.data(Role.UserRole) or "")
        return super().sizeHint(option, index).expandedTo(QSize(needed + 18, 0))


def _smaller(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.88)
    return small


class GridView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.grid = GridModel()
        self._needed: list[int] = []
        self.setModel(self.grid)
        kit.style_table(self, name)
        self.setItemDelegate(_WithInterval(self))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().setResizeContentsPrecision(100)
        self.horizontalHeader().setStretchLastSection(False)
        self.setSortingEnabled(True)

    def show_grid(self, grid: Grid) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.grid.show(grid)
        lines = 1 + any(cell.aside for row in grid for cell in row)
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().height() + 14)
        self.horizontalHeader().resizeSections(QHeaderView.ResizeMode.ResizeToContents)
        self._needed = [min(self.columnWidth(column), _WIDEST) for column in range(len(grid[0]))]
        self._spread()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _spread(self) -> None:
        spare = max(self.viewport().width() - sum(self._needed), 0)
        for column, width in enumerate(self._needed):
            self.setColumnWidth(column, width + spare // len(self._needed))

    def fit_rows(self, most: int) -> None:
        """As tall as its rows, up to `most` of them."""
        rows = min(len(self.grid.rows), most) * self.verticalHeader().defaultSectionSize()
        bar = self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar + 2 * self.frameWidth())
