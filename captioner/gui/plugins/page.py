"""The installed plugins, their errors and their options."""

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from captioner.extension.registry import KINDS
from captioner.gui import kit
from captioner.gui.kit.options import save_options, saved_options
from captioner.jobs.plugins import Offer, PluginEntry
from captioner.worker import lanes


class PluginsPage(kit.Page):
    def __init__(self) -> None:
        super().__init__("Plugins", "Recognisers, translators, enrichers and metrics. Install a package to add more.")
        self.header.addWidget(kit.button("Look again", self.look_again, icon="refresh"))
        self._cards = kit.column(kit.label("Looking for plugins…", "muted"), None, spacing=12)
        self._shown: list[PluginEntry] | None = None
        self.body.addWidget(kit.scrolled(kit.boxed(self._cards), "Plugins"), 1)
        kit.catalogue().changed.connect(self._show)
        self._show()

    def look_again(self) -> None:
        """Find the plugins that were installed or mended since the window opened."""
        lanes.close_idle()
        kit.catalogue().refresh()

    def edit_options(self, offer: Offer) -> "OptionsDialog":
        dialog = OptionsDialog(self, offer)
        dialog.accepted.connect(self._fill)
        dialog.present()
        return dialog

    def _show(self) -> None:
        catalogue = kit.catalogue()
        if catalogue.error:
            self.say(catalogue.error, "error", ("Try again", catalogue.refresh))
        if catalogue.loaded and catalogue.plugins != self._shown:
            self._shown = catalogue.plugins
            self._fill()

    def _fill(self) -> None:
        kit.clear(self._cards)
        for plugin in sorted(self._shown or (), key=_place):
            self._cards.addWidget(self._card(plugin))
        self._cards.addStretch(1)

    def _card(self, plugin: PluginEntry) -> QWidget:
        card = kit.Card()
        origin = kit.ElidedLabel("Built in" if plugin.package == "captioner" else plugin.package, "muted")
        state = kit.Badge("Failed to load", "error") if plugin.error else kit.Badge("Loaded", "success")
        card.body.addLayout(kit.row(kit.ElidedLabel(plugin.name, "heading"), origin, None, state, spacing=10))
        if plugin.error:
            card.body.addWidget(problem := kit.Banner(closable=False))
            problem.say(f"{plugin.error}\nUpdate or remove its package. The other plugins still work.", "error")
        for offer in plugin.offers:
            card.body.addWidget(kit.rule())
            card.body.addLayout(self._offer_row(offer))
        return card

    def _offer_row(self, offer: Offer) -> QLayout:
        name = kit.row(kit.ElidedLabel(offer.title, "strong"), kit.Badge(offer.kind.capitalize()), None)
        licence = "" if offer.licence == "unknown" else f"Plugin's licence: {offer.licence}"
        about = "  ·  ".join(filter(None, (offer.summary, licence)))
        line = kit.row(kit.column(name, *([kit.label(about, "muted", wrap=True)] if about else []), spacing=1))
        line.setStretch(0, 1)
        if offer.options:
            if changed := len(saved_options(offer.kind, offer.name)):
                line.addWidget(kit.Badge(f"{changed} changed", "info"))
            line.addWidget(kit.button("Options…", partial(self.edit_options, offer), name=f"Options of {offer.name}"))
        return line


def _place(plugin: PluginEntry) -> tuple[bool, bool, int]:
    """Failures first, then the user's own plugins, then by kind."""
    kinds = [list(KINDS).index(offer.kind) for offer in plugin.offers]
    return not plugin.error, plugin.package == "captioner", min(kinds, default=0)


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
