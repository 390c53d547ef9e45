"""Gathers sources, and turns them into clips with drafts."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QSizePolicy, QStackedWidget, QWidget

from captioner.gui import kit

_INVITATION = "Drop recordings, corrected documents, subtitles or a manifest here."


class Building(QWidget):
    built = Signal(object)  # the manifest's path

    def __init__(self, page: kit.Page) -> None:
        super().__init__()
        self._page = page
        self.runner = page.job_runner()
        self.sources = kit.named(QListWidget(), "Sources")
        self.sources.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.folder = kit.PathPicker("Corpus folder", mode="folder")
        self.speaker = QLineEdit(placeholderText="Told apart by voice")
        self.dialect = QLineEdit(placeholderText="Optional")
        self.scheduler = QLineEdit(placeholderText="This computer")
        self.verified = QCheckBox("I have checked the text of these documents and subtitles")
        self.choices = kit.ChoicesForm(("model", "language", "translate_to", "translator", "vocabulary"), "corpus")
        self._start = kit.button("Build", self.start, primary=True, name="Build the corpus")
        self._remove = kit.button("Remove", self._remove_chosen, icon="minus")
        invitation = kit.label(_INVITATION, "muted", wrap=True)
        invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        invitation.setObjectName("empty")
        self._listing = QStackedWidget()
        self._listing.addWidget(invitation)
        self._listing.addWidget(self.sources)
        self._listing.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._listing.setMinimumHeight(70)
        details = kit.row(spacing=10)
        for name, control, share in (
            ("Speaker", self.speaker, 2),
            ("Dialect", self.dialect, 2),
            ("Corpus folder", self.folder, 5),
        ):
            details.addWidget(kit.field(name, control), share)
        self.setLayout(
            layout := kit.column(
                kit.row(
                    kit.button("Add files…", lambda: self.add(kit.choose_files(self, "Sources")), icon="plus"),
                    kit.button("Add a folder…", self._add_folder, icon="folder"),
                    None,
                    self._remove,
                ),
                self._listing,
                self.choices,
                details,
                kit.Disclosure("Use several computers", kit.field("Dask scheduler's address", self.scheduler)),
                kit.row(self.verified, None, self._start),
                spacing=10,
            )
        )
        layout.setStretch(1, 1)
        self.runner.finished.connect(self._done)
        self.runner.busy_changed.connect(self._refresh)
        self.sources.itemSelectionChanged.connect(self._refresh)
        self._refresh()

    def add(self, paths: Sequence[Path]) -> None:
        listed = set(self._paths)
        self.sources.addItems([str(path) for path in dict.fromkeys(map(Path.absolute, paths)) if path not in listed])
        if paths and not self.folder.path:
            self.folder.set_path(paths[0].absolute().parent / "corpus")
        self._refresh()

    def start(self) -> None:
        if not self.folder.path:
            self._page.say("The corpus needs a folder. Choose a new one, or a corpus to add to.", "error")
            return
        self.runner.start(
            "captioner.jobs.corpus:build_corpus",
            self._paths,
            self.folder.path.absolute(),
            speaker=self.speaker.text(),
            dialect=self.dialect.text(),
            verified=self.verified.isChecked(),
            scheduler=self.scheduler.text().strip() or None,
            **self.choices.values(),
        )

    @property
    def _paths(self) -> list[Path]:
        return [Path(self.sources.item(row).text()) for row in range(self.sources.count())]

    def _add_folder(self) -> None:
        if folder := kit.choose_folder(self, "A folder of recordings"):
            self.add([folder])

    def _remove_chosen(self) -> None:
        for item in self.sources.selectedItems():
            self.sources.takeItem(self.sources.row(item))
        self._refresh()

    def _done(self, manifest: Path) -> None:
        self.sources.clear()
        self.speaker.clear()
        self.verified.setChecked(False)
        self._refresh()
        self.built.emit(manifest)

    def _refresh(self) -> None:
        self._listing.setCurrentIndex(min(self.sources.count(), 1))
        self._start.setEnabled(self.sources.count() > 0 and not self.runner.busy)
        self._remove.setEnabled(bool(self.sources.selectedItems()))
