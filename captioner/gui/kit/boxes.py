"""Drop-down lists of languages and models."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit

from captioner.domain.events import format_size
from captioner.domain.languages import NAMES
from captioner.gui.kit import dialogs
from captioner.gui.kit.controls import Combo, button, named, plain_tip, select
from captioner.gui.kit.inventory import catalogue
from captioner.gui.kit.layouts import row

if TYPE_CHECKING:
    from captioner.jobs.models import ModelEntry

_OTHER = 0  # no model's name is a number


class _Box(Combo):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 28, 560))
        super().showPopup()


class LanguageBox(_Box):
    """`blank` is what None is called; without it, a language must be chosen."""

    def __init__(self, blank: str | None = "Detect") -> None:
        super().__init__()
        if blank:
            self.addItem(blank, None)
        for code, name in sorted(NAMES.items(), key=lambda pair: pair[1]):
            self.addItem(name, code)
        self.currentIndexChanged.connect(self.changed)

    @property
    def value(self) -> str | None:
        return self.currentData() or None

    def set_value(self, code: str | None) -> None:
        select(self, code)


class ModelBox(_Box):
    """The catalogue's models of one kind, or any other by its Hugging Face id or folder."""

    def __init__(self, kind: str = "recogniser", blank: str | None = "Automatic") -> None:
        super().__init__()
        self._kind, self._blank = kind, blank
        self._value: str | None = None
        self._fill()
        self.currentIndexChanged.connect(self._chosen)
        self.activated.connect(self._activated)
        catalogue().changed.connect(self._fill)

    @property
    def value(self) -> str | None:
        return self._value

    def set_value(self, name: str | None) -> None:
        if name != self._value:
            self._value = name
            self._fill()
            self.changed.emit()

    def _fill(self) -> None:
        self.blockSignals(True)
        self.clear()
        if self._blank:
            self.addItem(self._blank, None)
        for entry in sorted(catalogue().models, key=lambda entry: not (entry.ready and entry.size_bytes)):
            if entry.kind == self._kind:
                self.addItem(_title(entry), str(entry.folder or entry.name))
                self.setItemData(self.count() - 1, plain_tip(entry.summary), Qt.ItemDataRole.ToolTipRole)
        if self._value and not select(self, self._value):
            self.addItem(self._value, self._value)
            self.setCurrentIndex(self.count() - 1)
        first = self.currentData() if self._value is None else None
        self.addItem("Another model…", _OTHER)
        if self._value is None and not self._blank and not first:
            self.setCurrentIndex(-1)
        self.blockSignals(False)
        if first:
            self.set_value(first)

    def _chosen(self) -> None:
        if self.currentData() != _OTHER:
            self._value = self.currentData()
            self.changed.emit()

    def _activated(self) -> None:
        if self.currentData() != _OTHER:
            return
        select(self, self._value)
        dialog = dialogs.Dialog(self, "Another model", "Give its Hugging Face id, or choose its folder.")
        edit = named(QLineEdit(placeholderText="owner/name"), "Hugging Face id or folder")

        def browse() -> None:
            if folder := dialogs.choose_folder(dialog, "The model's folder"):
                edit.setText(str(folder))

        dialog.body.addLayout(row(edit, button("Browse…", browse)))
        dialog.add_button("Cancel", dialog.reject)
        dialog.add_button("Use this model", dialog.accept, primary=True)
        dialog.accepted.connect(lambda: self.set_value(edit.text().strip() or self._value))
        dialog.present()


def _title(entry: "ModelEntry") -> str:
    """The name, and whatever choosing it would cost."""
    parts = [entry.name]
    if entry.downloadable and not entry.ready:
        parts.append(f"{format_size(entry.size_bytes)} download" if entry.size_bytes else "download")
    elif not entry.downloadable and not entry.folder and entry.summary:
        parts.append(entry.summary)
    if entry.non_commercial:
        parts.append("non-commercial")
    return " · ".join(parts)
