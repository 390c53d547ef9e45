"""Keeps the captions within reach while the window is closed or the overlay lets clicks through."""

from collections.abc import Sequence
from typing import Any, cast

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from captioner.gui import kit


class Tray(QSystemTrayIcon):
    def __init__(self, page: QWidget, *groups: Sequence[QAction]) -> None:
        super().__init__(kit.app_icon(), page)
        self._page = page
        self.menu = QMenu(page)
        for group in groups:
            self.menu.addActions(list(group))
            self.menu.addSeparator()
        self.menu.addAction("Open Captioner", self.open_window)
        self.menu.addAction("Quit", lambda: cast(Any, page.window()).quit())
        self.setContextMenu(self.menu)
        self.setToolTip("Captioner")
        self.activated.connect(self._clicked)

    def open_window(self) -> None:
        window = self._page.window()
        window.showNormal() if window.isMinimized() else window.show()
        window.raise_()
        window.activateWindow()

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self.open_window()
