"""A line chart of one figure over the steps of a training run."""

from statistics import fmean

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from captioner.evaluation.axes import Axis
from captioner.gui import kit

_MOST_POINTS = 300
_MARKED_UP_TO = 15
_Align = Qt.AlignmentFlag


class Curve(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(180, 100)
        self.points: list[tuple[int, float]] = []
        self.steps = 0
        self.best: int | None = None  # the step whose weights are kept

    def clear(self) -> None:
        self.points, self.steps, self.best = [], 0, None
        self.setAccessibleDescription("")
        self.update()

    def add(self, step: int, value: float) -> None:
        self.points.append((step, value))
        self.setAccessibleDescription(f"From {self.points[0][1]:.2f} to {value:.2f} at step {step}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(kit.colour("muted"))
            if self.points:
                self._draw(painter)
            else:
                painter.drawText(self.rect(), _Align.AlignCenter, "Shown while training")

    def _draw(self, painter: QPainter) -> None:
        size = -(-len(self.points) // _MOST_POINTS)
        runs = [self.points[at : at + size] for at in range(0, len(self.points), size)]
        points = [(run[-1][0], fmean(value for _, value in run)) for run in runs]
        axis = Axis.around([0, *(value for _, value in points)], steps=3)
        steps, line = max(self.steps, points[-1][0], 1), self.fontMetrics().height()
        margin = self.fontMetrics().horizontalAdvance("0000") + 10
        plot = QRectF(margin, line / 2, self.width() - margin - 10, self.height() - 2 * line)
        for tick in axis.ticks:
            y = axis.place(tick, plot.bottom(), plot.top())
            painter.setPen(kit.colour("border"))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            painter.setPen(kit.colour("muted"))
            painter.drawText(QRectF(0, y - line / 2, margin - 10, line), _Align.AlignRight, f"{tick:g}")
        foot = QRectF(plot.left(), plot.bottom() + line / 3, plot.width(), line)
        painter.drawText(foot, _Align.AlignLeft, "0")
        painter.drawText(foot, _Align.AlignRight, f"step {steps:,}")
        places = {
            step: QPointF(plot.left() + plot.width() * step / steps, axis.place(value, plot.bottom(), plot.top()))
            for step, value in points
        }
        painter.setPen(QPen(kit.colour("accent"), 2))
        painter.drawPolyline(list(places.values()))
        for step, place in places.items() if len(places) <= _MARKED_UP_TO else ():
            painter.setBrush(kit.colour("accent" if step == self.best else "surface"))
            painter.drawEllipse(place, *[6 if step == self.best else 3] * 2)
