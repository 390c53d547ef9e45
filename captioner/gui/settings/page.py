"""Preferences. Each change is saved and takes effect at once."""

import os
import sys
from collections.abc import Mapping
from typing import Any, cast

from PySide6.QtWidgets import QComboBox

from captioner import __version__
from captioner.gui import kit
from captioner.gui.live.settings import settings_card as live_card
from captioner.gui.settings.doctor import DoctorCard
from captioner.gui.settings.service import ServiceCard
from captioner.storage.folders import data_folder

_THEMES = {"Follow the system": "system", "Light": "light", "Dark": "dark"}
_TEXT_SIZES = {"Normal": 100, "Large": 115, "Larger": 130, "Largest": 150}
_GRAPHICS = {"Apple graphics": "mps"} if sys.platform == "darwin" else {"NVIDIA graphics card": "cuda"}
_DEVICES = {"Automatic": "auto", "Processor": "cpu", **_GRAPHICS}


class SettingsPage(kit.Page):
    def __init__(self) -> None:
        super().__init__("Settings", "Changes are saved as you make them.")
        threads = {str(count): count for count in range(1, (os.cpu_count() or 1) + 1)}
        self.theme = self._choice("theme", _THEMES)
        self.text_size = self._choice("text_percent", _TEXT_SIZES)
        self.device = self._choice("device", _DEVICES)
        self.threads = self._choice("threads", {"All cores": None, **threads})

        look = kit.Card("Appearance")
        look.body.addLayout(kit.row(kit.field("Theme", self.theme), kit.field("Text size", self.text_size)))
        speed = kit.Card("Speed", "For the next job. Fewer threads leave more of the processor to other programs.")
        speed.body.addLayout(kit.row(kit.field("Device", self.device), kit.field("Threads", self.threads)))
        about = kit.Card(
            f"Captioner {__version__}",
            "Nothing leaves this computer except model downloads and requests to a service that you choose.",
        )
        about.body.addLayout(
            kit.row(
                kit.button("Keyboard shortcuts", lambda: cast(Any, self.window()).show_shortcuts(), icon="keyboard"),
                kit.button("Open the data folder", lambda: kit.reveal(data_folder()), icon="folder"),
                None,
            )
        )
        with self.reporting():
            cards = kit.column(look, speed, live_card(), ServiceCard(), DoctorCard(), about, None, spacing=12)
            self.body.addWidget(kit.scrolled(kit.boxed(cards)), 1)

    def _choice(self, name: str, items: Mapping[str, object]) -> QComboBox:
        def store() -> None:
            with self.reporting():
                preferences = kit.Preferences.change(**{name: box.currentData()})
                kit.theme().apply(preferences.theme, preferences.text_percent)

        box = kit.combo(items, getattr(kit.Preferences.load(), name))
        box.currentIndexChanged.connect(store)
        return box
