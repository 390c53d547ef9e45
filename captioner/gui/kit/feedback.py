"""Messages that stay until they are dismissed or replaced."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSizePolicy, QWidget

from captioner.gui.kit.controls import Action, Kind, button, icon_button, label, named, restyle
from captioner.gui.kit.dialogs import Dialog
from captioner.gui.kit.icons import Glyph
from captioner.gui.kit.layouts import row

GLYPHS = {"success": ("check", "success"), "warning": ("warning", "warning"), "error": ("error", "error")}
_MAX_LINES, _MAX_LETTERS = 4, 600


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader speak `text`."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


class Banner(QFrame):
    """Shows the start of a long message, with a way to read the rest."""

    said = Signal(str)  # the kind

    def __init__(self, closable: bool = True) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.kind: Kind = "info"
        self.text = ""
        self._glyph = Glyph("info", "accent")
        self._label = label(wrap=True, selectable=True)
        self._label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._action: Action | None = None
        self.action_button = button("Open", self._act)
        self._more = button("Show all", self._show_all, flat=True)
        layout = row(self._glyph, self._label, self._more, self.action_button, spacing=10)
        if closable:
            layout.addWidget(icon_button("close", "Dismiss this message", self.clear), 0, Qt.AlignmentFlag.AlignTop)
        layout.setStretch(1, 1)
        layout.setContentsMargins(14, *((6, 6, 6) if closable else (10, 10, 10)))
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, kind: Kind = "info", action: Action | None = None) -> None:
        self.text, self.kind, self._action = text, kind, action
        start = "\n".join(text[:_MAX_LETTERS].split("\n")[:_MAX_LINES])
        self._label.setText(text if start == text else f"{start} …")
        self._more.setVisible(start != text)
        self._glyph.set(*GLYPHS.get(kind, ("info", "accent")))
        if action:
            self.action_button.setText(action[0].replace("&", "&&"))
        self.action_button.setVisible(action is not None)
        restyle(self, "kind", kind)
        self.show()
        announce(self, start)
        self.said.emit(kind)

    def clear(self) -> None:
        self.text = ""
        self._label.clear()
        self.hide()

    def _show_all(self) -> None:
        dialog, view = Dialog(self, "Messages"), named(QPlainTextEdit(readOnly=True), "Messages")
        view.setPlainText(self.text)
        dialog.body.addWidget(view)
        dialog.add_button("Close", dialog.accept, primary=True)
        dialog.resize(720, 440)
        dialog.present()

    def _act(self) -> None:
        if self._action:
            self._action[1]()
