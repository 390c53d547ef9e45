"""The selected cue's text, times and speaker."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QSyntaxHighlighter, QTextCursor
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from captioner.domain.cues import Cue
from captioner.editing.retiming import parse_time, short_clock
from captioner.editing.words import places, spans
from captioner.gui import kit
from captioner.gui.editor import lettering
from captioner.gui.editor.workspace import Workspace
from captioner.subtitles.formats.common import clean
from captioner.subtitles.profiles import Limits


class _Marker(QSyntaxHighlighter):
    cue: Cue | None = None

    def highlightBlock(self, text: str) -> None:
        if self.cue and (found := self.cue.text.find(line := text.strip())) >= 0 and line:
            lines = self.cue.lines
            if (number := self.currentBlock().blockNumber()) < len(lines) and lines[number] == line:
                found = sum(len(earlier) + 1 for earlier in lines[:number])
            shift = len(text) - len(text.lstrip()) - found
            for start, end, look in (*lettering.styling(self.cue), *lettering.doubts(self.cue)):
                low, high = (lettering.to_qt(text, max(at + shift, 0)) for at in (start, end))
                self.setFormat(low, high - low, look)


class TextBox(QPlainTextEdit):
    """Undo is the document's, not the box's."""

    typed = Signal(str)
    clicked = Signal()
    left = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText=name)
        self.marker = _Marker(self.document())
        self.measure = kit.ElidedLabel(role="caption")
        self.page_keys: list[QKeySequence] = []
        self._text = ""
        kit.named(self, name)
        self._fit()
        kit.theme().changed.connect(self._fit)
        self.textChanged.connect(self._on_change)

    @property
    def text(self) -> str:
        """Unlike toPlainText, this keeps spaces that do not break."""
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    @property
    def selection(self) -> tuple[int, int]:
        """As places in the cue's text, which has no blank lines and no spaces at their ends."""
        cursor, text = self.textCursor(), self.text
        start, end = (
            min(len(clean(text[: lettering.from_qt(text, position)] + "|")) - 1, len(clean(text)))
            for position in (cursor.selectionStart(), cursor.selectionEnd())
        )
        return start, end

    def show_text(self, text: str, exactly: bool = False) -> None:
        """A space or a line that the user has only begun is left alone."""
        if text != (self.text if exactly else clean(self.text)):
            self._text, position = text, self.textCursor().position()
            self.setPlainText(text)
            self.select(*[lettering.from_qt(text, position)] * 2)

    def select(self, start: int, end: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(lettering.to_qt(self.text, start))
        cursor.setPosition(lettering.to_qt(self.text, end), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def event(self, event: QEvent) -> bool:
        asks = event.type() == QEvent.Type.ShortcutOverride
        if asks and isinstance(event, QKeyEvent) and QKeySequence(event.keyCombination()) in self.page_keys:
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.clicked.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def word_at_cursor(self) -> int:
        """The word that the cursor is in or, between words, the one after it."""
        at = self.selection[0]
        return sum(end <= at for _, end in places(clean(self.text)))

    def _fit(self) -> None:
        self.setFixedHeight(2 * self.fontMetrics().height() + 32)

    def _on_change(self) -> None:
        if (text := self.text) != self._text:
            self._text = text
            self.typed.emit(text)


class CueForm(QWidget):
    def __init__(self, space: Workspace) -> None:
        super().__init__()
        self._space, self._row = space, -1
        self.text, self.translation = TextBox("Text"), TextBox("Translation")
        self.start = self._time_box("Start", lambda time: space.retime(space.row, start_ms=time))
        self.end = self._time_box("End", lambda time: space.retime(space.row, end_ms=time))
        self.speaker = kit.named(QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), "Speaker")
        self.length = kit.label(role="muted")
        kit.style_combo(self.speaker)
        self.speaker.setCompleter(None)  # type: ignore[arg-type]
        self.speaker.setFixedWidth(self.fontMetrics().averageCharWidth() * 22)
        self._name = self.speaker.lineEdit() or QLineEdit()
        self._name.setPlaceholderText("Speaker")
        self._name.editingFinished.connect(lambda: self._set_speaker() if self._name.isModified() else None)
        self.speaker.activated.connect(self._set_speaker)
        self._translated = kit.boxed(kit.column(self.translation, self.translation.measure, spacing=2))
        texts = kit.row(kit.boxed(kit.column(self.text, self.text.measure, spacing=2)), self._translated)
        times = kit.row(self.start, kit.label("to", "muted"), self.end, self.length, None, self.speaker)
        self.setLayout(kit.column(times, texts, spacing=6))
        self.text.typed.connect(lambda text: space.attempt(lambda: space.editor.set_text(space.row, text, True)))
        self.translation.typed.connect(
            lambda text: space.attempt(lambda: space.editor.set_translation(space.row, text, True))
        )
        self.text.clicked.connect(self.play_word)
        for box in (self.text, self.translation):
            box.left.connect(lambda: space.editor.end_run())
        space.form = self
        space.selected.connect(self._show)
        space.edited.connect(self._show)
        space.text_wanted.connect(self._select)

    def play_word(self) -> None:
        at, cue = self.text.selection[0], self._space.cue
        if cue and (before := [span for span in spans(cue) if span.start <= at]):
            self._space.play_word(before[-1].word)

    def commit(self) -> None:
        """Apply a time or a name that was typed without pressing Enter."""
        for box in (self.start, self.end, self._name):
            if box.isModified():
                box.editingFinished.emit()

    def _time_box(self, name: str, apply: Callable[[int], object]) -> QLineEdit:
        def finish() -> None:
            if box.isModified():
                box.setModified(False)
                self._space.attempt(lambda: apply(parse_time(box.text())))
                self._show()

        box = kit.named(QLineEdit(alignment=Qt.AlignmentFlag.AlignCenter), name, f"{name} of the cue")
        box.setFixedWidth(box.fontMetrics().horizontalAdvance("00:00:00.000") + 30)
        box.editingFinished.connect(finish)
        return box

    def _set_speaker(self) -> None:
        self._name.setModified(False)
        self._space.editor.set_speaker(self._space.rows, self.speaker.currentText())

    def _select(self, in_translation: bool, start: int, end: int, focus: bool) -> None:
        box, cue = self.translation if in_translation else self.text, self._space.current()
        box.show_text(cue.translation or "" if in_translation else cue.text, exactly=True)
        box.select(start, end)
        if focus:
            box.setFocus()

    def _show(self) -> None:
        display, cue = self._space.editor.display, self._space.cue or Cue(0, 0, "")
        moved, self._row = self._row != self._space.row, self._space.row
        self.setEnabled(bool(self._space.cues))
        self._translated.setVisible(display.translated or self.translation.hasFocus())
        for box, text, limits in (
            (self.text, cue.text, display.rules.of(cue.language)),
            (self.translation, cue.translation or "", display.rules.translated),
        ):
            box.show_text(text, exactly=moved)
            box.measure.setText(_measure(text, cue.duration_ms, limits))
            if moved:
                box.select(0, 0)
        self.text.marker.cue = cue
        self.text.marker.rehighlight()
        self.start.setText(short_clock(cue.start_ms))
        self.end.setText(short_clock(cue.end_ms))
        self.length.setText(f"{cue.duration_ms / 1000:.2f} s")
        if [self.speaker.itemText(at) for at in range(self.speaker.count())] != display.speakers:
            self.speaker.clear()
            self.speaker.addItems(display.speakers)
        self.speaker.setCurrentIndex(display.speakers.index(cue.speaker) if cue.speaker else -1)
        self.speaker.setEditText(cue.speaker or "")


def _measure(text: str, duration_ms: int, limits: Limits) -> str:
    lengths = ", ".join(f"{limits.length(line):g}" for line in text.split("\n"))
    if limits.words_per_minute and not limits.characters_per_second:
        speed, limit, unit = limits.word_count(text) * 60, limits.words_per_minute, "wpm"
    else:
        speed, limit, unit = limits.length(text), limits.characters_per_second, "cps"
    most = f" (max {limit:g})" if limit else ""
    return f"Length {lengths} (max {limits.line_length}) · {speed * 1000 / max(duration_ms, 1):.1f} {unit}{most}"
