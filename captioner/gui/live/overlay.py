"""A frameless caption window that stays above the others."""

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent, QMouseEvent, QMoveEvent, QResizeEvent

from captioner.gui.live.captions import CaptionView
from captioner.gui.live.look import LINES, Look

_GRIP, _LEAST_WIDTH, _STEP = 10, 240, 20
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_SIDEWAYS = Qt.Edge.LeftEdge | Qt.Edge.RightEdge


def on_wayland() -> bool:
    return QGuiApplication.platformName().startswith("wayland")


class Overlay(CaptionView):
    """Drag it to move it, and its edges to resize it. The arrow keys do the same, with Shift to resize."""

    adjusted = Signal(dict)  # fields of Look
    dismissed = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        flags = Qt.WindowType
        self.setWindowFlags(flags.Tool | flags.FramelessWindowHint | flags.WindowStaysOnTopHint)
        for name in ("TranslucentBackground", "ShowWithoutActivating", "MacAlwaysShowToolWindow"):
            self.setAttribute(getattr(Qt.WidgetAttribute, f"WA_{name}"))
        self.setWindowTitle("Captions – Captioner")
        self.setAccessibleName("Caption overlay")
        self.setMouseTracking(True)
        self._drag: tuple[Qt.Edge, QPoint, QRect] | None = None
        self._at_rest = QTimer(self, singleShot=True, interval=400)
        self._at_rest.timeout.connect(self._report)
        self._restore()

    def set_look(self, look: Look, translating: bool) -> None:
        super().set_look(look, translating)
        self.setMinimumSize(_LEAST_WIDTH, self.height_for(1))
        if growth := self.height_for(look.lines) - self.height():
            area, box = self.screen().availableGeometry(), self.geometry()
            upwards = box.center().y() > area.center().y() and abs(growth) > self.text_size  # not to snap a drag
            self.setGeometry(box.adjusted(0, -growth, 0, 0) if upwards else box.adjusted(0, 0, 0, growth))

    def set_click_through(self, on: bool) -> None:
        shown = self.isVisible()
        self.setWindowFlag(Qt.WindowType.WindowTransparentForInput, on)
        self.setVisible(shown)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        edges = self._edges_at(event.position().toPoint())
        if not on_wayland():
            self._drag = edges, event.globalPosition().toPoint(), self.geometry()
        elif edges:
            self.windowHandle().startSystemResize(edges)
        else:
            self.windowHandle().startSystemMove()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            edges, start, box = self._drag
            self.setGeometry(self._dragged(box, edges, event.globalPosition().toPoint() - start))
            return
        edges, shapes = self._edges_at(event.position().toPoint()), Qt.CursorShape
        self.setCursor(
            shapes.SizeHorCursor if edges & _SIDEWAYS else shapes.SizeVerCursor if edges else shapes.SizeAllCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        self._report()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        elif arrow := _ARROWS.get(Qt.Key(event.key())):
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.resize(self.width() + _STEP * arrow[0], self.height_for(self.lines_in(self.height()) + arrow[1]))
            else:
                self.move(self.pos() + QPoint(*arrow) * _STEP)
            self._report()

    def moveEvent(self, event: QMoveEvent) -> None:
        if event.spontaneous():
            self._at_rest.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.spontaneous():
            self._at_rest.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            self.dismissed.emit()

    def _edges_at(self, point: QPoint) -> Qt.Edge:
        edges = Qt.Edge(0)
        for edge, distance in (
            (Qt.Edge.LeftEdge, point.x()),
            (Qt.Edge.RightEdge, self.width() - point.x()),
            (Qt.Edge.TopEdge, point.y()),
            (Qt.Edge.BottomEdge, self.height() - point.y()),
        ):
            if distance <= _GRIP:
                edges |= edge
        return edges

    def _dragged(self, box: QRect, edges: Qt.Edge, by: QPoint) -> QRect:
        if not edges:
            return box.translated(by)
        across, down = box.width() - self.minimumWidth(), box.height() - self.minimumHeight()
        return box.adjusted(
            min(by.x(), across) * bool(edges & Qt.Edge.LeftEdge),
            min(by.y(), down) * bool(edges & Qt.Edge.TopEdge),
            max(by.x(), -across) * bool(edges & Qt.Edge.RightEdge),
            max(by.y(), -down) * bool(edges & Qt.Edge.BottomEdge),
        )

    def _report(self) -> None:
        if not self._drag:
            lines = min(self.lines_in(self.height() + self.text_size // 2), LINES[-1])
            position = None if on_wayland() else (self.x(), self.y())
            self.adjusted.emit({"lines": lines, "width": self.width(), "position": position})

    def _restore(self) -> None:
        """Where it was, unless that screen has gone."""
        look, area = self.look, self.screen().availableGeometry()
        self.resize(look.width or min(area.width() * 2 // 3, 1100), self.height_for(look.lines))
        if look.position and QGuiApplication.screenAt(QPoint(*look.position) + self.rect().center()):
            self.move(*look.position)
        else:
            self.resize(min(self.width(), area.width()), self.height())
            self.move(area.center().x() - self.width() // 2, area.bottom() - self.height() - 48)
