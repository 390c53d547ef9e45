"""The caption surface that the overlay and the full-screen view share."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from captioner.domain.live_roll import Roll
from captioner.gui.live.band import LINE_SPACING, Band
from captioner.gui.live.look import Look

_MARGIN = 18
_ORIGINAL_LINES = 2  # at most, above a translation


class CaptionView(QWidget):
    """A strip for the state of the session, the captions and, under a rule, their translation."""

    radius = 12

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look, self.status, self.translating = look, "", False
        self.spoken, self.translated = Band(self), Band(self)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def set_look(self, look: Look, translating: bool) -> None:
        self.look, self.translating = look, translating
        self._arrange()

    def show_roll(self, roll: Roll) -> None:
        self.spoken.show(list(roll.spoken))
        self.translated.show(list(roll.translated))
        self.setAccessibleDescription(" ".join(self.spoken.lines + self.translated.lines))
        self.update()

    def show_status(self, text: str) -> None:
        self.status = text
        self.update()

    @property
    def text_size(self) -> int:
        return self.look.size

    @property
    def opacity(self) -> int:
        return self.look.opacity

    def height_for(self, lines: int) -> int:
        rows = lines + self.translating * min(lines, _ORIGINAL_LINES)
        return self._strip + rows * round(self.text_size * LINE_SPACING) + (_MARGIN + self.translating * 8) - 4

    def lines_in(self, height: int) -> int:
        lines = 1
        while self.height_for(lines + 1) <= height:
            lines += 1
        return lines

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self.look
        text, background = QColor(look.text), QColor(look.background)
        box = QColor(background)
        box.setAlpha(max(round(2.55 * self.opacity), 1))  # wholly clear pixels would let clicks through
        outline = QPen(background, 2 * look.outline, j=Qt.PenJoinStyle.RoundJoin) if look.outline else None
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(box)
            painter.drawRoundedRect(self.rect(), self.radius, self.radius)
            self.spoken.paint(painter, text, outline)
            if self.translating:
                self.translated.paint(painter, text, outline)
                painter.fillRect(self._rule, QColor(text.red(), text.green(), text.blue(), 90))
            if self.status:
                self._paint_status(painter, text, background)

    def _paint_status(self, painter: QPainter, text: QColor, background: QColor) -> None:
        """In the colours reversed, so that it cannot be taken for a caption."""
        painter.setFont(self._font(self._strip - 10))
        metrics = painter.fontMetrics()
        shown = metrics.elidedText(self.status, Qt.TextElideMode.ElideRight, self.width() - 2 * self._margin - 16)
        pill = QRectF(self._margin, 4, metrics.horizontalAdvance(shown) + 16, self._strip - 4)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(text)
        painter.drawRoundedRect(pill, 5, 5)
        painter.setPen(background)
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, shown)

    @property
    def _strip(self) -> int:
        return max(self.text_size // 3, 14) + 10

    @property
    def _margin(self) -> int:
        return max(_MARGIN, self.text_size * 2 // 3)

    def _font(self, size: int) -> QFont:
        font = QFont(self.look.font or self.font().family())
        font.setPixelSize(size)
        font.setWeight(QFont.Weight.Bold if self.look.bold else QFont.Weight.Medium)
        return font

    def _arrange(self) -> None:
        lines, spacing = self.lines_in(self.height()), round(self.text_size * LINE_SPACING)
        first = min(lines, _ORIGINAL_LINES) if self.translating else lines
        box = QRectF(self._margin, self._strip, self.width() - 2 * self._margin, first * spacing)
        self._rule = QRectF(box.left(), box.bottom() + 3, box.width(), 1)
        self.spoken.place(box, self._font(self.text_size))
        self.translated.place(
            QRectF(box.left(), box.bottom() + 8, box.width(), lines * spacing), self._font(self.text_size)
        )
        self.update()


class Room(CaptionView):
    """Fills a screen, in letters that can be read from the back."""

    radius = 0

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.setWindowTitle("Full-screen captions – Captioner")
        self.setAccessibleName("Full-screen captions. Escape closes them.")
        self.setCursor(Qt.CursorShape.BlankCursor)

    @property
    def text_size(self) -> int:
        return max(self.height() * self.look.size // 360, 12)

    @property
    def opacity(self) -> int:
        return 100

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_F11):
            self.close()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.close()
