"""Laying out a cue's text with its styling, and with its doubtful words marked."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextLayout, QTextOption

from captioner.domain.cues import Cue, Style
from captioner.editing.words import is_doubtful, spans
from captioner.gui import kit

Marking = tuple[int, int, QTextCharFormat]


def to_qt(text: str, index: int) -> int:
    """Qt counts UTF-16 units where Python counts characters."""
    return len(text[:index].encode("utf-16-le", "surrogatepass")) // 2


def from_qt(text: str, position: int) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * position].decode("utf-16-le", "replace"))


def styling(cue: Cue, coloured: bool = False) -> list[Marking]:
    markings, at = [], 0
    for text, style in cue.styled():
        if style != Style():
            look = QTextCharFormat()
            look.setFontItalic(style.italic)
            look.setFontUnderline(style.underline)
            if style.bold:
                look.setFontWeight(QFont.Weight.Bold)
            if coloured and style.colour:
                look.setForeground(QColor(style.colour))
            markings.append((at, at + len(text), look))
        at += len(text)
    return markings


def doubts(cue: Cue) -> list[Marking]:
    if not any(map(is_doubtful, cue.words)):
        return []
    look = QTextCharFormat()
    look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
    look.setUnderlineColor(kit.colour("warning"))
    look.setBackground(kit.colour("warning_soft"))
    return [(start, end, look) for start, end, word in spans(cue) if is_doubtful(word)]


def format_ranges(text: str, markings: list[Marking]) -> list[QTextLayout.FormatRange]:
    ranges = []
    for start, end, look in markings:
        ranges.append(each := QTextLayout.FormatRange())
        each.start, each.length, each.format = to_qt(text, start), to_qt(text, end) - to_qt(text, start), look
    return ranges


def laid_out(
    text: str,
    markings: list[Marking],
    font: QFont,
    width: float,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    wrap: bool = False,
    line_height: float | None = None,
) -> QTextLayout:
    """With `line_height`, lines are evenly spaced whatever fonts their script falls back on."""
    layout, option = QTextLayout(text.replace("\n", "\u2028"), font), QTextOption(align)
    option.setWrapMode(QTextOption.WrapMode.WordWrap if wrap else QTextOption.WrapMode.ManualWrap)
    layout.setTextOption(option)
    layout.setFormats(format_ranges(text, markings))
    layout.beginLayout()
    top = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, top + (0.78 * line_height - line.ascent() if line_height else 0)))
        top += line_height or line.height()
    layout.endLayout()
    return layout
