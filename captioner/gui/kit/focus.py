"""Makes the Tab key follow the order in which controls are laid out, rather than that in which they were made."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QComboBox, QLayout, QSplitter, QTabWidget, QWidget


def order_tabs(root: QWidget) -> None:
    stops = [widget for widget in _in_order(root) if widget.focusPolicy() != Qt.FocusPolicy.NoFocus]
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)


def _in_order(widget: QWidget) -> Iterator[QWidget]:
    proxy = widget.focusProxy()
    if proxy and widget.isAncestorOf(proxy) and not isinstance(widget, QTabWidget):
        widget.setFocusPolicy(proxy.focusPolicy())  # Qt moves a compound control whole, but only if it has a policy
        yield widget
        return
    if not proxy:
        yield widget
    if isinstance(widget, QComboBox | QAbstractSpinBox | QAbstractItemView):
        return
    first: list[QWidget | None] = []
    if isinstance(widget, QSplitter):
        first = [widget.widget(index) for index in range(widget.count())]
    elif isinstance(widget, QTabWidget):
        first = [widget.tabBar()]
    elif layout := widget.layout():
        first = list(_laid_out(layout))
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in dict.fromkeys((*first, *children)):
        if child and child.isVisible() and not child.isWindow():
            yield from _in_order(child)


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield widget
        elif inner := item.layout():
            yield from _laid_out(inner)
