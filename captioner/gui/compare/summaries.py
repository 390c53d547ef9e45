"""The tabs that sum a report up: leaderboard, confusions, groups and method."""

from dataclasses import replace
from html import escape

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from captioner.evaluation import grids, wording
from captioner.evaluation.grids import Cell
from captioner.evaluation.report import Measure, Report
from captioner.gui import kit
from captioner.gui.compare.charts import Bars
from captioner.gui.compare.grid_view import GridView
from captioner.gui.compare.parts import choice, reader, refill

_KINDS = {"substitution": "Substituted", "deletion": "Missed", "insertion": "Added"}


class Leaderboard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.bars = GridView("Leaderboard"), Bars()
        self.method, self._chart_title = kit.ElidedLabel("", "muted"), kit.ElidedLabel("", "strong")
        self._findings_title = kit.label("", "strong")
        self.findings = reader("Findings")
        self.findings.setMinimumHeight(80)
        chart, words = kit.scrolled(self.bars), self.findings
        chart.setFrameShape(QFrame.Shape.NoFrame)
        below = kit.row(kit.column(self._chart_title, chart), kit.column(self._findings_title, words), spacing=16)
        below.setStretch(0, 1)
        below.setStretch(1, 1)
        self.setLayout(kit.column(self.table, self.method, below))

    def show_report(self, report: Report, measure: Measure) -> None:
        self.table.show_grid(grids.leaderboard(report, measure))
        self.table.fit_rows(4)
        self.method.setText(wording.method(report))
        self._chart_title.setText(f"{measure.title}: {'lower' if measure.lower_is_better else 'higher'} is better")
        self.bars.show_scores(report, measure)
        several = len(report.systems) > 1
        self._findings_title.setText("Is the difference real?" if several else "Counts")
        lines = [wording.finding(report, system, measure) for system in report.ranked(measure)]
        counts = wording.tallies(replace(report, measures=[measure]))
        asides = counts if several else ["Add a second output to test a difference."]
        self.findings.setHtml(
            "".join(f"<p>{escape(line)}</p>" for line in (lines if several else counts) if line)
            + f"<p><small>{'<br>'.join(map(escape, asides))}</small></p>"
        )


class Confusions(QWidget):
    sought = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.system, self.table = choice("System"), GridView("Confusions")
        self._hint = kit.ElidedLabel("", "muted")
        top = kit.row(kit.label("System"), self.system, self._hint, spacing=10)
        top.setStretch(2, 1)
        self.setLayout(kit.column(top, self.table))
        self.system.activated.connect(self._fill)
        self.table.activated.connect(self._seek)

    def show_report(self, report: Report, measure: Measure) -> None:
        self._report = report
        refill(self.system, [system.name for system in report.systems])
        self._fill()

    def _fill(self) -> None:
        found = self._report.systems[self.system.currentIndex()].confusions
        rows = [(f"{count:,}", _KINDS[step.kind], step.reference, step.output) for step, count in found]
        self.table.show_grid([list(map(Cell, row)) for row in (("Times", "Error", "Reference", "Output"), *rows)])
        self._hint.setText("Open a row to see the segments with that word." if rows else "This system made no errors.")

    def _seek(self, index: QModelIndex) -> None:
        *_, reference, output = self.table.grid.rows[index.row()]
        self.sought.emit(reference.text or output.text)


class Groups(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.kind, self.table = choice("Group by"), GridView("Scores by group")
        self._title = kit.label()
        self._filled = kit.boxed(kit.column(kit.row(self._title, self.kind, None, spacing=10), self.table))
        hint = "Give the references a speaker or dialect column, and each one's scores appear here."
        self._empty = kit.EmptyState("compare", "No speakers or dialects", hint)
        self.setLayout(kit.column(self._filled, self._empty))
        self.kind.activated.connect(self._fill)

    def show_report(self, report: Report, measure: Measure) -> None:
        self._report, self._measure = report, measure
        kinds = list(dict.fromkeys(group.kind for group in report.systems[0].groups))
        self._filled.setVisible(bool(kinds))
        self._empty.setVisible(not kinds)
        self._title.setText(f"{measure.title} by")
        refill(self.kind, kinds)
        self._fill()

    def _fill(self) -> None:
        self.table.show_grid(grids.by_group(self._report, self.kind.currentText(), self._measure))


class Method(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Notes, counts and signatures")

    def show_report(self, report: Report, measure: Measure) -> None:
        parts = {
            "Notes": wording.remarks(report, 200),
            "Method": [wording.method(report)],
            "Counts": wording.tallies(report),
            "Signatures": wording.signatures(report),
        }
        self.setPlainText("\n\n".join("\n".join((title.upper(), *lines)) for title, lines in parts.items() if lines))
