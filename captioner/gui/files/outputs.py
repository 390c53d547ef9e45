"""What is written for each recording, and where."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from captioner.gui import kit
from captioner.storage.settings import Settings
from captioner.subtitles.profiles import DEFAULT_PROFILE, load_profile, profile_names
from captioner.subtitles.writing import FORMATS


class FilesSettings(Settings):
    section: ClassVar[str] = "files"
    formats: tuple[str, ...] = ("srt",)
    profile: str = DEFAULT_PROFILE
    show: str = "translation"
    folder: str | None = None
    watched: str | None = None


def remember(**changes: object) -> None:
    with suppress(OSError):  # a full disk must not stand in the way of the job
        FilesSettings.change(**changes)


class _TickMenu(QMenu):
    """Stays open while things are ticked with the mouse."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if action := self.actionAt(event.position().toPoint()):
            action.toggle()
        else:
            super().mouseReleaseEvent(event)


class _MenuBox(QComboBox):
    """Looks like its neighbours, but opens a menu in which several things can be ticked."""

    def __init__(self) -> None:
        super().__init__()
        self.menu = _TickMenu(self)
        self.addItem("")

    def showPopup(self) -> None:
        self.menu.setMinimumWidth(self.width())
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        self.hidePopup()


class OutputForm(QWidget):
    def __init__(self, saved: FilesSettings) -> None:
        super().__init__()
        self.formats_box = _MenuBox()
        self.formats = {name: self.formats_box.menu.addAction(title) for name, title in FORMATS.items()}
        for name, action in self.formats.items():
            action.setCheckable(True)
            action.setChecked(name in saved.formats)
            action.toggled.connect(self._changed)
        self.profile = kit.combo({_title(name): name for name in profile_names()}, saved.profile)
        self.shown = kit.combo({"The translation": "translation", "Both languages": "both"}, saved.show)
        self.place = kit.combo({"Beside each recording": None, "Choose a folder…": ""})
        self._folder: str | None = None
        self._set_folder(saved.folder)
        self._show_field = kit.field("Cues show", self.shown)
        fields = {"Formats": self.formats_box, "Subtitle rules": self.profile, "Save to": self.place}
        layout = kit.row(*(kit.field(*pair) for pair in fields.items()), self._show_field, spacing=10)
        for index in range(layout.count()):
            layout.setStretch(index, 1)
        self.setLayout(layout)
        self.profile.currentIndexChanged.connect(self._changed)
        self.shown.currentIndexChanged.connect(self._changed)
        self.place.activated.connect(self._choose_place)
        self._name_formats()

    def values(self) -> dict[str, Any]:
        """The keywords of a job."""
        return {
            "output": self._folder and f"{self._folder}{os.sep}",
            "formats": self._chosen_formats(),
            "profile": self.profile.currentData(),
            "show": None if self._show_field.isHidden() else self.shown.currentData(),
        }

    def set_translating(self, translating: bool) -> None:
        self._show_field.setVisible(translating)

    def _chosen_formats(self) -> list[str]:
        return [name for name, action in self.formats.items() if action.isChecked()]

    def _name_formats(self) -> None:
        if not self._chosen_formats():
            self.formats["srt"].setChecked(True)
        titles = [FORMATS[name] for name in self._chosen_formats()]
        self.formats_box.setItemText(0, ", ".join(titles) if len(titles) <= 3 else f"{len(titles)} formats")

    def _choose_place(self) -> None:
        chosen = self.place.currentData()
        if self.place.currentIndex() == self.place.count() - 1:
            chosen = kit.choose_folder(self, "Save subtitles to") or self._folder
        self._set_folder(chosen and str(chosen))
        self._changed()

    def _set_folder(self, folder: str | None) -> None:
        self._folder = folder
        if folder and not kit.select(self.place, folder):
            self.place.insertItem(1, Path(folder).name or folder, folder)
        kit.select(self.place, folder)
        self.place.setToolTip(kit.plain_tip(folder or ""))

    def _changed(self) -> None:
        self._name_formats()
        profile, show = self.profile.currentData(), self.shown.currentData()
        remember(formats=self._chosen_formats(), profile=profile, show=show, folder=self._folder)


def _title(name: str) -> str:
    try:
        return load_profile(name).title
    except Exception:  # the job says what is wrong with it
        return name
