"""The models and plugins on this computer. A worker lists them, so that no plugin is imported in the window."""

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from captioner.gui.kit.running import Runner

if TYPE_CHECKING:
    from captioner.jobs.models import ModelEntry
    from captioner.jobs.plugins import Offer, PluginEntry


class Catalogue(QObject):
    """Empty until `changed` is first emitted."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.models: list[ModelEntry] = []
        self.plugins: list[PluginEntry] = []
        self.loaded = False
        self.error: str | None = None
        self._runner = Runner(self, "quick")
        self._runner.finished.connect(self._take)
        self._runner.failed.connect(self._fail)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._ask)
        self._stale = False
        self.refresh()

    def refresh(self) -> None:
        self._soon.start()

    def stop(self) -> None:
        self._soon.stop()
        self._stale = False

    def offers(self, kind: str) -> "list[Offer]":
        return [offer for plugin in self.plugins for offer in plugin.offers if offer.kind == kind]

    def _ask(self) -> None:
        self._stale = self._runner.busy
        if not self._stale:
            self._runner.start("captioner.jobs.plugins:take_stock")

    def _take(self, stock: "tuple[list[ModelEntry], list[PluginEntry]]") -> None:
        if self._stale:
            self._ask()
        elif not self.loaded or self.error or stock != (self.models, self.plugins):
            self.models, self.plugins = stock
            self.loaded, self.error = True, None
            self.changed.emit()

    def _fail(self, text: str) -> None:
        if self._stale:
            self._ask()
        else:
            self.loaded, self.error = True, text
            self.changed.emit()


@cache
def catalogue() -> Catalogue:
    return Catalogue()
