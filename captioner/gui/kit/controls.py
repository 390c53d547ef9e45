"""Labels, buttons, lists and tables. Text is always shown as it is, never read as markup."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QTableView,
    QTableWidget,
    QWidget,
)

from captioner.gui.kit import icons

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
Kind = Literal["neutral", "info", "success", "warning", "error"]
Action = tuple[str, Callable[[], object]]

_ICON_TINTS = {"primary": "on_accent", "danger": "error", "flat": "accent"}


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is."""
    return f'<p style="white-space:pre-wrap">{html.escape(text)}</p>' if text else ""


def named(widget: AnyWidget, name: str, tip: str | None = None) -> AnyWidget:
    """Give a widget the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    if tip:
        widget.setToolTip(plain_tip(tip))
        widget.setAccessibleDescription(tip)
    return widget


def restyle(widget: QWidget, key: str, value: str) -> None:
    """Change a property that the style sheet selects by."""
    if widget.property(key) != value:
        widget.setProperty(key, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str | None = None, wrap: bool = False, selectable: bool = False) -> QLabel:
    """Roles: title, heading, figure, strong, muted, caption, error."""
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setProperty("role", role)
    if selectable:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return widget


class ElidedLabel(QLabel):
    """One line that gives way to its neighbours. The tooltip has the whole text."""

    def __init__(self, text: str = "", role: str | None = None) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        rect = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, rect.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(rect, self.alignment(), text)


class Badge(QLabel):
    """A short state. Its words carry the meaning; the colour only helps."""

    def __init__(self, text: str = "", kind: Kind = "neutral") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("badge")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set(text, kind)

    def set(self, text: str, kind: Kind = "neutral") -> None:
        self.setText(text)
        restyle(self, "kind", kind)


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # Qt does this only in dialogs
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    text: str,
    on_click: Callable[[], object] | None = None,
    icon: str | None = None,
    primary: bool = False,
    danger: bool = False,
    flat: bool = False,
    name: str | None = None,
) -> QPushButton:
    """A screen reader speaks `name`, or else the button's text."""
    widget = _Button(text.replace("&", "&&"))
    widget.setProperty("role", "primary" if primary else "danger" if danger else "flat" if flat else None)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the focus ring is for those who use the keyboard
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.setAccessibleName(name or "")
    widget.setAutoDefault(False)
    if icon:
        set_icon(widget, icon)
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def icon_button(icon: str, name: str, on_click: Callable[[], object] | None = None) -> QPushButton:
    widget = button("", on_click, name=name)
    widget.setProperty("role", "icon")
    widget.setToolTip(plain_tip(name))
    widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    set_icon(widget, icon)
    return widget


def set_icon(widget: QAbstractButton, name: str) -> None:
    widget.setIcon(icons.icon(name, _ICON_TINTS.get(widget.property("role"), "text")))
    widget.setIconSize(QSize(20, 18) if widget.text() else QSize(20, 20))


class Combo(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        style_combo(self)

    def minimumSizeHint(self) -> QSize:
        """In a small window it gives way, rather than push its neighbours out of view."""
        least = super().minimumSizeHint()
        return least.boundedTo(QSize(14 * self.fontMetrics().averageCharWidth(), least.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long choice off with no sign of it."""
        if self.currentIndex() < 0:
            super().paintEvent(event)
            return
        self.initStyleOption(option := QStyleOptionComboBox())
        box = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room)
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change a choice


def combo(items: Mapping[str, object], current: object = None) -> QComboBox:
    """`items` maps what is shown to what `currentData()` gives."""
    box = Combo()
    for text, data in items.items():
        box.addItem(text, data)
    select(box, current)
    return box


def style_combo(box: QComboBox) -> None:
    box.setItemDelegate(QStyledItemDelegate(box))  # the default one ignores the style sheet
    box.setMaxVisibleItems(14)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)


def select(box: QComboBox, data: object) -> bool:
    """Choose the item that holds `data`, if there is one."""
    for index in range(box.count()):
        if box.itemData(index) == data:
            box.setCurrentIndex(index)
            return True
    return False


def table(columns: Sequence[str], name: str) -> QTableWidget:
    view = QTableWidget(0, len(columns))
    view.setHorizontalHeaderLabels(list(columns))
    view.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    style_table(view, name)
    return view


def style_table(view: QTableView, name: str) -> None:
    view.setAccessibleName(name)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.setTabKeyNavigation(False)  # Tab leaves the table; the arrow keys move in it
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 16)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setStretchLastSection(True)
