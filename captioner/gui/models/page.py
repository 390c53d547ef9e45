"""Every model, with its size and licence, to download or remove."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSizePolicy

from captioner.domain.events import format_size
from captioner.domain.languages import NAMES, language_name
from captioner.gui import kit
from captioner.gui.kit import quick_start
from captioner.gui.models.row import ModelRow
from captioner.jobs.models import ModelEntry, default_model

_SETTLE_MS = 50
_GROUPS = {
    "recogniser": "Speech recognition",
    "translator": "Text translation",
    "enricher": "Speakers and punctuation",
    "metric": "Scoring",
}


class ModelsPage(kit.Page):
    def __init__(self) -> None:
        super().__init__("Models", "Each is downloaded once and then runs on this computer, with no network.")
        self.header.addWidget(kit.button("Add a folder…", self.browse, icon="folder"))
        self.rows: dict[tuple[str, str], ModelRow] = {}
        self._adder = self.job_runner("quick")
        self._adder.finished.connect(self._added)
        self.search = kit.named(QLineEdit(placeholderText="Search by name or language"), "Search the models")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._filter)
        self.only_here = QCheckBox("On this computer")
        self.only_here.toggled.connect(self._filter)
        self.quick_start = kit.Banner(closable=False)
        self._groups = {kind: kit.Card(title) for kind, title in _GROUPS.items()}
        self._nothing = kit.label("Looking for models…", "muted", wrap=True)
        self.body.addWidget(self.quick_start)
        self.body.addLayout(kit.row(self.search, self.only_here, spacing=14))
        groups = kit.column(self._nothing, *self._groups.values(), None, spacing=12)
        self._list = kit.scrolled(kit.boxed(groups))
        self._list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)  # the search stays in view
        self.body.addWidget(self._list, 1)
        self.shortcut("Ctrl+F", "Search", self.search.setFocus)
        kit.catalogue().changed.connect(self._show)
        self._show()

    def visited(self) -> None:
        kit.catalogue().refresh()

    def accepts(self, paths: Sequence[Path]) -> bool:
        return len(paths) == 1 and paths[0].is_dir()

    def open_files(self, paths: Sequence[Path]) -> None:
        self._adder.start("captioner.jobs.models:add_model", paths[0])

    def unfinished(self) -> str | None:
        return "A model is being downloaded. It can be resumed later." if self.working else None

    def browse(self) -> None:
        if folder := kit.choose_folder(self, "The model's folder"):
            self.open_files([folder])

    def row(self, name: str) -> ModelRow:
        return next(row for row in self.rows.values() if row.entry.name == name)

    def _added(self, entry: ModelEntry) -> None:
        self.say(f"{entry.name} can now be chosen as a model.", "success")
        kit.catalogue().refresh()

    def _try_again(self) -> None:
        self.banner.clear()
        kit.catalogue().refresh()

    def _show(self) -> None:
        catalogue = kit.catalogue()
        if catalogue.error:
            self.say(catalogue.error, "error", ("Try again", self._try_again))
        entries = {(entry.kind, str(entry.folder or entry.name)): entry for entry in catalogue.models}
        for key in self.rows.keys() - entries.keys():
            self.rows.pop(key).deleteLater()
        default = default_model(catalogue.models)
        for key, entry in entries.items():
            if key not in self.rows:
                self.rows[key] = ModelRow(self, entry, entry is default)
                group = self._groups[entry.kind].body
                group.insertWidget(1 if entry.folder or entry is default else -1, self.rows[key])
            self.rows[key].show_entry(entry)
        self._offer_quick_start()
        self._filter()

    def _offer_quick_start(self) -> None:
        if not (pair := quick_start.offer({})):
            self.quick_start.clear()
            return
        default, small = pair
        if quick_start.stand_in({}):
            text = f"{small.name} stands in until you download {default.name}, which is much more accurate."
            self.quick_start.say(text)
        else:
            text = (
                f"The default model, {default.name}, is a download of {format_size(default.size_bytes)}. "
                f"To try Captioner sooner, start with {small.name} ({format_size(small.size_bytes)})."
            )
            self.quick_start.say(text, action=("Quick start", lambda: self._start_small(small)))

    def _start_small(self, small: ModelEntry) -> None:
        quick_start.accept(small.name)
        if not small.ready:
            self._download(small)

    def _download(self, entry: ModelEntry) -> None:
        """Its progress shows in its row, so that is brought into view once the list has settled."""
        row = self.row(entry.name)
        row.download()
        self.search.clear()
        self._filter()
        QTimer.singleShot(_SETTLE_MS, row, lambda: self._list.ensureWidgetVisible(row, 0, row.height()))

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        shown = set()
        for group in self._groups.values():
            group.body.setEnabled(False)  # or each row that appears lays out all the others again
        for row in self.rows.values():
            entry = row.entry
            languages = map(
                language_name, (*(entry.languages or (NAMES if entry.language_summary else ())), *entry.translates_to)
            )
            about = " ".join((entry.name, entry.summary, entry.repo or "", entry.licence, *languages)).casefold()
            here = entry.ready or entry.partial_bytes or row.runner.busy or not self.only_here.isChecked()
            row.setVisible(visible := bool(here) and all(word in about for word in words))
            if visible:
                shown.add(entry.kind)
        for kind, group in self._groups.items():
            group.body.setEnabled(True)
            group.body.invalidate()
            group.setVisible(kind in shown)
        if kit.catalogue().loaded:
            self._nothing.setText("No model matches. Clear the search, or add a folder of your own.")
        self._nothing.setVisible(not shown)
