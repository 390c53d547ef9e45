"""Drawing the timeline: a ruler, the sound, the cues and their words."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from captioner.domain.cues import Cue, unwrapped
from captioner.editing.retiming import short_clock
from captioner.editing.words import is_doubtful
from captioner.gui import kit
from captioner.jobs.waveform import PEAK_MS

_TICKS_MS = (100, 200, 500, *(s * 1000 for s in (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 36_000)))
_WORDS_BELOW = 25  # milliseconds a pixel


@dataclass(frozen=True)
class View:
    """The part of the recording that is in sight, and the bands that it is drawn in."""

    start_ms: float
    ms_per_pixel: float
    width: int
    height: int
    line: int  # the height of the ruler, and of the band of words

    @property
    def end_ms(self) -> float:
        return self.time(self.width)

    @property
    def sound(self) -> QRectF:
        return QRectF(0, self.line, self.width, self.height - 2 * self.line)

    @property
    def wave(self) -> QRectF:
        """Below the cues' text, where there is room."""
        return self.sound.adjusted(0, self.line * (self.height > 5 * self.line), 0, 0)

    def x(self, time_ms: float) -> float:
        return (time_ms - self.start_ms) / self.ms_per_pixel

    def time(self, x: float) -> int:
        return round(self.start_ms + x * self.ms_per_pixel)

    def between(self, start_ms: float, end_ms: float, band: QRectF) -> QRectF:
        left, right = max(self.x(start_ms), -9), min(self.x(end_ms), self.width + 9)
        return QRectF(left, band.top(), max(right - left, 0), band.height())


def tint(name: str, alpha: int) -> QColor:
    colour = kit.colour(name)
    colour.setAlpha(alpha)
    return colour


def sound_image(peaks: bytearray, loudest: int, view: View, ratio: float) -> QImage:
    import numpy as np

    width, height = round(view.width * ratio), max(round(view.wave.height() * ratio), 1)
    edges = ((view.start_ms + np.arange(width + 1) * view.ms_per_pixel / ratio) / PEAK_MS).astype(int)
    part = np.frombuffer(bytes(peaks[edges[0] : edges[-1] + 1]) + b"\0", np.uint8)
    levels = np.maximum.reduceat(part, np.minimum(edges - edges[0], len(part) - 1))[:-1] / max(loudest, 1)
    reach = np.where(edges[:-1] < len(peaks), np.maximum(levels**1.6 * height / 2, 0.6), -1).astype(np.float32)
    inside = np.abs(np.arange(height, dtype=np.float32)[:, None] - height // 2) < reach
    pixels = (inside * np.uint32(kit.colour("outline").rgba())).tobytes()
    return QImage(pixels, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()


def draw_ruler(painter: QPainter, view: View) -> None:
    step = next((tick for tick in _TICKS_MS if tick / view.ms_per_pixel >= 70), _TICKS_MS[-1])
    for time in range(int(view.start_ms // step) * step, int(view.end_ms), step):
        x = round(view.x(time))
        painter.fillRect(x, 4, 1, view.line - 4, kit.colour("soft_outline"))
        painter.setPen(kit.colour("muted"))
        label = short_clock(time)[: -2 if step < 1000 else -4]
        painter.drawText(QRectF(x + 4, 0, 90, view.line), Qt.AlignmentFlag.AlignVCenter, label)


def draw_cue(painter: QPainter, view: View, cue: Cue, number: int, chosen: bool, faulty: bool) -> None:
    box = view.between(cue.start_ms, cue.end_ms, view.sound)
    name = "error" if faulty else "accent"
    painter.fillRect(box, tint(name, 62 if chosen else 22))
    if box.width() < 6:
        return
    painter.setPen(QPen(tint(name, 255 if chosen else 150), 2 if chosen else 1))
    for x in (box.left(), box.right()):
        painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
        if chosen:
            painter.fillRect(QRectF(x - 3, view.wave.center().y() - 10, 6, 20), kit.colour(name))
    if box.width() > 36:
        head = QRectF(box.left() + 1, box.top(), box.width() - 2, view.line)
        painter.fillRect(head, tint("error_soft" if faulty else "accent_soft", 235))
        head.setLeft(max(head.left(), 0) + 4)
        if faulty:
            kit.icon("warning", "error").paint(painter, QRectF(head.left(), head.top() + 3, 13, 13).toRect())
            head.setLeft(head.left() + 16)
        painter.setPen(kit.colour("text"))
        _fitted(painter, head, f"{number}  {unwrapped(cue.text)}", Qt.AlignmentFlag.AlignVCenter)


def draw_words(painter: QPainter, view: View, cues: Sequence[Cue]) -> None:
    band = QRectF(0, view.height - view.line + 1, view.width, view.line - 3)
    for word in (word for cue in cues for word in cue.words) if view.ms_per_pixel < _WORDS_BELOW else ():
        box = view.between(word.start_ms, word.end_ms, band).adjusted(0.5, 0, -0.5, 0)
        if box.width() > 0:
            doubtful = is_doubtful(word)
            painter.fillRect(box, kit.colour("warning_soft" if doubtful else "raised"))
            if doubtful:
                painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 2), kit.colour("warning"))
            painter.setPen(kit.colour("warning" if doubtful else "muted"))
            _fitted(painter, box, word.text, Qt.AlignmentFlag.AlignCenter)


def _fitted(painter: QPainter, box: QRectF, text: str, align: Qt.AlignmentFlag) -> None:
    short = painter.fontMetrics().elidedText(text[:200], Qt.TextElideMode.ElideRight, int(box.width()) + 1)
    if short == text or len(short) > 3:
        painter.drawText(box, align, short)
