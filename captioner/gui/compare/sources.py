"""The three ways to say what is compared: files, pasted text, or models to run."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from captioner.domain.errors import UsageError
from captioner.evaluation.texts import Text
from captioner.gui import kit

TABLE_FILTER = "Tables (*.tsv *.csv *.jsonl);;All files (*)"
TEXT_FILTER = "Text, subtitles and tables (*.txt *.srt *.vtt *.ass *.ttml *.json *.tsv *.csv *.jsonl);;All files (*)"
_MOST_PASTED = 4


class Entries(QListWidget):
    """A list that says what belongs in it while it is empty."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self._hint = hint
        kit.named(self, name).setAccessibleDescription(hint)
        self.setMinimumHeight(84)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.remove = kit.icon_button("trash", f"Remove from {name}", self._remove)
        QShortcut(Qt.Key.Key_Delete, self, self._remove).setContext(Qt.ShortcutContext.WidgetShortcut)

    @property
    def values(self) -> list[str]:
        return [self.item(row).data(Qt.ItemDataRole.UserRole) for row in range(self.count())]

    def add(self, value: str, shown: str | None = None) -> None:
        if value not in self.values:
            item = QListWidgetItem(shown or value, self)
            item.setData(Qt.ItemDataRole.UserRole, value)
            item.setToolTip(kit.plain_tip(value))

    def _remove(self) -> None:
        self.takeItem(self.currentRow() if self.currentRow() >= 0 else self.count() - 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            with QPainter(self.viewport()) as painter:
                painter.setPen(kit.colour("muted"))
                area = self.viewport().rect().adjusted(12, 0, -12, 0)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._hint)


class Paths(Entries):
    def __init__(self, name: str, hint: str) -> None:
        super().__init__(name, hint)
        self.setAcceptDrops(True)
        files = kit.button("Add files…", self._add_files, icon="plus", name=f"Add files to {name}")
        folder = kit.button("Folder…", self._add_folder, name=f"Add a folder to {name}")
        self._columns = kit.named(QLineEdit(placeholderText="A table's columns: automatic"), f"Columns of the {name}")
        buttons = kit.row(files, folder, None, self.remove)
        self.panel = kit.column(kit.label(name, "strong"), self, self._columns, buttons, spacing=6)

    @property
    def columns(self) -> list[str]:
        return [name.strip() for name in self._columns.text().split(",") if name.strip()]

    @property
    def paths(self) -> list[Path]:
        return list(map(Path, self.values))

    def add_paths(self, paths: Iterable[Path]) -> None:
        for path in map(Path.absolute, paths):
            self.add(str(path), f"{path.parent.name}/{path.name}")

    def _add_files(self) -> None:
        self.add_paths(kit.choose_files(self, self.accessibleName(), TEXT_FILTER))

    def _add_folder(self) -> None:
        self.add_paths(filter(None, [kit.choose_folder(self, self.accessibleName())]))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if kit.dropped_paths(event.mimeData()):
            kit.accept_as_copy(event)
        else:
            event.ignore()

    def dropEvent(self, event: QDropEvent) -> None:
        kit.accept_as_copy(event)
        self.add_paths(kit.dropped_paths(event.mimeData()))


class FileSources(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.references = Paths(
            "References", "Drop the correct text here: a text or subtitle file, a table or a folder."
        )
        self.outputs = Paths("Outputs", "Drop one file or folder for each system here. The first is the baseline.")
        layout = kit.row(self.references.panel, self.outputs.panel, spacing=16)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def arguments(self) -> tuple[list[Path], list[Path]]:
        if not self.references.count() or not self.outputs.count():
            raise UsageError("A comparison needs a reference and an output. Add at least one of each.")
        return self.references.paths, self.outputs.paths


class PastedSources(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._boxes = kit.row(spacing=16)
        self.reference = self._box("Reference", "The correct text, one segment a line")
        self.outputs: list[QPlainTextEdit] = []
        self._more = kit.button("Add another output", self.add_output, icon="plus")
        self.setLayout(kit.column(self._boxes, kit.row(None, self._more), spacing=6))
        self.add_output()

    def add_output(self) -> None:
        self.outputs.append(self._box(f"Output {len(self.outputs) + 1}", "What a system wrote"))
        self._more.setEnabled(len(self.outputs) < _MOST_PASTED)

    def arguments(self) -> tuple[list[Text], list[Text]]:
        outputs = [
            Text.of(box.toPlainText(), box.accessibleName()) for box in self.outputs if box.toPlainText().strip()
        ]
        if not self.reference.toPlainText().strip() or not outputs:
            raise UsageError("A comparison needs a reference and an output. Paste some text into both.")
        return [Text.of(self.reference.toPlainText(), "Reference")], outputs

    def _box(self, name: str, hint: str) -> QPlainTextEdit:
        box = kit.named(QPlainTextEdit(placeholderText=hint, tabChangesFocus=True), name)
        self._boxes.addLayout(kit.column(kit.label(name, "strong"), box, spacing=6), 1)
        return box


class ModelSources(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.manifest = kit.PathPicker("Manifest", TABLE_FILTER)
        self.language, self.translate_to = kit.LanguageBox("As in the manifest"), kit.LanguageBox("No translation")
        self.split = QLineEdit(placeholderText="Test, if there is one")
        self.scheduler, self.fresh = QLineEdit(placeholderText="This computer"), QCheckBox("Run every clip again")
        self.systems = Entries("Systems", "Add the models to compare. The first is the baseline.")
        self.model, self.translator = kit.ModelBox(blank=None), kit.ModelBox("translator", "Automatic")
        self._translator_field = kit.field("Translator", self.translator)
        self.translate_to.changed.connect(lambda: self._translator_field.setVisible(bool(self.translate_to.value)))
        self.add = kit.button("Add", self._add_system, icon="plus", name="Add this system")

        clips = kit.column(
            kit.label("Clips", "strong"),
            kit.field("Manifest of audio files and their texts", self.manifest),
            kit.row(kit.field("Language", self.language), kit.field("Translate to", self.translate_to)),
            kit.row(kit.field("Split, or 'all'", self.split), kit.field("Dask scheduler", self.scheduler)),
            self.fresh,
            None,
            spacing=6,
        )
        adding = kit.row(kit.field("Model", self.model), self._translator_field)
        adding.setStretch(0, 1)
        adding.setStretch(1, 1)
        for button in (self.add, self.systems.remove):
            adding.addWidget(button, 0, Qt.AlignmentFlag.AlignBottom)
        layout = kit.row(clips, kit.column(kit.label("Systems", "strong"), adding, self.systems, spacing=6), spacing=16)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._translator_field.hide()

    def arguments(self) -> tuple[Path, list[str]]:
        if self.manifest.path is None or not self.systems.count():
            raise UsageError("Running models needs a manifest and a system. Choose the manifest, and add each model.")
        return self.manifest.path, self.systems.values

    def choices(self) -> dict[str, object]:
        return {
            "language": self.language.value,
            "translate_to": self.translate_to.value,
            "split": self.split.text().strip() or None,
            "scheduler": self.scheduler.text().strip() or None,
            "fresh": self.fresh.isChecked(),
        }

    def _add_system(self) -> None:
        if self.model.value:
            translator = self.translator.value if self.translate_to.value else None
            self.systems.add("+".join(filter(None, (self.model.value, translator))))
