"""Icons that are sharp at any scale and follow the theme."""

from functools import cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from captioner.gui.kit.theming import colour, theme, tinted_svg


def paint_icon(painter: QPainter, rect: QRect, name: str, tint: str) -> None:
    _renderer(name, theme().colours[tint]).render(painter, QRectF(rect))


@cache
def _renderer(name: str, tint: str) -> QSvgRenderer:
    renderer = QSvgRenderer(tinted_svg(name, tint))
    renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
    return renderer


class _Engine(QIconEngine):
    def __init__(self, name: str, tint: str, tint_on: str) -> None:
        super().__init__()
        self._name, self._tint, self._tint_on = name, tint, tint_on

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        tint = self._tint_on if state == QIcon.State.On else self._tint
        paint_icon(painter, rect, self._name, "disabled" if mode == QIcon.Mode.Disabled else tint)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._tint, self._tint_on)


@cache
def icon(name: str, colour: str = "text", checked: str | None = None) -> QIcon:
    """One of the icons in the resources, in a colour of the theme."""
    tinted_svg(name, "")  # a wrong name fails here rather than while painting
    return QIcon(_Engine(name, colour, checked or colour))


@cache
def app_icon() -> QIcon:
    """As pictures of fixed sizes, which window managers and trays want."""
    pictures = QIcon()
    for side in (16, 24, 32, 48, 64, 128, 256):
        pictures.addPixmap(icon("captioner").pixmap(QSize(side, side), 1))
    return pictures


class Glyph(QWidget):
    """An icon beside a text that says the same, optionally on a disc."""

    def __init__(self, name: str, tint: str = "text", side: int = 20, disc: str | None = None) -> None:
        super().__init__()
        self._name, self._tint, self._disc = name, tint, disc
        self.setFixedSize(side, side)

    def set(self, name: str, tint: str) -> None:
        self._name, self._tint = name, tint
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        inset = self.width() // 4 if self._disc else 0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._disc:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour(self._disc))
                painter.drawEllipse(self.rect())
            paint_icon(painter, self.rect().adjusted(inset, inset, -inset, -inset), self._name, self._tint)
