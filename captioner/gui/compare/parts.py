"""Small controls that the page's views share."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QTabWidget, QTextBrowser

from captioner.gui import kit


class Tabs(QTabWidget):
    """Shrinks with a small window, where the page would otherwise scroll."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def hasHeightForWidth(self) -> bool:
        return False


def reader(name: str) -> QTextBrowser:
    view = kit.named(QTextBrowser(openLinks=False), name)
    view.setTabChangesFocus(True)
    return view


def choice(name: str) -> QComboBox:
    box = kit.named(kit.combo({}), name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.setMaximumWidth(280)
    return box


def refill(box: QComboBox, names: Sequence[str], chosen: str | None = None) -> None:
    """Keeps the present choice where it can."""
    chosen = box.currentText() if chosen is None else chosen
    box.clear()
    box.addItems(names)
    box.setCurrentIndex(names.index(chosen) if chosen in names else 0)
