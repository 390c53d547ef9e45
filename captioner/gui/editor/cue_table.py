"""The table of cues. A click on a word plays it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTextLayout,
    QTextLine,
)
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from captioner.domain.cues import Cue
from captioner.editing.retiming import short_clock
from captioner.editing.undo import Step
from captioner.editing.words import Span, spans
from captioner.gui import kit
from captioner.gui.editor import lettering
from captioner.gui.editor.cue_model import Column, CueModel, Index
from captioner.gui.editor.tally import Tally
from captioner.gui.editor.workspace import Workspace

_PADDING, _ICON = 9, 15
_FULL_LINE, _SMALLEST = "Forty-two letters and spaces fill one line.", 0.82
_Flag = QItemSelectionModel.SelectionFlag


class CueTable(QTableView):
    def __init__(self, space: Workspace, tally: Tally) -> None:
        super().__init__()
        self.space, self.tally = space, tally
        self.rows = CueModel(space, tally)
        self.chosen: set[int] = set()
        self._following = False
        self.setModel(self.rows)
        kit.style_table(self, "Cues")
        self.setItemDelegate(_Painter(self))
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(110)
        header = self.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionsClickable(False)
        for column in (Column.TEXT, Column.TRANSLATION):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(self._on_user_selection)
        self.doubleClicked.connect(self._on_double_click)
        space.opened.connect(self._on_open)
        space.edited.connect(self._on_step)
        space.selected.connect(self._show_selection)
        kit.theme().changed.connect(self._fit)

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height() + 1

    def text_layout(self, cue: Cue, column: int, rect: QRect) -> tuple[QTextLayout, QPointF]:
        """A cell has room for two lines. Further ones join the second."""
        first, _, rest = (cue.text if column == Column.TEXT else cue.translation or "").partition("\n")
        text = f"{first}\n{rest.replace(chr(10), '↵')}" if rest else first
        markings = [*lettering.styling(cue), *lettering.doubts(cue)] if column == Column.TEXT else []
        layout = lettering.laid_out(
            text, markings, self._font_for(rect), rect.width() - _PADDING, line_height=self.line_height
        )
        top = rect.top() + (rect.height() - self.line_height * layout.lineCount()) / 2
        return layout, QPointF(rect.left() + _PADDING, top)

    def _font_for(self, rect: QRect) -> QFont:
        """A little smaller where two texts share a narrow table, so that full lines can be read."""
        font, share = self.font(), (rect.width() - _PADDING) / self.fontMetrics().horizontalAdvance(_FULL_LINE)
        font.setPointSizeF(font.pointSizeF() * min(max(share, _SMALLEST), 1))
        return font

    def word_at(self, point: QPoint) -> Span | None:
        index = self.indexAt(point)
        if index.column() != Column.TEXT or (cue := self.rows.cue(index)) is None:
            return None
        layout, origin = self.text_layout(cue, Column.TEXT, self.visualRect(index))
        number = int((point.y() - origin.y()) // self.line_height)
        line, x = layout.lineAt(min(max(number, 0), layout.lineCount() - 1)), point.x() - origin.x()
        if not line.naturalTextRect().left() <= x <= line.naturalTextRect().right():
            return None
        at = lettering.from_qt(cue.text, line.xToCursor(x, QTextLine.CursorPosition.CursorOnCharacter))
        return next((span for span in spans(cue) if span.start <= at < span.end), None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers() and len(self.chosen) == 1
        if plain and (span := self.word_at(event.position().toPoint())):
            self.space.text_wanted.emit(False, *span.bare, False)
            self.space.play_word(span.word)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._edit(
                self.currentIndex().column() == Column.TRANSLATION or self.space.editor.display.show == "translation"
            )
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End) and not event.modifiers():
            self.space.select(0 if key == Qt.Key.Key_Home else len(self.space.cues))
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Delete):
            event.ignore()  # the page's
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().height() < event.oldSize().height():
            self.scrollTo(self.rows.index(self.space.row, Column.NUMBER))

    def keyboardSearch(self, search: str) -> None:
        """Stray letters must not move the selection."""

    def _on_double_click(self, index: Index) -> None:
        if span := self.word_at(self.viewport().mapFromGlobal(self.cursor().pos())):
            self.space.text_wanted.emit(False, *span.bare, True)
        else:
            self._edit(index.column() == Column.TRANSLATION)

    def _edit(self, translation: bool) -> None:
        if cue := self.space.cue:
            end = len(cue.translation or "" if translation else cue.text)
            self.space.text_wanted.emit(translation, end, end, True)

    @contextmanager
    def _not_the_users(self) -> Iterator[None]:
        self._following = True
        try:
            yield
        finally:
            self._following = False

    def _on_open(self) -> None:
        with self._not_the_users():
            self.rows.reset()
        self._fit()

    def _on_step(self, step: Step) -> None:
        with self._not_the_users():
            self.rows.follow(step)
        self._fit()
        self.viewport().update()

    def _fit(self) -> None:
        display, width = self.space.editor.display, QFontMetrics(self.font()).horizontalAdvance
        latest = short_clock(display.cues[-1].start_ms if display.cues else 0)
        self.verticalHeader().setDefaultSectionSize(2 * self.line_height + 6)
        self.setColumnWidth(Column.NUMBER, width("0" * len(str(len(display.cues))) + "0") + _ICON + 2 * _PADDING)
        self.setColumnWidth(Column.START, width("0" * len(latest)) + _PADDING + 2)
        self.setColumnWidth(Column.LENGTH, width("Length") + 3 * _PADDING)
        self.setColumnWidth(Column.SPEAKER, width("Speaker 10") + _PADDING + 2)
        self.setColumnWidth(Column.SPEED, width("00.0") + 3 * _PADDING)
        # Two texts need the room, so the speaker then goes under the start.
        self.setColumnHidden(Column.LENGTH, display.translated)
        self.setColumnHidden(Column.SPEED, display.translated)
        self.setColumnHidden(Column.SPEAKER, display.translated or not display.speakers)
        self.setColumnHidden(Column.TRANSLATION, not display.translated)

    def _on_user_selection(self) -> None:
        if not self._following:
            parts = self.selectionModel().selection().toList()
            rows = sorted({row for part in parts for row in range(part.top(), part.bottom() + 1)})
            current = self.currentIndex().row()
            with self._not_the_users():
                self.space.select(current if current in rows or not rows else rows[0], rows, seek=len(rows) == 1)

    def _show_selection(self) -> None:
        self.chosen = set(self.space.rows)
        self.viewport().update()
        if self._following or self.space.row < 0:
            return
        selection = QItemSelection()
        for _, run in groupby(enumerate(self.space.rows), key=lambda pair: pair[1] - pair[0]):
            rows = [row for _, row in run]
            selection.select(self.rows.index(rows[0], 0), self.rows.index(rows[-1], len(Column) - 1))
        with self._not_the_users():
            self.selectionModel().setCurrentIndex(self.rows.index(self.space.row, Column.TEXT), _Flag.NoUpdate)
            self.selectionModel().select(selection, _Flag.ClearAndSelect)
        # The next cue stays in view too.
        for row in (min(self.space.row + 1, len(self.space.cues) - 1), self.space.row):
            self.scrollTo(self.rows.index(row, Column.NUMBER))


class _Painter(QStyledItemDelegate):
    def __init__(self, table: CueTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, rect, row, column = self._table, option.rect, index.row(), index.column()
        if (cue := table.rows.cue(index)) is None:
            return
        painter.save()
        painter.setClipRect(rect)
        behind = kit.colour("accent_soft" if row in table.chosen else "surface")
        painter.fillRect(rect, behind)
        painter.setPen(kit.colour("text" if column >= Column.TEXT else "muted"))
        if column >= Column.TEXT:
            layout, origin = table.text_layout(cue, column, rect)
            layout.draw(painter, origin)
            if any(layout.lineAt(n).naturalTextWidth() > rect.width() - _PADDING for n in range(layout.lineCount())):
                _fade(painter, rect, behind)
        elif column == Column.SPEAKER:
            self._speaker(painter, rect, cue)
        elif column == Column.START and cue.speaker and table.isColumnHidden(Column.SPEAKER):
            self._plain(painter, rect.adjusted(0, 0, 0, -table.line_height), table.rows.data(index))
            self._speaker(painter, rect.adjusted(0, table.line_height, 0, 0), cue)
        else:
            self._plain(painter, rect, table.rows.data(index))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, kit.colour("raised"))
        if column == Column.NUMBER:
            self._marks(painter, rect, row)
        painter.restore()

    def _plain(self, painter: QPainter, rect: QRect, text: str) -> None:
        inner = rect.adjusted(_PADDING, 0, 0, 0)
        text = self._table.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inner.width())
        painter.drawText(inner, Qt.AlignmentFlag.AlignVCenter, text)

    def _speaker(self, painter: QPainter, rect: QRect, cue: Cue) -> None:
        if cue.speaker:
            painter.setPen(kit.series_colour(self._table.space.editor.display.speakers.index(cue.speaker)))
            self._plain(painter, rect, cue.speaker)

    def _marks(self, painter: QPainter, rect: QRect, row: int) -> None:
        if row == self._table.space.row:
            painter.fillRect(rect.left(), rect.top(), 3, rect.height(), kit.colour("accent"))
        if self._table.tally.of(row).broken:
            place = QRect(rect.right() - _ICON, rect.center().y() - _ICON // 2, _ICON, _ICON)
            kit.icon("warning", "error").paint(painter, place)


def _fade(painter: QPainter, rect: QRect, behind: QColor) -> None:
    """Shows that a line goes on beyond the cell."""
    fade = QLinearGradient(rect.right() - 26, 0, rect.right() - 2, 0)
    fade.setColorAt(0, QColor(behind.red(), behind.green(), behind.blue(), 0))
    fade.setColorAt(1, behind)
    painter.fillRect(rect, fade)
