"""The timeline. Cues and their edges can be dragged, and an empty stretch can be marked."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from captioner.domain.cues import Cue
from captioner.editing.retiming import index_at, on_frame
from captioner.gui import kit
from captioner.gui.editor import waveform_painting as painting
from captioner.gui.editor.tally import Tally
from captioner.gui.editor.workspace import Workspace
from captioner.jobs.waveform import PEAK_MS

_GRIP, _SNAP, _STILL = 6, 8, 4  # pixels
_CLOSEST, _USUAL = 1.0, 8.0  # milliseconds a pixel
_SHORTEST_MS = 40


@dataclass
class _Drag:
    part: str  # start, end, cue or span
    row: int
    from_x: float
    from_ms: int
    times: tuple[int, int] | None = None  # None until the mouse has moved


class Waveform(QWidget):
    def __init__(self, space: Workspace, tally: Tally) -> None:
        super().__init__()
        self._space, self._tally = space, tally
        self.peaks, self._loudest = bytearray(), 0
        self.ms_per_pixel = _USUAL
        self.bar = QScrollBar(Qt.Orientation.Horizontal)
        self._drag: _Drag | None = None
        self._picture: QPixmap | None = None
        kit.named(self, "Waveform")
        self.setAccessibleDescription("Left and right move the playhead. Plus and minus zoom.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(90)
        for signal in (self.bar.valueChanged, kit.theme().changed, space.edited, space.opened):
            signal.connect(self._redraw)
        space.playback.moved.connect(self._follow)
        space.selected.connect(self._show_selected)

    def sizeHint(self) -> QSize:
        return QSize(600, 130)

    @property
    def view(self) -> painting.View:
        line = self.fontMetrics().height() + 1
        return painting.View(self.bar.value(), self.ms_per_pixel, self.width(), self.height(), line)

    def add_peaks(self, values: bytes | None) -> None:
        """None forgets them."""
        self.peaks += values or b""
        if values is None:
            self.peaks, self._loudest = bytearray(), 0
        elif values:
            self._loudest = next((level for level in range(255, self._loudest, -1) if level in values), self._loudest)
        self._redraw()

    def zoom(self, factor: float, x: float | None = None) -> None:
        """Around a point, or else the playhead."""
        view = self.view
        x = min(max(view.x(self._space.playback.position_ms), 0), view.width) if x is None else x
        widest = max(self._length_ms() / max(view.width, 1), _USUAL)
        self.ms_per_pixel = min(max(self.ms_per_pixel / factor, _CLOSEST), widest)
        self._redraw()
        self.bar.setValue(round(view.time(x) - x * self.ms_per_pixel))

    def _length_ms(self) -> int:
        cues, playback = self._space.cues, self._space.playback
        ends = len(self.peaks) * PEAK_MS, playback.duration_ms, playback.position_ms, cues[-1].end_ms if cues else 0
        return min(max(ends) + 2000, 2**31 - 1)

    def _redraw(self) -> None:
        shown = round(self.width() * self.ms_per_pixel)
        self.bar.setRange(0, max(self._length_ms() - shown, 0))
        self.bar.setPageStep(shown)
        self.bar.setSingleStep(shown // 20)
        self._picture = None
        self.update()

    def _reveal(self, start_ms: int, end_ms: int) -> None:
        view = self.view
        if not (self._drag or self.bar.isSliderDown()) and (start_ms < view.start_ms or end_ms > view.end_ms):
            self._redraw()
            spare = max(view.end_ms - view.start_ms - (end_ms - start_ms), 0)
            self.bar.setValue(min(round(start_ms - spare * (0.1 if start_ms == end_ms else 0.4)), 2**31 - 1))

    def _follow(self) -> None:
        self._reveal(self._space.playback.position_ms, self._space.playback.position_ms)
        self.update()

    def _show_selected(self) -> None:
        if (cue := self._space.cue) and not self._space.span:
            self._reveal(cue.start_ms, cue.end_ms)
        self._redraw()

    def _rows_in_view(self) -> list[int]:
        view, cues = self.view, self._space.cues
        first = index_at(cues, int(view.start_ms)) + 1
        return [*self._space.showing(int(view.start_ms)), *range(first, index_at(cues, int(view.end_ms)) + 1)]

    def _as_dragged(self, row: int) -> Cue:
        cue, drag = self._space.cues[row], self._drag
        if drag and drag.times and drag.part != "span" and drag.row == row:
            return replace(cue, start_ms=drag.times[0], end_ms=drag.times[1])
        return cue

    def paintEvent(self, event: QPaintEvent) -> None:
        view, drag = self.view, self._drag
        self._picture = self._picture or self._painted(view)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if span := drag.times if drag and drag.part == "span" else self._space.span:
                painter.setPen(QPen(kit.colour("success"), 1.5, Qt.PenStyle.DashLine))
                painter.setBrush(painting.tint("success", 45))
                painter.drawRect(view.between(*span, view.sound))
            x = min(max(view.x(self._space.playback.position_ms), -9), view.width + 9)
            painter.setPen(QPen(kit.colour("text"), 1.5))
            painter.setBrush(kit.colour("text"))
            painter.drawLine(QLineF(x, 2, x, view.height - 2))
            painter.drawPolygon([QPointF(x - 4, 2), QPointF(x + 4, 2), QPointF(x, 8)])
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(kit.colour("accent"), 2) if self.hasFocus() else QPen(kit.colour("border"), 1))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    def _painted(self, view: painting.View) -> QPixmap:
        """All but the playhead, which moves far more often."""
        picture = QPixmap(self.size() * (ratio := self.devicePixelRatioF()))
        picture.setDevicePixelRatio(ratio)
        picture.fill(kit.colour("surface"))
        font, rows, chosen = QFont(self.font()), self._rows_in_view(), set(self._space.rows)
        font.setPointSizeF(font.pointSizeF() * 0.82)
        with QPainter(picture) as painter:
            painter.setFont(font)
            painting.draw_ruler(painter, view)
            if self.peaks:
                painter.drawImage(view.wave, painting.sound_image(self.peaks, self._loudest, view, ratio))
            crowded = len(rows) > view.width / 8
            for row in rows[:: len(rows) // view.width + 1]:
                faulty = not crowded and bool(self._tally.of(row).broken)
                painting.draw_cue(painter, view, self._as_dragged(row), row + 1, row in chosen, faulty)
            painting.draw_words(painter, view, [self._space.cues[row] for row in rows])
        return picture

    def _part_at(self, point: QPointF) -> tuple[str, int]:
        view, cues = self.view, self._space.cues
        if not view.sound.contains(point):
            return "span", -1
        edges = [
            (abs(view.x(time) - point.x()), part, row)
            for row in self._rows_in_view()
            for part, time in (("start", cues[row].start_ms), ("end", cues[row].end_ms))
        ]
        if edges and (nearest := min(edges))[0] <= _GRIP:
            return nearest[1:]
        inside = self._space.showing(view.time(point.x()))
        return ("cue", inside[-1]) if inside else ("span", -1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            x, marking = event.position().x(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._drag = _Drag(*(("span", -1) if marking else self._part_at(event.position())), x, self.view.time(x))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag, x = self._drag, event.position().x()
        if drag is None:
            on_edge = self._part_at(event.position())[0] in ("start", "end")
            self.setCursor(Qt.CursorShape.SizeHorCursor if on_edge else Qt.CursorShape.ArrowCursor)
        elif (drag.times or abs(x - drag.from_x) >= _STILL) and drag.row < len(self._space.cues):
            free = bool(event.modifiers() & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier))
            drag.times = self._dragged_to(drag, max(self.view.time(x), 0), free)
            self._redraw()

    def _dragged_to(self, drag: _Drag, time: int, free: bool) -> tuple[int, int]:
        editor = self._space.editor
        if drag.part == "span":
            start, end = (on_frame(edge, editor.document.frame_rate) for edge in sorted((drag.from_ms, time)))
            return start, max(end, start + _SHORTEST_MS)
        cue, is_end = editor.cues[drag.row], drag.part == "end"
        time = max((cue.end_ms if is_end else cue.start_ms) + time - drag.from_ms, 0)
        time = time if free else max(editor.snap(drag.row, time, is_end, _SNAP * self.ms_per_pixel), 0)
        if is_end:
            return cue.start_ms, max(time, cue.start_ms + _SHORTEST_MS)
        if drag.part == "start":
            return max(min(time, cue.end_ms - _SHORTEST_MS), 0), cue.end_ms
        return time, time + cue.duration_ms

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, space = self._drag, self._space
        if drag is None:
            return
        if drag.times is None:
            self._click(drag, event.position().y() > self.view.sound.bottom())
        elif drag.part == "span":
            space.mark(drag.times)
        else:
            space.attempt(lambda: space.retime(drag.row, *drag.times or ()))
        self._drag = None
        self._redraw()

    def _click(self, drag: _Drag, on_words: bool) -> None:
        space, time = self._space, max(drag.from_ms, 0)
        space.select(drag.row if drag.row >= 0 else (space.showing(time) or [space.row])[-1], seek=False)
        words = (word for row in self._rows_in_view() for word in space.cues[row].words) if on_words else ()
        if word := next((word for word in words if word.start_ms <= time <= word.end_ms), None):
            space.play_word(word)
        else:
            space.playback.seek(time)

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = (event.angleDelta().y() or event.angleDelta().x()) / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.25**notches, event.position().x())
        else:
            self.bar.setValue(self.bar.value() - round(notches * 2 * self.bar.singleStep()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, playback = event.key(), self._space.playback
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1000 / (self._space.editor.document.frame_rate or 25) * (1 if key == Qt.Key.Key_Right else -1)
            playback.seek(on_frame(playback.position_ms + step, self._space.editor.document.frame_rate))
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom(1 / 1.5 if key == Qt.Key.Key_Minus else 1.5)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()
