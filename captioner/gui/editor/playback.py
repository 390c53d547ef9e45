"""The playhead, and the player that moves it."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, QUrl, Signal

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QMediaPlayer

SPEEDS = (0.5, 0.75, 1.0, 1.25, 1.5, 2.0)
_AHEAD_S = 0.1  # the player reports its position less often than the playhead moves


class Playback(QObject):
    """Without media, the playhead still moves by `seek`."""

    moved = Signal()
    state_changed = Signal()
    frame_arrived = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.media: Path | None = None
        self.position_ms = 0
        self.duration_ms = 0
        self.playing = False
        self.looping = False
        self.speed = 1.0
        self.passage: tuple[int, int] | None = None  # what is being played, if not everything
        self._player: QMediaPlayer | None = None
        self._track: int | None = None
        self._ready = False
        self._reported = 0, 0.0
        self._clock = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)

    def load(self, media: Path | None, track: int | None = None) -> None:
        self.pause()
        self.media, self._track, self._ready, self.duration_ms = media, track, False, 0
        if self._player:
            self._player.setSource(QUrl())
        self.frame_arrived.emit(None)
        self.state_changed.emit()
        # Starting the player takes a while, so the cues are drawn first.
        QTimer.singleShot(30, self, self._open)

    def seek(self, time_ms: int) -> None:
        self.passage, self.looping = None, False
        self._go(time_ms)
        self.state_changed.emit()

    def play(self, start_ms: int | None = None, end_ms: int | None = None, loop: bool = False) -> None:
        if not self.media:
            return
        if start_ms is None and self.duration_ms and self.position_ms >= self.duration_ms:
            start_ms = 0
        if start_ms is not None:
            self._go(start_ms)
        self.passage = None if end_ms is None else (self.position_ms, end_ms)
        self.playing, self.looping = True, loop
        self._resume()
        self.state_changed.emit()

    def pause(self) -> None:
        self.playing, self.looping, self.passage = False, False, None
        self._clock.stop()
        if self._player and self._ready:
            self._player.pause()
        self.state_changed.emit()

    def toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self._player:
            self._player.setPlaybackRate(speed)
        self.state_changed.emit()

    def _open(self) -> None:
        if not self.media:
            return
        from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer, QVideoSink

        if not self._player:
            self._player, sink = QMediaPlayer(self), QVideoSink(self)
            sink.videoFrameChanged.connect(self._on_frame)
            self._player.setVideoSink(sink)
            self._player.setAudioOutput(QAudioOutput(self))
            self._player.setPlaybackRate(self.speed)
            self._player.mediaStatusChanged.connect(self._on_status)
            self._player.positionChanged.connect(self._on_position)
            self._player.errorOccurred.connect(self._on_error)
        self._player.setSource(QUrl.fromLocalFile(str(self.media)))

    def _go(self, time_ms: int) -> None:
        self.position_ms = max(time_ms, 0)
        self._reported = self.position_ms, time.monotonic()
        if self._player and self._ready:
            if not self.playing:
                self._player.pause()  # a stopped player shows no picture
            self._player.setPosition(min(self.position_ms, self.duration_ms or self.position_ms))
        self.moved.emit()

    def _resume(self) -> None:
        if self._player and self._ready:
            self._reported = self.position_ms, time.monotonic()
            self._player.play()
            self._clock.start()

    def _on_frame(self, frame: object) -> None:
        self.frame_arrived.emit(frame)

    def _on_position(self, position_ms: int) -> None:
        self._reported = position_ms, time.monotonic()

    def _tick(self) -> None:
        reported, when = self._reported
        position = reported + int(min(time.monotonic() - when, _AHEAD_S) * 1000 * self.speed)
        self.position_ms = max(self.position_ms, position)
        if self.passage and self.position_ms >= self.passage[1]:
            self._finish()
        self.moved.emit()

    def _finish(self) -> None:
        if self.passage and self.looping:
            self.play(*self.passage, loop=True)
        else:
            # The playhead rests inside the passage, so that its cue stays on the picture.
            self.position_ms = self.passage[1] - 1 if self.passage else self.duration_ms
            self.pause()
            self.moved.emit()

    def _on_status(self, status: "QMediaPlayer.MediaStatus") -> None:
        if self._player and status == type(status).LoadedMedia and not self._ready:
            self._ready, self.duration_ms = True, self._player.duration()
            if self._track:
                self._player.setActiveAudioTrack(self._track - 1)
            self._go(self.position_ms)
            if self.playing:
                self._resume()
            self.state_changed.emit()
        elif status == type(status).EndOfMedia and self.playing:
            self._finish()

    def _on_error(self, error: "QMediaPlayer.Error", text: str) -> None:
        self.pause()
        self.failed.emit(f"The recording cannot be played ({text}). Locate it again, or convert it to MP4.")
