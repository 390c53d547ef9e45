"""One clip's texts and details, ready to be corrected."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from captioner.corpus.clips import BY_MODEL, Clip
from captioner.corpus.stats import state_of
from captioner.gui import kit

_KINDS: dict[str, kit.Kind] = {"verified": "success", "needs correction": "warning", "rejected": "error"}


class _Text(QPlainTextEdit):
    """A clip's text is one line, so Enter confirms it."""

    confirmed = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setMinimumHeight(40)

    def sizeHint(self) -> QSize:
        return QSize(240, self.minimumHeight())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.confirmed.emit()
        else:
            super().keyPressEvent(event)


class ClipForm(QWidget):
    edited = Signal()
    confirmed = Signal()

    def __init__(self, play_button: QWidget) -> None:
        super().__init__()
        self.title, self.state, self.flags = kit.ElidedLabel(role="muted"), kit.Badge(), kit.Badge()
        self.transcript, self.translation = _Text(), _Text()
        self.speaker, self.dialect = QLineEdit(), QLineEdit()
        self._translation_field = kit.field("Translation", self.translation)
        top = kit.row(play_button, self.title, self.flags, self.state)
        top.setStretch(1, 1)
        self.rename = kit.button("Rename everywhere")
        details = kit.row(kit.field("Speaker", self.speaker), kit.field("Dialect", self.dialect))
        details.insertWidget(1, self.rename, 0, Qt.AlignmentFlag.AlignBottom)
        layout = kit.column(
            top,
            kit.field("Transcript", self.transcript),
            self._translation_field,
            details,
        )
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        for text in (self.transcript, self.translation):
            text.textChanged.connect(self.edited)
            text.confirmed.connect(self.confirmed)
        for line in (self.speaker, self.dialect):
            line.textChanged.connect(self.edited)
            line.returnPressed.connect(self.confirmed)

    def values(self) -> dict[str, str]:
        texts = {"transcript": self.transcript.toPlainText(), "translation": self.translation.toPlainText()}
        return texts | {"speaker": self.speaker.text(), "dialect": self.dialect.text()}

    def fill(self, clip: Clip) -> None:
        self.blockSignals(True)
        self.transcript.setPlainText(clip.transcript)
        self.translation.setPlainText(clip.translation)
        self.speaker.setText(clip.speaker)
        self.dialect.setText(clip.dialect)
        self.speaker.setCursorPosition(0)
        self.blockSignals(False)
        self.describe(clip)

    def describe(self, clip: Clip) -> None:
        state = state_of(clip)
        words = "Model-labelled" if state == "draft" and clip.labels == BY_MODEL else state.capitalize()
        self.state.set(words, _KINDS.get(state, "neutral"))
        self.flags.set(clip.flags[:60].capitalize(), "warning")
        self.flags.setVisible(bool(clip.flags))
        self.title.setText(f"{clip.duration_ms / 1000:.1f} s · {clip.id}" if clip.duration_ms else clip.id)

    def offer_renaming(self, others: int) -> None:
        self.rename.setText(f"Rename in {others:,} more clip{'s' * (others != 1)}")
        self.rename.setVisible(others > 0)

    def show_translation(self, shown: bool) -> None:
        self._translation_field.setVisible(shown)

    def begin_editing(self) -> None:
        text = self.translation if self.translation.toPlainText() else self.transcript
        text.setFocus()
        text.moveCursor(text.textCursor().MoveOperation.End)
