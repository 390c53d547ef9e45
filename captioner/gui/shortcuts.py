"""The sheet that lists the keyboard shortcuts."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidgetItem, QWidget

from captioner.gui import kit


class ShortcutSheet(kit.Dialog):
    def __init__(self, parent: QWidget, groups: Mapping[str, Sequence[tuple[QKeySequence, str]]]) -> None:
        super().__init__(parent, "Keyboard shortcuts")
        self.table = kit.table(["Action", "Keys", "Where"], "Keyboard shortcuts")
        rows: dict[tuple[str, str], list[str]] = {}
        for place, shortcuts in reversed(list(groups.items())):
            for keys, action in shortcuts:
                rows.setdefault((action, place), []).append(keys.toString(QKeySequence.SequenceFormat.NativeText))
        self.table.setRowCount(len(rows))
        for row, ((action, place), ways) in enumerate(rows.items()):
            for column, text in enumerate((action, " or ".join(ways), place)):
                self.table.setItem(row, column, QTableWidgetItem(text))
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.body.addWidget(self.table)
        self.add_button("Close", self.accept, primary=True)
        self.resize(700 * kit.theme().text_percent // 100, min(620, parent.height() - 40))
