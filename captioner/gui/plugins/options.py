"""The dialog in which a plugin's options are set."""

from PySide6.QtWidgets import QWidget

from captioner.gui import kit
from captioner.gui.kit.options import save_options, saved_options
from captioner.jobs.plugins import Offer


class OptionsDialog(kit.Dialog):
    """Saves only what the plugin itself accepts."""

    def __init__(self, parent: QWidget, offer: Offer) -> None:
        super().__init__(parent, f"Options of {offer.title}")
        self.setMinimumWidth(540)
        self._offer = offer
        self._values: dict[str, object] = {}
        self.form = kit.OptionsForm(offer.options, saved_options(offer.kind, offer.name))
        self.problem = kit.Banner(closable=False)
        self._checker = kit.JobRunner(self, "quick")
        self._checker.finished.connect(self._store)
        self._checker.failed.connect(lambda text: self.problem.say(text, "error"))
        self.body.addWidget(self.form)
        self.body.addWidget(self.problem)
        self.add_button("Use the defaults", lambda: self._check({}))
        self.add_button("Cancel", self.reject)
        self.add_button("Save", self.save, primary=True)

    def save(self) -> None:
        self._check(self.form.values())

    def _check(self, values: dict[str, object]) -> None:
        self._values = values
        self._checker.start("captioner.jobs.plugins:check_plugin_options", self._offer.kind, self._offer.name, values)

    def _store(self) -> None:
        save_options(self._offer.kind, self._offer.name, self._values, self._offer.options)
        self.accept()
