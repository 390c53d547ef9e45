"""All that has been said. It follows the newest words, but holds still while the reader is further up."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QTextEdit

from captioner.domain.events import Event
from captioner.domain.live import Final, Partial
from captioner.domain.live_log import Line, LiveLog
from captioner.domain.text import join_words
from captioner.gui import kit
from captioner.gui.live.band import direction_of

_TEXT_SCALE, _MARGIN_EMS = 1.35, 4.2
_NEW_LINE = "\u2028"

Run = tuple[str, str]  # text, and the kind of text


class Scrollback(QTextEdit):
    """Block n shows line n of the log. One more, the last, holds partial words that have no line yet."""

    following_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.setAccessibleName("Captions so far")
        self.document().setDocumentMargin(14)
        self.log = LiveLog()
        self.following = True
        self._timings = self._adjusting = False
        self._partials: dict[str | None, str] = {}
        self._numbers: dict[Line, int] = {}
        self._newest: dict[str | None, Line] = {}
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.verticalScrollBar().rangeChanged.connect(self._keep_up)
        self.selectionChanged.connect(self._selected)
        kit.theme().changed.connect(self._redraw)

    def begin(self, translated_to: str | None) -> None:
        self.log, self._partials, self._numbers, self._newest = LiveLog(translated_to), {}, {}, {}
        self.clear()
        self.follow()

    def hear(self, event: Event) -> None:
        line = self.log.add(event)
        if isinstance(event, Partial | Final):
            self._partials[event.source] = event.text if isinstance(event, Partial) else ""
            if line:
                self._newest[event.source] = line
            self._draw(self._newest.get(event.source))
        elif line:
            self._draw(line)

    def show_timings(self, on: bool) -> None:
        self._timings = on
        self._redraw()

    def follow(self) -> None:
        self._adjusting = True
        self.moveCursor(QTextCursor.MoveOperation.End)
        self._adjusting = False
        self._set_following(True)
        self._keep_up()

    def search(self, text: str, *, backwards: bool = False, again: bool = True) -> bool:
        """Select the next match, going round at the end. Unless `again`, the present one may stand."""
        start, document = self.textCursor(), self.document()
        if not again:
            start.setPosition(start.selectionStart())
        flags = QTextDocument.FindFlag.FindBackward if backwards else QTextDocument.FindFlag(0)
        found = document.find(text, start, flags)
        if found.isNull():
            found = document.find(text, document.characterCount() - 1 if backwards else 0, flags)
        if not found.isNull():
            self._set_following(False)
            self.setTextCursor(found)
        return not found.isNull()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._adjusting = True
        super().resizeEvent(event)
        self._adjusting = False
        self._keep_up()

    def _redraw(self) -> None:
        self._draw(*self._numbers)

    def _draw(self, *lines: Line | None) -> None:
        anchor = self.cursorForPosition(QPoint(0, 0)).block()
        number, layout = anchor.blockNumber(), self.document().documentLayout()
        top, bar = layout.blockBoundingRect(anchor).top(), self.verticalScrollBar()
        self._adjusting, position = True, bar.value()
        editor = QTextCursor(self.document())
        editor.beginEditBlock()
        for line in filter(None, lines):
            if line not in self._numbers:
                self._numbers[line] = len(self._numbers)
                editor.movePosition(QTextCursor.MoveOperation.End)
                editor.insertBlock()
            self._write(self._numbers[line], self._runs(line), line.segments[0].text)
        loose = {source: text for source, text in self._partials.items() if text and not self._is_open(source)}
        texts = [f"\t{source}: {text}" if source else f"\t{text}" for source, text in loose.items()]
        self._write(
            len(self._numbers),
            [(_NEW_LINE.join(texts).replace(_NEW_LINE + "\t", _NEW_LINE), "partial")],
            "".join(loose.values()),
        )
        editor.endEditBlock()
        if not self.following:
            moved = layout.blockBoundingRect(self.document().findBlockByNumber(number)).top() - top
            bar.setValue(position + round(moved))
        self._adjusting = False
        self._keep_up()

    def _is_open(self, source: str | None) -> bool:
        return source in self._newest and not self._newest[source].closed

    def _runs(self, line: Line) -> list[Run]:
        runs = [(f"{line.clock}\t", "aside"), (" ".join(line.text.split()), "gap" if line.gap else "final")]
        if not line.closed and (partial := self._partials.get(line.source)):
            runs.append((join_words([line.text, partial])[len(line.text) :], "partial"))
        if self._timings and line.timing:
            runs.append((f"  {line.timing}", "aside"))
        if line.translation:
            runs.append((" ".join([f"{_NEW_LINE}→", *line.translation.split()]), "translation"))
        return runs

    def _write(self, number: int, runs: list[Run], spoken: str) -> None:
        cursor = QTextCursor(self.document().findBlockByNumber(number))
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        margin, block = _MARGIN_EMS * self.fontInfo().pixelSize(), QTextBlockFormat()
        direction = direction_of(spoken)
        block.setLayoutDirection(direction)
        (block.setLeftMargin if direction == Qt.LayoutDirection.LeftToRight else block.setRightMargin)(margin)
        block.setTextIndent(-margin)
        block.setTabPositions([QTextOption.Tab(margin, QTextOption.TabType.LeftTab)])
        block.setBottomMargin(8)
        cursor.setBlockFormat(block)
        tab = "\t" if direction == Qt.LayoutDirection.LeftToRight else "\u2003\u2003"  # Qt's tabs go rightwards only
        for text, kind in runs:
            cursor.insertText(text.replace("\n", " ").replace("\t", tab), self._format(kind))

    def _format(self, kind: str) -> QTextCharFormat:
        style, font = QTextCharFormat(), QFont(self.font())
        font.setPixelSize(round(self.fontInfo().pixelSize() * (1 if kind in ("aside", "gap") else _TEXT_SCALE)))
        font.setItalic(kind == "partial")
        style.setFont(font)
        style.setForeground(kit.colour({"final": "text", "gap": "warning", "translation": "accent"}.get(kind, "muted")))
        return style

    def _scrolled(self, value: int) -> None:
        if not self._adjusting:
            self._set_following(value >= self.verticalScrollBar().maximum() and not self.textCursor().hasSelection())

    def _selected(self) -> None:
        self._scrolled(self.verticalScrollBar().value())

    def _set_following(self, following: bool) -> None:
        if following != self.following:
            self.following = following
            self.following_changed.emit(following)

    def _keep_up(self) -> None:
        if self.following:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
