"""The installed plugins, their errors and their options."""

from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtWidgets import QWidget

from captioner.extension.registry import KINDS
from captioner.gui import kit
from captioner.gui.kit.options import saved_options
from captioner.gui.plugins.options import OptionsDialog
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
        self.banner.clear()
        lanes.close_idle()
        kit.catalogue().refresh()

    def _show(self) -> None:
        catalogue = kit.catalogue()
        if catalogue.error:
            self.say(catalogue.error, "error", ("Try again", self.look_again))
        if catalogue.loaded and catalogue.plugins != self._shown:
            self._shown = catalogue.plugins
            kit.clear(self._cards)
            for card in _cards(self._shown):
                self._cards.addWidget(card)
            self._cards.addStretch(1)


def _cards(plugins: Sequence[PluginEntry]) -> Iterator[QWidget]:
    """Failures first, then each of the user's own packages, then what is built in, by kind."""
    packages: dict[str, list[Offer]] = {}
    for plugin in plugins:
        if plugin.error:
            yield _failure(plugin)
        else:
            packages.setdefault(plugin.package or plugin.name, []).extend(plugin.offers)
    built_in = packages.pop("captioner", [])
    for package, offers in packages.items():
        yield _group(package, (OfferRow(offer, built_in=False) for offer in offers))
    for kind in KINDS:
        yield _group(f"Built-in {kind}s", (OfferRow(offer, built_in=True) for offer in built_in if offer.kind == kind))


def _failure(plugin: PluginEntry) -> QWidget:
    card, problem = kit.Card(), kit.Banner(closable=False)
    name, origin = kit.ElidedLabel(plugin.name, "heading"), kit.ElidedLabel(plugin.package, "muted")
    card.body.addLayout(kit.row(name, origin, None, kit.Badge("Failed to load", "error"), spacing=10))
    card.body.addWidget(problem)
    problem.say(f"{plugin.error}\n{plugin.remedy} The other plugins still work.", "error")
    return card


def _group(title: str, rows: Iterable[QWidget]) -> QWidget:
    card = kit.Card(title)
    for row in rows:
        card.body.addWidget(kit.rule())
        card.body.addWidget(row)
    return card


class OfferRow(QWidget):
    def __init__(self, offer: Offer, built_in: bool) -> None:
        super().__init__()
        self._offer, self._changes = offer, kit.Badge()
        name = kit.row(kit.ElidedLabel(offer.title, "strong"), None)
        about = [offer.summary]
        if not built_in:
            name.insertWidget(1, kit.Badge(offer.kind.capitalize()))
            about.append(f"Licence: {offer.licence}")
        summary = kit.label("  ·  ".join(filter(None, about)), "muted", wrap=True)
        line = kit.row(kit.column(name, summary, spacing=1), self._changes)
        line.setStretch(0, 1)
        if offer.options:
            line.addWidget(kit.button("Options…", self._edit, name=f"Options of {offer.name}"))
        self.setLayout(line)
        self._count_changes()

    def _edit(self) -> None:
        dialog = OptionsDialog(self, self._offer)
        dialog.accepted.connect(self._count_changes)
        dialog.present()

    def _count_changes(self) -> None:
        count = len(saved_options(self._offer.kind, self._offer.name)) if self._offer.options else 0
        self._changes.set(f"{count} changed", "info")
        self._changes.setVisible(count > 0)
