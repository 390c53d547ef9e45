"""The form that asks for a comparison."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from captioner.domain.errors import UsageError
from captioner.evaluation.normalisers import NORMALISERS
from captioner.evaluation.report import usual_metrics
from captioner.gui import kit
from captioner.gui.compare.parts import Tabs
from captioner.gui.compare.sources import FileSources, ModelSources, PastedSources

_COLUMNS = 5
_PAIRINGS = {"Automatically": "auto", "By id": "id", "By line": "line", "By time": "time", "By matching words": "words"}


class Request(NamedTuple):
    job: str
    arguments: tuple[object, ...]
    keywords: dict[str, Any]


class MetricBoxes(QWidget):
    """One for each installed metric."""

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self._touched = False
        self._usual: Sequence[str] = ()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._fill()
        kit.catalogue().changed.connect(self._fill)

    def suggest(self, usual: Sequence[str]) -> None:
        """Tick these, or else the default ones, unless the user has made a choice."""
        self._usual = usual
        for offer in () if self._touched else kit.catalogue().offers("metric"):
            self.boxes[offer.name].setChecked(offer.name in usual if usual else offer.default)

    def chosen(self) -> list[str] | None:
        """None, until the metrics are listed, leaves the choice to the job."""
        if not self.boxes:
            return None
        if names := [name for name, box in self.boxes.items() if box.isChecked()]:
            return names
        raise UsageError("No metric is chosen. Tick at least one.")

    def _fill(self) -> None:
        for offer in kit.catalogue().offers("metric"):
            if offer.name not in self.boxes:
                box = kit.named(QCheckBox(offer.title.replace("&", "&&")), offer.title, offer.summary)
                box.clicked.connect(self._touch)
                self._grid.addWidget(box, *divmod(len(self.boxes), _COLUMNS))
                self.boxes[offer.name] = box
        self.suggest(self._usual)

    def _touch(self) -> None:
        self._touched = True


class Setup(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.files, self.pasted, self.models = FileSources(), PastedSources(), ModelSources()
        self.tabs = Tabs("What to compare")
        for widget, title in ((self.files, "Files"), (self.pasted, "Pasted text"), (self.models, "Run models")):
            self.tabs.addTab(widget, title)
        self.metrics = MetricBoxes()
        self.normaliser = kit.combo({"Each metric's usual": None} | {n.summary: n.name for n in NORMALISERS.values()})
        self.normaliser.setSizeAdjustPolicy(self.normaliser.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.normaliser.setMinimumContentsLength(16)
        self.pairing = kit.combo(_PAIRINGS)
        self.ref_columns, self.hyp_columns = (QLineEdit(placeholderText="Automatic") for _ in range(2))
        self.fresh = QCheckBox("Run every clip again")
        self.scheduler = QLineEdit(placeholderText="This computer")
        self.start = kit.button("Compare", icon="compare", primary=True)

        pairing = kit.field("Pair segments", self.pairing)
        columns = [kit.field("Reference columns", self.ref_columns), kit.field("Output columns", self.hyp_columns)]
        scheduler = kit.field("Dask scheduler", self.scheduler)
        self._only_for: dict[object, list[QWidget]] = {
            self.files: [pairing, *columns],
            self.pasted: [pairing],
            self.models: [scheduler, self.fresh],
        }
        options = kit.row(kit.field("Normalise", self.normaliser), pairing, *columns, scheduler, spacing=12)
        options.addWidget(self.fresh, 0, Qt.AlignmentFlag.AlignBottom)
        options.addStretch(1)
        options.addWidget(self.start, 0, Qt.AlignmentFlag.AlignBottom)
        card = kit.Card()
        card.body.addWidget(kit.label("Metrics", "strong"))
        card.body.addWidget(self.metrics)
        card.body.addLayout(options)
        layout = kit.column(self.tabs, card, spacing=12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.tabs.currentChanged.connect(self._show_options)
        self.models.translate_to.changed.connect(self._show_options)
        self._show_options()

    def request(self) -> Request:
        source = self.tabs.currentWidget()
        metrics = self.metrics.chosen()
        options = {key: value for key, value in kit.plugin_options("metric").items() if _owner(key) in (metrics or ())}
        keywords = {"metrics": metrics, "normalize": self.normaliser.currentData(), **kit.machine_choices()}
        if source is self.models:
            options |= kit.plugin_options("recogniser", "translator", "enricher")
            keywords |= {"options": options, "fresh": self.fresh.isChecked(), **self.models.choices()}
            keywords["scheduler"] = self.scheduler.text().strip() or None
            return Request("captioner.jobs.compare:compare", self.models.arguments(), keywords)
        keywords |= {"options": options, "pair": self.pairing.currentData()}
        if source is self.pasted:
            return Request("captioner.jobs.score:score", self.pasted.arguments(), keywords)
        keywords |= {"ref_columns": _names(self.ref_columns), "hyp_columns": _names(self.hyp_columns)}
        return Request("captioner.jobs.score:score", self.files.arguments(), keywords)

    def _show_options(self) -> None:
        running = self.tabs.currentWidget() is self.models
        self.metrics.suggest(usual_metrics(bool(self.models.translate_to.value)) if running else ())
        shown = self._only_for[self.tabs.currentWidget()]
        for widgets in self._only_for.values():
            for widget in widgets:
                widget.setVisible(widget in shown)


def _owner(option: str) -> str:
    return option.rpartition(".")[0]


def _names(edit: QLineEdit) -> list[str]:
    return [name.strip() for name in edit.text().split(",") if name.strip()]
