"""How closely the metrics follow ratings: those of a table, or of the compared segments."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QWidget

from captioner.evaluation import grids
from captioner.evaluation.correlation import Correlations, segment_columns
from captioner.evaluation.report import Measure, Report
from captioner.evaluation.significance import Numbers
from captioner.gui import kit
from captioner.gui.compare.charts import Scatter
from captioner.gui.compare.grid_view import GridView
from captioner.gui.compare.parts import choice, refill
from captioner.gui.compare.sources import TABLE_FILTER

Source = Path | Mapping[str, Numbers]


class CorrelationView(QWidget):
    def __init__(self, runner: kit.JobRunner) -> None:
        super().__init__()
        self.result: Correlations | None = None
        self.runner = runner
        self._source: Source = {}
        self.against, self.table, self.scatter = choice("Correlate against"), GridView("Correlations"), Scatter()
        self._about = kit.ElidedLabel("", "muted")
        top = kit.row(kit.label("Against"), self.against, self._about, kit.button("Open a table…", self.browse))
        top.setStretch(2, 1)
        both = kit.row(self.table, self.scatter, spacing=16)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self._filled = kit.boxed(kit.column(top, both))
        hint = "Choose two metrics or more, give the outputs a rating column, or open a table of scores and ratings."
        self._empty = kit.EmptyState(
            "compare", "Do the metrics follow the ratings?", hint, [("Open a table…", self.browse)]
        )
        self._waiting = kit.label("Working out the correlations…", "muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(kit.column(self._filled, self._empty, self._waiting))
        self._show()
        runner.finished.connect(self._take)
        runner.busy_changed.connect(self._show)
        self.against.activated.connect(lambda: self._start(self._source, self.against.currentText()))
        self.table.selectionModel().currentRowChanged.connect(self._plot)

    def show_report(self, report: Report, measure: Measure) -> None:
        self.result = None
        if len(columns := segment_columns(report)) > 1:
            self._start(columns, None)
        else:
            self.runner.cancel()
        self._show()

    def browse(self) -> None:
        if path := kit.choose_file(self, "A table of scores and ratings", TABLE_FILTER):
            self.open_table(path)

    def open_table(self, path: Path) -> None:
        self._start(path, None)

    def _start(self, source: Source, against: str | None) -> None:
        self._asked = source
        self.runner.start("captioner.jobs.correlate:correlate", source, against)

    def _take(self, result: Correlations) -> None:
        self.result, self._source = result, self._asked
        refill(self.against, result.columns, result.against)
        self._about.setText(self._source.name if isinstance(self._source, Path) else "Every segment of every system")
        self._show()
        self.table.show_grid(grids.coefficients(result))
        self.table.setCurrentIndex(self.table.grid.index(0, 0))

    def _show(self) -> None:
        self._filled.setVisible(self.result is not None)
        self._waiting.setVisible(self.result is None and self.runner.busy)
        self._empty.setVisible(self.result is None and not self.runner.busy)

    def _plot(self, index: QModelIndex) -> None:
        if self.result and index.isValid():
            name = self.table.grid.rows[index.row()][0].text
            self.scatter.show_points(name, self.result.against, self.result.metrics[name])
