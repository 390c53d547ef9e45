"""Choosing a file or folder by typing, browsing or dropping."""

import shutil
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from captioner.gui.kit import dialogs
from captioner.gui.kit.controls import button, named
from captioner.gui.kit.layouts import row
from captioner.storage.folders import data_folder
from captioner_resources import SAMPLE_CLIP, SAMPLE_TEXT


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def accept_as_copy(event: QDropEvent) -> None:
    """After a move, the file manager would delete the original."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def sample_copy() -> Path:
    """The sample clip, with its text beside it, in a folder where outputs may be written."""
    folder = data_folder("sample")
    for source in (SAMPLE_CLIP, SAMPLE_TEXT):
        if not (folder / source.name).exists():
            shutil.copyfile(source, folder / source.name)
    return folder / SAMPLE_CLIP.name


class PathPicker(QWidget):
    changed = Signal()

    def __init__(self, name: str, filter: str = "", mode: Literal["open", "save", "folder"] = "open") -> None:
        super().__init__()
        self._name, self._filter, self._mode = name, filter, mode
        self.edit = named(QLineEdit(), name)
        self.edit.setPlaceholderText(f"Choose or drop a {'folder' if mode == 'folder' else 'file'}")
        self.edit.setAcceptDrops(False)
        self.edit.textChanged.connect(self.changed)
        self.setLayout(row(self.edit, button("Browse…", self.browse, name=f"Browse for {name}"), spacing=6))
        self.setFocusProxy(self.edit)
        self.setAcceptDrops(True)

    @property
    def path(self) -> Path | None:
        text = self.edit.text().strip().strip('"')  # Windows copies a path with quotes
        return (Path(text).expanduser() if text.startswith("~/") else Path(text)) if text else None

    def set_path(self, path: Path | None) -> None:
        self.edit.setText(str(path or ""))

    def browse(self) -> None:
        if self._mode == "folder":
            path = dialogs.choose_folder(self, self._name)
        elif self._mode == "save":
            path = dialogs.choose_save(self, self._name, self.path, self._filter)
        else:
            path = dialogs.choose_file(self, self._name, self._filter)
        if path:
            self.set_path(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if len(dropped_paths(event.mimeData())) == 1:
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        self.set_path(dropped_paths(event.mimeData())[0])
