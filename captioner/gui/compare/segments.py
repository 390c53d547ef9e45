"""Every segment with each system's score, worst first."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QHeaderView, QLineEdit, QSplitter, QTableView, QWidget

from captioner.evaluation import wording
from captioner.evaluation.normalisers import basic
from captioner.evaluation.report import Measure, Report
from captioner.gui import kit
from captioner.gui.compare.alignment_view import AlignmentView
from captioner.gui.compare.grid_view import ROOT, Index, Role
from captioner.gui.compare.parts import choice, refill

_PLAY, _ID, _REFERENCE, _SCORES = range(4)
WORST, IN_ORDER, DISAGREEING = "Worst first", "In order", "Most disagreement first"


class SegmentModel(QAbstractTableModel):
    """Rows are made only when they are shown, and sorting is numpy's."""

    def __init__(self) -> None:
        super().__init__()
        self.order = np.arange(0)
        self._names: list[str] = []

    def show(self, report: Report, measure: Measure, order: Any) -> None:
        self.beginResetModel()
        self._report, self.order = report, order
        self._scores = [system.scores[measure.name].lines for system in report.systems]
        self._names = ["", "Segment", "Reference", *(system.name for system in report.systems)]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role in (Role.DisplayRole, Role.ToolTipRole):
            return self._names[section] if role == Role.DisplayRole else kit.plain_tip(self._names[section])
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.DecorationRole, Role.AccessibleTextRole):
            return None
        at, column = int(self.order[index.row()]), index.column()
        item = self._report.items[at]
        if column == _PLAY:
            if not item.audio or role == Role.DisplayRole:
                return None
            return kit.icon("play", "accent") if role == Role.DecorationRole else "Play"
        if role == Role.DecorationRole:
            return None
        if column < _SCORES:
            return item.id if column == _ID else item.references[0][:300]
        failed = at in self._report.systems[column - _SCORES].failures
        return wording.number(self._scores[column - _SCORES][at], 1) + " failed" * failed


class Segments(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.model, self.table, self.alignment = SegmentModel(), QTableView(), AlignmentView()
        self.table.setModel(self.model)
        kit.style_table(self.table, "Segments")
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.sorting, self.count = choice("Order of the segments"), kit.label("", "muted")
        self.search = kit.named(QLineEdit(placeholderText="Find a word or an id"), "Find segments")
        self.search.setClearButtonEnabled(True)
        self._soon = QTimer(self, singleShot=True, interval=200)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.table)
        splitter.addWidget(self.alignment)
        splitter.setSizes([1000, 1000])
        layout = kit.column(kit.row(self.sorting, self.search, self.count, spacing=10), splitter)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.sorting.activated.connect(self.arrange)
        self.search.textChanged.connect(lambda: self._soon.start())
        self._soon.timeout.connect(self.arrange)
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.table.selectionModel().currentRowChanged.connect(self._select)
        self.table.clicked.connect(lambda index: self.alignment.play() if index.column() == _PLAY else None)
        self.table.activated.connect(lambda index: self.alignment.play())

    def show_report(self, report: Report, measure: Measure) -> None:
        self._report, self._measure = report, measure
        several = [DISAGREEING, *(f"Worst for {system.name} first" for system in report.systems)]
        refill(self.sorting, [WORST, IN_ORDER, *several * (len(report.systems) > 1)])
        self.arrange()
        header = self.table.horizontalHeader()
        header.setStretchLastSection(False)
        header.setResizeContentsPrecision(0)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.resizeSections(QHeaderView.ResizeMode.ResizeToContents)
        for column in range(_ID, header.count()):
            header.resizeSection(column, min(max(header.sectionSize(column), 96), 180))
        header.setSectionResizeMode(_REFERENCE, QHeaderView.ResizeMode.Stretch)
        header.setSectionHidden(_PLAY, not any(item.audio for item in report.items))

    def arrange(self) -> None:
        self._soon.stop()
        report, order = self._report, np.argsort(self._keys(), kind="stable")
        if sought := self.search.text().strip().casefold():
            order = order[self._matching(sought)[order]]
        self.model.show(report, self._measure, order)
        self.count.setText(f"{len(order):,} of {len(report.items):,}")
        if len(order):
            self.table.setCurrentIndex(self.model.index(0, _ID))
        else:
            self.alignment.show_nothing()

    def _keys(self) -> Any:
        report, measure, place = self._report, self._measure, self.sorting.currentIndex()
        if self.sorting.currentText() == IN_ORDER:
            return np.arange(len(report.items))
        if self.sorting.currentText() == DISAGREEING:
            return -np.ptp([system.scores[measure.name].lines for system in report.systems], axis=0)
        return -report.badness(measure, report.systems[place - 3] if place else None)

    def _matching(self, sought: str) -> Any:
        """A confusion's word has lost its apostrophes, so they are ignored."""
        report, bare = self._report, basic(sought) or sought
        columns = ([item.id for item in report.items], [item.references[0] for item in report.items])
        rows = zip(*columns, *(system.outputs for system in report.systems), strict=True)
        texts = ("\n".join(row).casefold() for row in rows)
        return np.array([sought in text or bare in text.replace("'", "").replace("’", "") for text in texts])

    def _sort_by(self, column: int) -> None:
        own = column - _SCORES + 3 if len(self._report.systems) > 1 else 0
        self.sorting.setCurrentIndex(own if column >= _SCORES else 1)
        self.arrange()

    def _select(self, index: QModelIndex) -> None:
        if index.isValid():
            self.alignment.show_segment(self._report, self._measure, int(self.model.order[index.row()]))
