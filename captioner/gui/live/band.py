"""Lines of captions that roll up and never back, so that a reader keeps their place."""

from collections.abc import Sequence
from unicodedata import bidirectional

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QWidget

from captioner.domain.live_roll import Paragraph

LINE_SPACING = 1.45  # leaves room for the stacked letters of Telugu
_BASELINE = 1.06
_ROLL_MS = 180
_PARTIAL_ALPHA = 0.75

Row = tuple[Paragraph, int]


class Band:
    def __init__(self, view: QWidget) -> None:
        self._paragraphs: Sequence[Paragraph] = ()
        self._layouts: dict[Paragraph, QTextLayout] = {}
        self._rows: list[Row] = []
        self._top: Row | None = None
        self._font, self._box = QFont(), QRectF()
        self._rolling = QVariantAnimation(view, duration=_ROLL_MS, easingCurve=QEasingCurve(QEasingCurve.Type.OutQuad))
        self._rolling.valueChanged.connect(lambda _: view.update())

    @property
    def lines(self) -> list[str]:
        """Those in view once the roll has come to rest."""
        texts = []
        for paragraph, number in self._rows[self._first : self._first + self._count]:
            line, units = self._layouts[paragraph].lineAt(number), paragraph.text.encode("utf-16-le")
            texts.append(units[2 * line.textStart() :][: 2 * line.textLength()].decode("utf-16-le").strip())
        return texts

    def place(self, box: QRectF, font: QFont) -> None:
        if (box, font) != (self._box, self._font):
            self._box, self._font, self._layouts, self._top = box, font, {}, None
            self.show(self._paragraphs)

    def show(self, paragraphs: Sequence[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self._layouts = {paragraph: self._laid_out(paragraph) for paragraph in paragraphs}
        self._rows = [(each, number) for each, layout in self._layouts.items() for number in range(layout.lineCount())]
        rolled, before = self._top in self._rows, self._first
        first = max(before, len(self._rows) - self._count)
        self._top = self._rows[first] if self._rows else None
        if rolled and first > before:
            behind = self._behind + first - before
            self._rolling.stop()
            self._rolling.setStartValue(float(min(behind, self._count)))
            self._rolling.setEndValue(0.0)
            self._rolling.start()

    def paint(self, painter: QPainter, colour: QColor, outline: QPen | None) -> None:
        painter.save()
        painter.setClipRect(self._box.adjusted(-12, 0, 12, 0))
        for paragraph, layout in self._layouts.items():
            offset = self._rows.index((paragraph, 0)) - self._first + self._behind if layout.lineCount() else 0
            if -layout.lineCount() < offset < self._count:
                origin = self._box.topLeft() + QPointF(0, offset * self._spacing)
                if outline:
                    edged = _range(0, paragraph.text)
                    edged.format.setTextOutline(outline)
                    layout.draw(painter, origin, [edged])
                painter.setPen(colour)
                layout.draw(painter, origin, [_faded(paragraph, colour)] if paragraph.partial else [])
        painter.restore()

    @property
    def _spacing(self) -> float:
        return round(max(self._font.pixelSize(), 1) * LINE_SPACING)

    @property
    def _count(self) -> int:
        return max(int(self._box.height() // self._spacing), 1)

    @property
    def _first(self) -> int:
        return self._rows.index(self._top) if self._top and self._top in self._rows else 0

    @property
    def _behind(self) -> float:
        return float(self._rolling.currentValue()) if self._rolling.state() == QVariantAnimation.State.Running else 0

    def _laid_out(self, paragraph: Paragraph) -> QTextLayout:
        if (known := self._layouts.get(paragraph)) and known.text() == paragraph.text:
            return known
        layout, option = QTextLayout(paragraph.text, self._font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTextDirection(direction_of(paragraph.words))
        if option.textDirection() == Qt.LayoutDirection.RightToLeft:
            option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(self._box.width(), 1))
            # Each script's font has its own height; the baselines must not depend on it.
            baseline = line.lineNumber() * self._spacing + round(self._font.pixelSize() * _BASELINE)
            line.setPosition(QPointF(0, baseline - line.ascent()))
        layout.endLayout()
        return layout


def direction_of(text: str) -> Qt.LayoutDirection:
    first = next((kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL")), "L")
    return Qt.LayoutDirection.LeftToRight if first == "L" else Qt.LayoutDirection.RightToLeft


def _faded(paragraph: Paragraph, colour: QColor) -> QTextLayout.FormatRange:
    faded = _range(_length(paragraph.text) - _length(paragraph.partial), paragraph.partial)
    faded.format.setForeground(QColor(colour.red(), colour.green(), colour.blue(), round(255 * _PARTIAL_ALPHA)))
    return faded


def _range(start: int, text: str) -> QTextLayout.FormatRange:
    span = QTextLayout.FormatRange()
    span.start, span.length, span.format = start, _length(text), QTextCharFormat()
    return span


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
