"""The form that asks for a comparison."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from captioner.domain.errors import UsageError
from captioner.evaluation.normalisers import NORMALISERS
from captioner.evaluation.report import usual_metrics
from captioner.gui import kit
from captioner.gui.compare.parts import Tabs
from captioner.gui.compare.sources import FileSources, ModelSources, PastedSources

_COLUMNS = 5
_SHORT_TITLE = 12  # a longer one takes two columns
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
        self._touched, self._cells = False, 0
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
                span = 1 + (len(offer.title) > _SHORT_TITLE)
                self._grid.addWidget(box, *divmod(self._cells, _COLUMNS), 1, span)
                self._cells += span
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
        self.start = kit.button("Compare", icon="compare", primary=True)

        self._pairing_field = kit.field("Pair segments", self.pairing)
        options = kit.row(kit.field("Normalise", self.normaliser), self._pairing_field, spacing=12)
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
            keywords |= {"options": options, **self.models.choices()}
            return Request("captioner.jobs.compare:compare", self.models.arguments(), keywords)
        keywords |= {"options": options, "pair": self.pairing.currentData()}
        if source is self.pasted:
            return Request("captioner.jobs.score:score", self.pasted.arguments(), keywords)
        keywords |= {"ref_columns": self.files.references.columns, "hyp_columns": self.files.outputs.columns}
        return Request("captioner.jobs.score:score", self.files.arguments(), keywords)

    def _show_options(self) -> None:
        running = self.tabs.currentWidget() is self.models
        self.metrics.suggest(usual_metrics(bool(self.models.translate_to.value)) if running else ())
        self._pairing_field.setVisible(not running)


def _owner(option: str) -> str:
    return option.rpartition(".")[0]
