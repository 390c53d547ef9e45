"""Plays a part of a recording."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, QUrl, Signal

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QMediaPlayer


class ClipPlayer(QObject):
    playing_changed = Signal(bool)
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.playing = False
        self._player: QMediaPlayer | None = None
        self._start_ms: int | None = None
        self._end_ms: int | None = None
        self._watch = QTimer(self, interval=15)
        self._watch.timeout.connect(self._stop_at_end)

    def play(self, path: Path, start_ms: int = 0, end_ms: int | None = None) -> None:
        from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer

        if QMediaDevices.defaultAudioOutput().isNull():
            self.failed.emit("There is no loudspeaker or headphone to play through. Connect one and try again.")
            return
        if self._player is None:
            self._player = QMediaPlayer(self)
            self._player.setAudioOutput(QAudioOutput(self))
            self._player.mediaStatusChanged.connect(self._on_status)
            self._player.errorOccurred.connect(self._on_error)
        self._start_ms, self._end_ms = None, end_ms
        self._player.setSource(QUrl())
        self._start_ms = start_ms
        self._set_playing(True)
        self._player.setSource(QUrl.fromLocalFile(str(path.resolve())))

    def stop(self) -> None:
        self._start_ms = None
        self._watch.stop()
        if self._player:
            self._player.stop()
        self._set_playing(False)

    def _on_status(self, status: "QMediaPlayer.MediaStatus") -> None:
        if self._player and status == type(status).LoadedMedia and self._start_ms is not None:
            start_ms, self._start_ms = self._start_ms, None
            self._player.setPosition(start_ms)
            self._player.play()
            self._watch.start()
        elif status == type(status).EndOfMedia:
            self.stop()

    def _stop_at_end(self) -> None:
        if self._player and self._end_ms is not None and self._player.position() >= self._end_ms:
            self.stop()

    def _on_error(self, error: "QMediaPlayer.Error", text: str) -> None:
        self.stop()
        self.failed.emit(f"The recording cannot be played ({text}). Check that the file is still there.")

    def _set_playing(self, playing: bool) -> None:
        if playing != self.playing:
            self.playing = playing
            self.playing_changed.emit(playing)
