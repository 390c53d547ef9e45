"""A report in tabs. Each is filled when it is first looked at."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from captioner.evaluation.report import Report
from captioner.gui import kit
from captioner.gui.compare.correlations import CorrelationView
from captioner.gui.compare.parts import Tabs, choice, refill
from captioner.gui.compare.segments import Segments
from captioner.gui.compare.summaries import Confusions, Groups, Leaderboard, Method


class Results(QWidget):
    def __init__(self, runner: kit.JobRunner) -> None:
        super().__init__()
        self.report: Report | None = None
        self.leaderboard, self.segments, self.confusions = Leaderboard(), Segments(), Confusions()
        self.groups, self.correlations, self.method = Groups(), CorrelationView(runner), Method()
        self._views = (self.leaderboard, self.segments, self.confusions, self.groups, self.correlations, self.method)
        self._fresh: set[QWidget] = set()
        self.tabs = Tabs("Results")
        titles = ("Leaderboard", "Segments", "Confusions", "Groups", "Correlation", "Notes")
        for view, title in zip(self._views, titles, strict=True):
            self.tabs.addTab(view, title)
        self.measure, self.baseline = choice("Metric"), choice("Baseline")
        self._baseline = kit.boxed(kit.row(kit.label("Baseline"), self.baseline))
        self._choices = kit.boxed(kit.row(kit.label("Metric"), self.measure, self._baseline, None, spacing=10))
        layout = kit.column(self._choices, self.tabs, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.tabs.currentChanged.connect(self._fill)
        self.measure.activated.connect(self._refresh)
        self.baseline.activated.connect(self._change_baseline)
        self.confusions.sought.connect(self._seek)

    def show_report(self, report: Report) -> None:
        self.report = report
        refill(self.measure, [measure.title for measure in report.measures], report.measures[0].title)
        refill(self.baseline, [system.name for system in report.systems], report.systems[report.baseline].name)
        self._baseline.setVisible(len(report.systems) > 1)
        self.segments.search.blockSignals(True)
        self.segments.search.clear()
        self.segments.search.blockSignals(False)
        self._fresh.clear()
        self._open(self.leaderboard)

    def show_table(self, path: Path) -> None:
        """Correlations need no report."""
        self._fresh.add(self.correlations)
        self.correlations.open_table(path)
        self._open(self.correlations)

    def _open(self, view: QWidget) -> None:
        self._choices.setVisible(self.report is not None)
        self.tabs.setCurrentWidget(view)
        for index, each in enumerate(self._views):
            self.tabs.setTabEnabled(index, self.report is not None or each is self.correlations)
        self._fill()

    def _change_baseline(self, index: int) -> None:
        if self.report:
            self.report = replace(self.report, baseline=index)
            self._refresh()

    def _refresh(self) -> None:
        self._fresh &= {self.correlations}
        self._fill()

    def _fill(self) -> None:
        view = self._views[self.tabs.currentIndex()]
        if self.report and view not in self._fresh:
            self._fresh.add(view)
            view.show_report(self.report, self.report.measures[self.measure.currentIndex()])

    def _seek(self, word: str) -> None:
        self.segments.search.setText(word)
        self._fresh.discard(self.segments)
        self._open(self.segments)
