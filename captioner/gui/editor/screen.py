"""The picture with the current cues over it, and the controls that play it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from captioner.domain.cues import Cue
from captioner.editing.retiming import short_clock
from captioner.gui import kit
from captioner.gui.editor import lettering
from captioner.gui.editor.playback import SPEEDS
from captioner.gui.editor.workspace import Workspace

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QVideoFrame

_ALIGNMENTS = (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight)
_SHOWS = {"Translation": "translation", "Original": "original", "Both": "both"}


class Screen(QWidget):
    """Its colours are a cinema's, whatever the theme."""

    def __init__(self, space: Workspace) -> None:
        super().__init__()
        self._space = space
        self._frame: QVideoFrame | None = None
        self.image = QImage()
        self.cues: list[Cue] = []
        self.setAccessibleName("Picture")
        self.setMinimumSize(260, 110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        space.playback.frame_arrived.connect(self._on_frame)
        for signal in (space.playback.moved, space.edited, space.opened):
            signal.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(400, 225)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._space.playback.toggle()

    def _on_frame(self, frame: "QVideoFrame | None") -> None:
        if frame is None:
            self.image = QImage()
        self._frame = frame if frame is not None and frame.isValid() else None
        self.update()

    def _refresh(self) -> None:
        space = self._space
        cues = [space.editor.display.seen(row) for row in space.showing(space.playback.position_ms)]
        if cues != self.cues:
            self.cues = cues
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._frame is not None:  # converted only now, so that a slow machine drops frames and keeps time
            turn = QTransform().rotate(self._frame.rotation().value)
            self.image, self._frame = self._frame.toImage().transformed(turn), None
        area = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("#0c0d12"))
            painter.drawRoundedRect(area, 10, 10)
            if self.image.isNull():
                media = self._space.playback.media
                painter.setPen(QColor("#a6acbf"))
                note = media.name if media else "No recording is attached"
                painter.drawText(area.adjusted(12, 10, -12, 0), Qt.AlignmentFlag.AlignHCenter, note)
            else:
                centre = area.center()
                area.setSize(QSizeF(self.image.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
                area.moveCenter(centre)
                painter.drawImage(area, self.image)
            taken = dict.fromkeys(range(1, 10), 0.0)
            for cue in self.cues:
                taken[cue.position] += self._draw_cue(painter, area, cue, taken[cue.position])

    def _draw_cue(self, painter: QPainter, picture: QRectF, cue: Cue, offset: float) -> float:
        font = QFont(self.font())
        font.setPixelSize(size := max(round(min(picture.height() / 16, picture.width() / 26)), 13))
        room = QRectF(self.rect()) if picture.width() < 24 * size else picture
        room = QRectF(room.left(), picture.top(), room.width(), picture.height()).adjusted(
            8, size * 0.7, -8, -size * 0.7
        )
        level, side = divmod(cue.position - 1, 3)
        layout = lettering.laid_out(cue.text, lettering.styling(cue, True), font, room.width(), _ALIGNMENTS[side], True)
        height = layout.boundingRect().height()
        top = (room.bottom() - height - offset, room.center().y() - height / 2 + offset, room.top() + offset)[level]
        origin = QPointF(room.left(), top)
        for number in range(layout.lineCount() if cue.text else 0):
            line = layout.lineAt(number).naturalTextRect().translated(origin).adjusted(-5, 0, 5, 0)
            painter.fillRect(line.toRect(), QColor(0, 0, 0, 190))
        painter.setPen(QColor("white"))
        layout.draw(painter, origin)
        return height


class Transport(QWidget):
    def __init__(self, space: Workspace) -> None:
        super().__init__()
        self._space, playback = space, space.playback
        self.play = kit.icon_button("play", "Play or pause (Ctrl+Space)", playback.toggle)
        self.loop = kit.icon_button("refresh", "Loop the cue (Ctrl+L)", lambda: space.attempt(self.toggle_loop))
        self.loop.setCheckable(True)
        self.time = kit.ElidedLabel()
        self.speed = kit.named(kit.combo({f"{speed:g}×": speed for speed in SPEEDS}, 1.0), "Speed", "Playback speed")
        self.shows = kit.named(kit.combo(_SHOWS), "Viewers see", "What viewers see, here and in exports")
        self.speed.activated.connect(lambda: playback.set_speed(self.speed.currentData()))
        self.shows.activated.connect(lambda: space.editor.change("Show", show=self.shows.currentData()))
        for box, widest in ((self.speed, "0.75×"), (self.shows, "Translation")):
            box.setFixedWidth(box.fontMetrics().horizontalAdvance(widest) + 46)
        layout = kit.row(self.play, self.loop, self.time, self.shows, self.speed, spacing=4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        playback.moved.connect(self._show_time)
        for signal in (playback.state_changed, space.opened, space.edited):
            signal.connect(self._show)

    def toggle_loop(self) -> None:
        try:
            self._space.playback.pause() if self._space.playback.looping else self._space.play_cue(loop=True)
        finally:
            self._show()

    def change_speed(self, steps: int) -> None:
        place = SPEEDS.index(self._space.playback.speed) + steps
        self._space.playback.set_speed(SPEEDS[min(max(place, 0), len(SPEEDS) - 1)])

    def _show(self) -> None:
        playback, display = self._space.playback, self._space.editor.display
        kit.set_icon(self.play, "pause" if playback.playing else "play")
        self.loop.setChecked(playback.looping)
        for control in (self.play, self.loop, self.speed):
            control.setEnabled(playback.media is not None)
        kit.select(self.speed, playback.speed)
        kit.select(self.shows, display.show)
        self.shows.setVisible(display.translated)
        self._show_time()

    def _show_time(self) -> None:
        playback = self._space.playback
        total = f" / {short_clock(playback.duration_ms)[:-4]}" if playback.duration_ms and self.shows.isHidden() else ""
        self.time.setText(short_clock(playback.position_ms) + total)
