"""One recording of the queue: its text as it is recognised, and what can be done with it."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from captioner.domain.transcript import Segment
from captioner.gui import kit
from captioner.storage.queue import Item

_MOST_SEGMENTS = 1000  # laying out more would hold the window up; the editor has them all


class Preview(kit.Card):
    track_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.item: Item | None = None
        self.name, self.state = kit.ElidedLabel(role="heading"), kit.label(role="muted", wrap=True, selectable=True)
        self.track = kit.named(kit.combo({}), "Audio track")
        self.track.activated.connect(self._choose_track)
        self.text = kit.named(QTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False), "Recognised text")
        self.text.document().setMaximumBlockCount(2 * _MOST_SEGMENTS)
        self.edit_button = kit.button("Open in editor", icon="editor")
        self.reveal_button = kit.button("Show in folder", self._reveal, icon="folder")
        self.again_button = kit.button("Do again", icon="refresh")
        self._segments: list[Segment] = []
        self._shown: tuple[object, ...] = ()
        top = kit.row(self.name, self.track)
        top.setStretch(0, 1)
        self.body.addLayout(kit.column(top, self.state, spacing=2))
        self.body.addWidget(self.text, 1)
        self.body.addLayout(kit.row(self.edit_button, self.reveal_button, None, self.again_button))
        kit.theme().changed.connect(self._repaint)

    def show_item(self, item: Item, running: list[Segment] | None) -> None:
        """`running` holds the segments so far, if the item is being worked on."""
        shown = (item, item.state, running is not None)
        if shown == self._shown:
            return
        self._shown, fresh, self.item = shown, item is not self.item, item
        self.name.setText(item.name)
        self.state.setText(_describe(item, running is not None))
        self.edit_button.setEnabled(item.document is not None)
        self.reveal_button.setEnabled(bool(item.outputs))
        self.again_button.setEnabled(item.state != "waiting")
        self.again_button.setText("Try again" if item.state == "failed" else "Do again")
        self.track.setEnabled(running is None)
        self.text.setPlaceholderText("The text appears here as it is recognised." if item.state == "waiting" else "")
        if fresh or running is not None:
            self._set_segments(running or ())
        if fresh:
            self.track.hide()
            kit.in_background(self, lambda: _tracks(item.path), lambda tracks: self._offer(item, tracks))
        if document := item.document:
            kit.in_background(self, lambda: _final(document), lambda segments: self._loaded(shown, segments))

    def add(self, segment: Segment) -> None:
        bar = self.text.verticalScrollBar()
        following = bar.value() >= bar.maximum() - 4
        self._segments = [*self._segments[1 - _MOST_SEGMENTS :], segment]
        self._write([segment])
        if following:
            bar.setValue(bar.maximum())

    def _loaded(self, shown: tuple[object, ...], segments: tuple[Segment, ...]) -> None:
        if shown == self._shown:
            self._set_segments(segments[:_MOST_SEGMENTS])
            if len(segments) > _MOST_SEGMENTS:
                self.state.setText(f"{self.state.text()}\nOnly the beginning is shown here; the editor has it all.")

    def _set_segments(self, segments: Iterable[Segment]) -> None:
        self._segments = list(segments)[-_MOST_SEGMENTS:]
        self._repaint()

    def _repaint(self) -> None:
        self.text.clear()
        self._write(self._segments)

    def _write(self, segments: Iterable[Segment]) -> None:
        cursor = QTextCursor(self.text.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        indent = self.text.fontMetrics().horizontalAdvance("00:00:00")
        block, muted, plain = QTextBlockFormat(), QTextCharFormat(), QTextCharFormat()
        block.setLeftMargin(indent)
        block.setTextIndent(-indent)
        block.setBottomMargin(6)
        muted.setForeground(kit.colour("muted"))
        self.text.setTabStopDistance(indent)
        cursor.beginEditBlock()
        for segment in segments:
            cursor.setBlockFormat(block) if cursor.atStart() else cursor.insertBlock(block)
            cursor.insertText(f"{_clock(segment.start_ms)}\t{f'{segment.speaker}: ' if segment.speaker else ''}", muted)
            cursor.insertText(segment.text, plain)
            if segment.translation:
                cursor.insertText(f"\u2028{segment.translation}", muted)
        cursor.endEditBlock()

    def _offer(self, item: Item, tracks: dict[str, int]) -> None:
        if item is self.item and len(tracks) > 1:
            self.track.clear()
            for text, number in {"The track with speech": None, **tracks}.items():
                self.track.addItem(text, number)
            kit.select(self.track, item.track)
            self.track.show()

    def _choose_track(self) -> None:
        if self.item:
            self.item.track = self.track.currentData()
            self.track_chosen.emit()

    def _reveal(self) -> None:
        if self.item:
            kit.reveal(Path(self.item.outputs[0]))


def _describe(item: Item, running: bool) -> str:
    if item.state == "waiting":
        return "Transcribing…" if running else "Waiting"
    saved = [f"Saved as {', '.join(Path(output).name for output in item.outputs)}"] if item.outputs else []
    return "\n".join(filter(None, (*saved, item.verdict, *item.notes[:3])))


def _clock(time_ms: int) -> str:
    minutes, seconds = divmod(time_ms // 1000, 60)
    return f"{minutes}:{seconds:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _tracks(path: str) -> dict[str, int]:
    from captioner.audio.media_info import probe

    return {f"Track {track}": track.number for track in probe(path).tracks}


def _final(document: str) -> tuple[Segment, ...]:
    from captioner.storage.documents import load_document

    return load_document(Path(document)).transcript.segments
