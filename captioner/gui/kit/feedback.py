"""Messages that stay until they are dismissed or replaced."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from captioner.gui.kit.controls import Action, Kind, button, icon_button, label, restyle
from captioner.gui.kit.icons import Glyph
from captioner.gui.kit.layouts import row

_GLYPHS = {"success": ("check", "success"), "warning": ("warning", "warning"), "error": ("error", "error")}
_MAX_LETTERS = 900


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader speak `text`."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


class Banner(QFrame):
    def __init__(self, closable: bool = True) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.kind: Kind = "info"
        self._glyph = Glyph("info", "accent")
        self._label = label(wrap=True, selectable=True)
        self._label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._label.setWordWrap(True)
        self._action: Action | None = None
        self.action_button = button("Open", self._act)
        layout = row(self._glyph, self._label, self.action_button, spacing=10)
        if closable:
            layout.addWidget(icon_button("close", "Dismiss this message", self.clear), 0, Qt.AlignmentFlag.AlignTop)
        layout.setStretch(1, 1)
        layout.setContentsMargins(14, *((6, 6, 6) if closable else (10, 10, 10)))
        self.setLayout(layout)
        self.hide()

    @property
    def text(self) -> str:
        return self._label.text()

    def say(self, text: str, kind: Kind = "info", action: Action | None = None) -> None:
        self.kind, self._action = kind, action
        self._label.setText(text if len(text) <= _MAX_LETTERS else f"{text[:_MAX_LETTERS]}…")
        self._glyph.set(*_GLYPHS.get(kind, ("info", "accent")))
        if action:
            self.action_button.setText(action[0].replace("&", "&&"))
        self.action_button.setVisible(action is not None)
        restyle(self, "kind", kind)
        self.show()
        announce(self, text)

    def clear(self) -> None:
        self._label.clear()
        self.hide()

    def _act(self) -> None:
        if self._action:
            self._action[1]()
