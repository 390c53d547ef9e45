"""One segment: the reference, and each system's words marked against it."""

from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtWidgets import QWidget

from captioner.evaluation import wording
from captioner.evaluation.alignment import Step, align_words
from captioner.evaluation.report import Measure, Report
from captioner.gui import kit
from captioner.gui.compare.parts import reader

_PAGE_WORDS = 400
_LONG = 10_000  # characters; such a segment is aligned on another thread
_LEGEND = (Step("substitution", "said", "written"), Step("deletion", "missed", ""), Step("insertion", "", "added"))

Pages = list[list[Step]]


class AlignmentView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = reader("Word alignment")
        self.text.setMinimumHeight(70)
        self.player, self.title = kit.ClipPlayer(self), kit.ElidedLabel("", "strong")
        self.listen = kit.button("Play", self._toggle, icon="play")
        self.back = kit.icon_button("left", "Earlier words", lambda: self._turn(-1))
        self.forward = kit.icon_button("right", "Later words", lambda: self._turn(1))
        top = kit.row(self.title, self.back, self.forward, self.listen)
        top.setStretch(0, 1)
        self.setLayout(kit.column(top, self.text, spacing=4))
        self._shown: tuple[Report, Measure, int] | None = None
        self._pages: list[Pages] = []
        self._page = 0
        self.player.playing_changed.connect(self._on_playing)
        kit.theme().changed.connect(self._draw)

    def show_nothing(self) -> None:
        self._shown, self._pages = None, []
        self.player.stop()
        self.title.setText("")
        self.text.clear()
        for button in (self.listen, self.back, self.forward):
            button.hide()

    def show_segment(self, report: Report, measure: Measure, index: int) -> None:
        self.show_nothing()
        self._shown = shown = report, measure, index
        self.listen.setVisible(bool(report.items[index].audio))
        reference, outputs = report.items[index].references[0], [system.outputs[index] for system in report.systems]

        def align() -> list[Pages]:
            return [_paged(align_words(reference, output, report.normaliser)) for output in outputs]

        if max(map(len, (reference, *outputs))) < _LONG:
            self._take(shown, align())
        else:
            self.text.setPlainText("Aligning…")
            kit.in_background(self, align, partial(self._take, shown))

    def play(self) -> None:
        if self._shown and (item := self._shown[0].items[self._shown[2]]).audio:
            self.player.play(Path(item.audio), item.start_ms or 0, item.end_ms)

    def _toggle(self) -> None:
        (self.player.stop if self.player.playing else self.play)()

    def _on_playing(self, playing: bool) -> None:
        self.listen.setText("Stop" if playing else "Play")
        kit.set_icon(self.listen, "stop" if playing else "play")

    def _take(self, shown: tuple[Report, Measure, int], pages: list[Pages]) -> None:
        if shown is self._shown:
            self._pages, self._page = pages, 0
            self._draw()

    def _turn(self, by: int) -> None:
        self._page += by
        self._draw()

    def _draw(self) -> None:
        if not self._shown or not self._pages:
            return
        report, measure, index = self._shown
        item, count = report.items[index], max(map(len, self._pages))
        part = [f"part {self._page + 1} of {count}"] * (count > 1)
        self.title.setText(" · ".join((f"Segment {item.id}", *item.groups.values(), *part)))
        for button, possible in ((self.back, self._page > 0), (self.forward, self._page + 1 < count)):
            button.setVisible(count > 1)
            button.setEnabled(possible)
        rows = [("Reference", escape(text), "") for text in item.references if count == 1 and len(text) < _LONG]
        for system, pages in zip(report.systems, self._pages, strict=True):
            words = _marked(pages[self._page] if self._page < len(pages) else [])
            if index in system.failures:
                words = f"<b>No output.</b> {escape(system.failures[index])}"
            rows.append((system.name, words, wording.number(system.scores[measure.name].lines[index], 1)))
        rows.append(("Marks", _marked(_LEGEND), ""))
        muted = f'style="color:{kit.colour("muted").name()}"'
        row = '<tr><td width="16%" {}>{}</td><td>{}</td><td width="7%" align="right">{}</td></tr>'
        cells = "".join(row.format(muted, escape(name), words, score) for name, words, score in rows)
        self.text.setHtml(f'<table width="100%" cellspacing="0" cellpadding="3">{cells}</table>')


def _paged(steps: Sequence[Step]) -> Pages:
    """Cut at the same reference words for every system, unless insertions swell a page."""
    pages: Pages = [[]]
    words = 0
    for step in steps:
        if (step.reference and words == _PAGE_WORDS) or len(pages[-1]) == 4 * _PAGE_WORDS:
            pages.append([])
            words = 0
        pages[-1].append(step)
        words += bool(step.reference)
    return pages


def _marked(steps: Sequence[Step]) -> str:
    """Signs carry the meaning and colour only helps. A stroke through a word would hide its vowel signs."""
    forms = {
        "substitution": ("warning_soft", "[{0} → <b>{1}</b>]"),
        "deletion": ("error_soft", "[− {0}]"),
        "insertion": ("success_soft", "[+ <b>{1}</b>]"),
    }
    marks = {
        kind: f'<span style="background-color:{kit.colour(tint).name()}; white-space:pre">{form}</span>'
        for kind, (tint, form) in forms.items()
    }
    return " ".join(
        marks.get(kind, "{1}").format(escape(said[:200]), escape(wrote[:200])) for kind, said, wrote in steps
    )
