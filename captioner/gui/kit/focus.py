"""Makes the Tab key follow the order in which controls are laid out, rather than that in which they were made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLayout,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QWidget,
)


def move_focus(window: QWidget, forward: bool) -> bool:
    """For a window's `focusNextPrevChild`."""
    widgets = list(_in_order(window))[:: 1 if forward else -1]
    current: QWidget | None = window.focusWidget()
    while current and current not in widgets:
        current = current.parentWidget()
    after = widgets.index(current) + 1 if current else 0
    target = next(filter(_takes_tab, widgets[after:] + widgets[:after]), None)
    if target is None:
        return False
    window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    for area in reversed(widgets) if forward else widgets:  # the innermost first
        if isinstance(area, QScrollArea) and area.isAncestorOf(target):
            area.ensureWidgetVisible(target, 24, 24)
    return True


def _takes_tab(widget: QWidget) -> bool:
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.isEnabled() and not widget.focusProxy()


def _in_order(widget: QWidget) -> Iterator[QWidget]:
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
