"""The corpus in figures, and its split into train, dev and test."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QHeaderView, QLineEdit, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from captioner.corpus.clips import RATINGS
from captioner.corpus.stats import Amount, format_hours, stats_of
from captioner.gui import kit
from captioner.gui.corpus.clip_list import ClipList

_MOST_ROWS = 500


class Overview(QWidget):
    was_split = Signal(object)  # the manifest's path

    def __init__(self, page: kit.Page, clips: ClipList) -> None:
        super().__init__()
        self._page, self._clips = page, clips
        self.runner = page.job_runner("quick")
        names = ("In all", "Verified", "Retained in review", "Mean rating", "Speakers")
        self.figures = {name: kit.label(role="figure") for name in names}
        tiles = kit.row(spacing=10)
        for name, figure in self.figures.items():
            (tile := kit.Card()).body.addLayout(kit.column(figure, kit.ElidedLabel(name, "muted"), spacing=0))
            tiles.addWidget(tile, 1)
        self.ratings = kit.table(("Rating", "Clips"), "Ratings")
        self.groups = kit.table(("Group", "Clips", "Audio", "Verified", "Speakers"), "Parts and dialects")
        for table in (self.ratings, self.groups):
            table.horizontalHeader().setStretchLastSection(False)
            table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tables = kit.row(self.ratings, self.groups, spacing=10)
        tables.setStretch(0, 2)
        tables.setStretch(1, 3)
        self.ratio, self.seed = QLineEdit("30:8:8"), QSpinBox(maximum=999_999)
        self.ratio.setMaximumWidth(110)
        self.force = QCheckBox("Replace changed parts")
        self._split = kit.button("Split", self.split, icon="split", primary=True)
        card = kit.Card()
        note = "No speaker is in two parts, dialects are balanced, and dev and test hold only verified clips."
        card.body.addLayout(top := kit.row(kit.label(note, "muted", wrap=True), self.force))
        top.setStretch(0, 1)
        card.body.addLayout(
            kit.row(
                *(kit.label("Train : dev : test"), kit.named(self.ratio, "Ratio of train, dev and test")),
                *(kit.label("Seed"), kit.named(self.seed, "Seed"), None, self._split),
                spacing=10,
            )
        )
        self.setLayout(layout := kit.column(tiles, tables, card, spacing=10))
        layout.setStretch(1, 1)
        clips.opened.connect(self._refresh)
        self.runner.busy_changed.connect(self._split.setDisabled)
        self.runner.finished.connect(self._done)

    def split(self) -> None:
        self._splitting = self._clips.path
        self.runner.start(
            "captioner.jobs.corpus:split_corpus",
            self._splitting,
            ratio=self.ratio.text(),
            seed=self.seed.value(),
            force=self.force.isChecked(),
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _done(self) -> None:
        self.force.setChecked(False)
        if (path := self._splitting) and path == self._clips.path:
            self.was_split.emit(path)
            shown = ("Show", partial(kit.reveal, path))
            self._page.say("The train, dev and test manifests are in the corpus's folder.", "success", shown)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        found = stats_of(self._clips.clips)
        texts = (
            format_hours(found.total.hours),
            format_hours(found.total.verified_hours),
            "–" if found.retained is None else f"{found.retained:.0%}",
            "–" if found.mean_rating is None else f"{found.mean_rating:.1f}",
            f"{found.total.speakers:,}",
        )
        for figure, text in zip(self.figures.values(), texts, strict=True):
            figure.setText(text)
        rated = [(f"{rating}  {RATINGS[rating]}", f"{count:,}") for rating, count in found.ratings.items()]
        _fill(
            self.ratings,
            [*rated, *((state.capitalize(), f"{found.states[state].clips:,}") for state in ("draft", "rejected"))],
        )
        _fill(self.groups, [*_rows("Part", found.parts), *_rows("Dialect", found.dialects)][:_MOST_ROWS])


def _rows(kind: str, amounts: Mapping[str, Amount]) -> list[Sequence[str]]:
    return [
        (
            f"{kind}: {name}",
            f"{each.clips:,}",
            *map(format_hours, (each.hours, each.verified_hours)),
            f"{each.speakers:,}",
        )
        for name, each in amounts.items()
    ]


def _fill(table: QTableWidget, rows: Sequence[Sequence[str]]) -> None:
    table.setRowCount(len(rows))
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            table.setItem(row, column, QTableWidgetItem(cell))
