"""Ways to arrange controls."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from captioner.gui.kit.controls import Action, AnyWidget, button, label, named, set_icon
from captioner.gui.kit.icons import Glyph

Item = QWidget | QLayout | None

_PICTURES_FROM = 500  # the window's height


def row(*items: Item, spacing: int = 8) -> QHBoxLayout:
    """None stands for a stretch."""
    _fill(layout := QHBoxLayout(), items, spacing)
    return layout


def column(*items: Item, spacing: int = 8) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), items, spacing)
    return layout


def _fill(layout: QBoxLayout, items: Sequence[Item], spacing: int) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def rule() -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    return line


def scrolled(widget: QWidget, name: str = "") -> QScrollArea:
    """With a name, the keyboard can reach and scroll it, as it must where there is text with no controls among it."""
    area = named(QScrollArea(widgetResizable=True), name)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus if name else Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    widget.setAutoFillBackground(False)
    return area


def field(text: str, widget: QWidget) -> QWidget:
    """A control under its label."""
    _name(widget, text)
    return boxed(column(label(text, "caption"), widget, spacing=3))


def _name(widget: QWidget, text: str) -> None:
    for each in (widget, widget.focusProxy()):
        if each and not each.accessibleName():
            named(each, text)


class Form(QFormLayout):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setContentsMargins(0, 0, 0, 0)
        self.setHorizontalSpacing(16)
        self.setVerticalSpacing(8)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)

    def add(self, text: str, widget: AnyWidget, hint: str | None = None) -> AnyWidget:
        _name(widget, text)
        caption = label(text)
        caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        caption.setContentsMargins(0, 8, 0, 0)  # level with the first line of the control
        if hint:
            widget.setAccessibleDescription(hint)
            self.addRow(caption, column(widget, label(hint, "muted", wrap=True), spacing=3))
        else:
            self.addRow(caption, widget)
        return widget


class Card(QFrame):
    def __init__(self, title: str | None = None, note: str | None = None) -> None:
        super().__init__()
        self.setObjectName("card")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(16, 14, 16, 14)
        self.body.setSpacing(10)
        heading = [label(text, role, wrap=True) for text, role in ((title, "heading"), (note, "muted")) if text]
        if heading:
            self.body.addLayout(column(*heading, spacing=2))


class Stack(QWidget):
    """Like QStackedWidget, but it asks only for the room that the view in sight needs."""

    def __init__(self) -> None:
        super().__init__()
        self._views: list[QWidget] = []
        self._column = column()
        self.setLayout(self._column)

    def addWidget(self, view: QWidget) -> None:
        self._column.addWidget(view)
        view.setVisible(not self._views)
        self._views.append(view)

    def currentWidget(self) -> QWidget:
        return next(view for view in self._views if not view.isHidden())

    def setCurrentWidget(self, view: QWidget) -> None:
        if (before := self.currentWidget()) is not view:
            view.show()  # first, so that the focus can move into it
            before.hide()

    def setCurrentIndex(self, index: int) -> None:
        self.setCurrentWidget(self._views[index])


class Disclosure(QWidget):
    """Hides what few people need."""

    def __init__(self, text: str, content: QWidget) -> None:
        super().__init__()
        self.content = content
        self.toggle = button(text, lambda: self.set_open(content.isHidden()), flat=True)
        self.setLayout(column(row(self.toggle, None), content, spacing=4))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self.content.setVisible(is_open)
        self.toggle.setAccessibleDescription("Expanded" if is_open else "Collapsed")
        set_icon(self.toggle, "down" if is_open else "right")


class EmptyState(QFrame):
    """Says what a page is for and how to begin. The first action is the main one."""

    def __init__(self, icon: str, title: str, text: str, actions: Sequence[Action] = ()) -> None:
        super().__init__()
        self.setObjectName("empty")
        self.title, self.text = label(title, "heading", wrap=True), label(text, "muted", wrap=True)
        self.buttons = [button(name, act, primary=index == 0) for index, (name, act) in enumerate(actions)]
        for words in (self.title, self.text):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._glyph = Glyph(icon, "accent", 60, disc="accent_soft")
        text_row = row(None, self.text, None)
        text_row.setStretch(1, 6)
        layout = column(None, row(None, self._glyph, None), self.title, text_row, row(None, *self.buttons, None), None)
        layout.insertSpacing(4, 6)
        layout.insertSpacing(2, 2)
        layout.setContentsMargins(16, 8, 16, 12)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._glyph.setVisible(self.window().height() >= _PICTURES_FROM)
