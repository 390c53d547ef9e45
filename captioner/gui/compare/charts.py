"""Bars with intervals, and a scatter plot."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from captioner.evaluation import wording
from captioner.evaluation.axes import Axis, score_axis
from captioner.evaluation.correlation import Correlation
from captioner.evaluation.report import Measure, Report
from captioner.gui import kit

_MOST_POINTS = 3000
_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Report, Measure] | None = None
        self.setAccessibleName("Chart of the scores")

    def show_scores(self, report: Report, measure: Measure) -> None:
        self._shown = report, measure
        scores = (f"{each.name} {wording.number(each.scores[measure.name].value)}" for each in report.ranked(measure))
        self.setAccessibleDescription(f"{measure.title}: {', '.join(scores)}")
        self.setMinimumSize(240, (len(report.systems) * 2 + 1) * (self.fontMetrics().height() + 2))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is None:
            return
        report, measure = self._shown
        axis, line = score_axis(report, measure), self.fontMetrics().height()
        step = min((self.height() - line - 2) / len(report.systems), 3.2 * line)
        plot = QRectF(6, 0, self.width() - 20, step * len(report.systems))

        def across(value: float) -> float:
            return axis.place(value, plot.left(), plot.right())

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _ticks_across(painter, axis, plot)
            for place, system in enumerate(report.ranked(measure)):
                score, top = system.scores[measure.name], place * step
                figure = f"  {wording.number(score.value)}"
                room = int(plot.width()) - self.fontMetrics().horizontalAdvance(figure) - 4
                name = self.fontMetrics().elidedText(system.name, Qt.TextElideMode.ElideMiddle, room)
                painter.setPen(kit.colour("text"))
                painter.drawText(QRectF(plot.left() + 4, top, plot.width(), line), 0, name + figure)
                bar = QRectF(across(0), top + line + 1, across(score.value or 0) - across(0), (step - line) * 0.66)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(kit.series_colour([each.name for each in report.systems].index(system.name)))
                painter.setOpacity(0.6)
                painter.drawRoundedRect(bar.normalized(), 3, 3)
                painter.setOpacity(1)
                if interval := score.interval:
                    (low, high), middle = map(across, interval), bar.center().y()
                    painter.setPen(QPen(kit.colour("text"), 1.4))
                    painter.drawLine(QLineF(low, middle, high, middle))
                    painter.drawLines([QLineF(end, middle - 4, end, middle + 4) for end in (low, high)])


class Scatter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[str, str, Correlation] | None = None
        self.setAccessibleName("Scatter plot")
        self.setMinimumSize(260, 180)

    def sizeHint(self) -> QSize:
        return QSize(420, 300)

    def show_points(self, name: str, against: str, correlation: Correlation) -> None:
        self._shown = (name, against, correlation) if correlation.n else None
        self.setAccessibleDescription(f"{against} against {name}: {correlation.n:,} points")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is None:
            return
        name, against, each = self._shown
        across, up = (Axis.around([float(values.min()), float(values.max())]) for values in (each.x, each.y))
        line, stride = self.fontMetrics().height(), each.n // _MOST_POINTS + 1
        plot = QRectF(self.rect()).adjusted(2.4 * line, 1.6 * line, -line, -2.2 * line)
        points = [
            QPointF(across.place(x, plot.left(), plot.right()), up.place(y, plot.bottom(), plot.top()))
            for x, y in zip(each.x[::stride].tolist(), each.y[::stride].tolist(), strict=True)
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _ticks_across(painter, across, plot)
            for tick in up.ticks:
                y = up.place(tick, plot.bottom(), plot.top())
                painter.setPen(kit.colour("border"))
                painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
                painter.setPen(kit.colour("muted"))
                painter.drawText(QRectF(0, y - line / 2, plot.left() - 6, line), _RIGHT, f"{tick:g}")
            painter.setPen(kit.colour("text"))
            thinned = f" (one point in {stride} is drawn)" if stride > 1 else ""
            painter.drawText(QRectF(0, 0, self.width(), line), 0, against)
            painter.drawText(QRectF(plot.left(), self.height() - line, plot.width(), line), _CENTRE, name + thinned)
            few = len(points) < 200
            painter.setOpacity(0.8 if few else 0.35)
            painter.setPen(QPen(kit.colour("accent"), 9 if few else 5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawPoints(QPolygonF(points))


def _ticks_across(painter: QPainter, axis: Axis, plot: QRectF) -> None:
    for tick in axis.ticks:
        x = axis.place(tick, plot.left(), plot.right())
        painter.setPen(kit.colour("border"))
        painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()))
        painter.setPen(kit.colour("muted"))
        painter.drawText(QRectF(x - 40, plot.bottom() + 2, 80, painter.fontMetrics().height()), _CENTRE, f"{tick:g}")
