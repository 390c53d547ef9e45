"""What a session will listen to, and what becomes of it."""

from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtWidgets import QComboBox, QWidget

from captioner.audio.devices import Device
from captioner.domain.live import BOTH, MICROPHONE, SYSTEM
from captioner.gui import kit
from captioner.storage.sessions import SessionSettings
from captioner.storage.settings import Settings

_USUAL = {"Microphone": MICROPHONE, "System audio": SYSTEM, "Both, for a call": BOTH}
_NOTHING, _TEXT, _SOUND = "nothing", "text", "sound"


class LivePreferences(Settings):
    section: ClassVar[str] = "live"
    source: str = MICROPHONE
    obs_file: str = ""


class SourceBox(QComboBox):
    """The usual three, then each device by name."""

    def __init__(self, chosen: str) -> None:
        super().__init__()
        kit.style_combo(self)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._lister = kit.JobRunner(self, "quick")
        self._lister.finished.connect(lambda devices: self._fill(devices, self.currentData()))
        self._fill([], chosen)

    def refresh(self) -> None:
        if not self._lister.busy:
            self._lister.start("captioner.jobs.devices:devices")

    def showPopup(self) -> None:
        self.refresh()
        super().showPopup()

    def _fill(self, devices: list[Device], chosen: str) -> None:
        """A chosen device that is unplugged stays chosen: another must not be listened to unasked."""
        items = _USUAL | {device.name: device.name for device in devices}
        items |= {} if chosen in items.values() else {chosen: chosen}
        if list(items) != [self.itemText(at) for at in range(self.count())]:
            self.clear()
            for text, source in items.items():
                self.addItem(text, source)
            kit.select(self, chosen)
            if self.view().isVisible():
                super().showPopup()


class Setup(QWidget):
    def __init__(self) -> None:
        super().__init__()
        preferences = LivePreferences.load()
        self.source = SourceBox(preferences.source)
        self.keep = kit.combo({"The text": _TEXT, "The text and the sound": _SOUND, "Nothing": _NOTHING})
        self.keep.activated.connect(self._remember_keeping)
        self.obs_file = kit.PathPicker("the text file for OBS", "Text (*.txt)", "save")
        self.obs_file.edit.setPlaceholderText("None")
        self.obs_file.edit.setText(preferences.obs_file)
        self.choices = kit.ChoicesForm(remember="live")
        fields = {"Listen to": self.source, "Keep in the history": self.keep, "Text file for OBS": self.obs_file}
        first = kit.row(*(kit.field(name, widget) for name, widget in fields.items()), spacing=10)
        for at, share in enumerate((3, 3, 4)):
            first.setStretch(at, share)
        self.setLayout(kit.column(first, self.choices, spacing=10))

    def refresh(self) -> None:
        """Keeping the sound is not remembered: it is asked for anew each time that Captioner runs."""
        self.source.refresh()
        keep = SessionSettings.load().keep
        if keep == (self.keep.currentData() == _NOTHING):
            kit.select(self.keep, _TEXT if keep else _NOTHING)

    def keywords(self, source: Path | None) -> dict[str, Any]:
        """Those of the live job, for `source` or else the chosen one."""
        own = {"source": self.source.currentData(), "obs_file": str(self.obs_file.path or "")}
        if own != LivePreferences.load().model_dump():
            with suppress(OSError):
                LivePreferences.change(**own)
        keep = self.keep.currentData()
        own |= {"source": source or own["source"], "keep": keep != _NOTHING, "keep_audio": keep == _SOUND}
        return own | self.choices.values()

    def _remember_keeping(self) -> None:
        with suppress(OSError):
            SessionSettings.change(keep=self.keep.currentData() != _NOTHING)
