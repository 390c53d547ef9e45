"""The column of pages at the side of the window."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QPushButton, QSizePolicy

from captioner.gui import kit
from captioner.gui.kit.feedback import GLYPHS
from captioner.gui.kit.icons import paint_icon

WORK = ("live", "files", "editor", "history", "compare", "corpus")
SET_UP = ("models", "plugins", "settings")
PAGES = (*WORK, *SET_UP)

_ROOMY = QSize(1060, 460)  # a window with the text at its normal size
_NEWS = {"success": "Finished", "warning": "Has a warning", "error": "Has failed"}


class RailButton(QPushButton):
    def __init__(self, name: str, keys: str) -> None:
        super().__init__()
        self.setCheckable(True)
        self.title = name.title()
        self._working = False
        self._news: kit.Kind | None = None
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setProperty("role", "rail")
        self.setIcon(kit.icon(name, "muted", checked="accent"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(self.title)
        self.setToolTip(f"{self.title} ({keys})")

    def minimumSizeHint(self) -> QSize:
        return QSize(40, 28)  # every page stays in reach in the smallest window

    def set_working(self, working: bool) -> None:
        self._working = working
        self.set_news(self._news)

    def set_news(self, kind: kit.Kind | None) -> None:
        """The kind of a message that waits on the page."""
        self._news = kind
        self.setAccessibleDescription("At work" if self._working else _NEWS.get(kind or "", ""))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        centre = QPoint(self.width() - 14, self.height() // 2) if self.text() else QPoint(self.width() - 8, 8)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._working:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(kit.colour("accent"))
                painter.drawEllipse(centre, 4, 4)
            elif self._news:
                paint_icon(painter, QRect(centre - QPoint(8, 8), QSize(16, 16)), *GLYPHS[self._news])


class Rail(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.setAccessibleName("Pages")
        self.buttons = {name: RailButton(name, f"Ctrl+{number}") for number, name in enumerate(PAGES, 1)}
        self._name = kit.label("Captioner", "heading")
        group = QButtonGroup(self)
        for name, button in self.buttons.items():
            group.addButton(button)
            button.clicked.connect(lambda _=False, name=name: self.chosen.emit(name))
        self._brand = kit.boxed(brand := kit.row(kit.Glyph("captioner", side=30), self._name, None, spacing=9))
        brand.setContentsMargins(6, 10, 0, 14)
        work, set_up = ([self.buttons[name] for name in names] for names in (WORK, SET_UP))
        layout = kit.column(self._brand, *work, None, *set_up, spacing=2)
        layout.setContentsMargins(10, 10, 10, 12)
        self.setLayout(layout)
        self.fit(_ROOMY * 2)

    def show_current(self, name: str) -> None:
        self.buttons[name].setChecked(True)
        self.buttons[name].set_news(None)
        for each, button in self.buttons.items():  # the rail is one stop for Tab; the arrow keys move along it
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus if each == name else Qt.FocusPolicy.NoFocus)
        if any(button.hasFocus() for button in self.buttons.values()):
            self.buttons[name].setFocus()

    def fit(self, window: QSize) -> None:
        """Icons alone leave more of a small window to the page."""
        scale = kit.theme().text_percent / 100
        roomy, icon = _ROOMY * scale, QSize(20, 20) * scale
        narrow = window.width() < roomy.width()
        self._brand.setVisible(window.height() >= roomy.height())
        self._name.setVisible(not narrow)
        for button in self.buttons.values():
            button.setText("" if narrow else f"  {button.title}")
            button.setIconSize(icon)
        self.setFixedWidth(43 + icon.width() + (0 if narrow else round(113 * scale)))
