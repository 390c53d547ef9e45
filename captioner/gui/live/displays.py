"""The overlay and the full-screen view, and the actions that the page, the tray and the overlay's menu share."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from captioner.domain.events import Event
from captioner.domain.live import Partial
from captioner.domain.live_roll import Roll
from captioner.gui.live.captions import CaptionView, Room
from captioner.gui.live.look import Look
from captioner.gui.live.look_dialog import LookDialog
from captioner.gui.live.overlay import Overlay, on_wayland

_WAYLAND = (
    "On Wayland the desktop decides where the overlay opens and whether it stays on top: use its 'Always on top' "
    "setting for the window, or start Captioner with QT_QPA_PLATFORM=xcb to have both."
)
_PREVIEW = "This is how captions will look. Drag them to move them, or drag an edge to resize."


class Displays(QObject):
    noted = Signal(str)

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self._page = page
        self.look, self.roll = Look.load(), Roll()
        self.overlay: Overlay | None = None
        self.room: Room | None = None
        self._status = ""
        self.overlay_action = self._action("Show the overlay", self._show_overlay, checkable=True)
        self.click_through_action = self._action("Let clicks through the overlay", self._let_through, checkable=True)
        self.room_action = self._action("Full screen", lambda _: self.show_room())
        self.look_action = self._action("Appearance…", lambda _: self.adjust())
        self.actions = [self.overlay_action, self.click_through_action, self.room_action, self.look_action]
        self.session_actions: list[QAction] = []

    @property
    def showing(self) -> bool:
        return any(view.isVisible() for view in self._views)

    def begin(self) -> None:
        self.roll = Roll()
        self.overlay_action.setChecked(self.look.shown)
        self._refresh()

    def hear(self, event: Event) -> None:
        if self.roll.add(event):
            for view in self._views:
                if view.translating != self.roll.translating:
                    view.set_look(self.look, self.roll.translating)
                view.show_roll(self.roll)
            self.show_status(self._status)

    def show_status(self, text: str) -> None:
        """Empty while all is well. A blank overlay must not look like a dead one."""
        self._status = text
        for view in self._views:
            view.show_status(text or ("" if self.roll.spoken else "Listening"))

    def show_room(self) -> None:
        if self.room is None:
            self.room = Room(self.look)
            self.destroyed.connect(self.room.deleteLater)
        self.room.setGeometry(self._page.screen().geometry())
        self.room.showFullScreen()
        self.room.activateWindow()
        self._refresh()

    def adjust(self) -> LookDialog:
        if not self.showing:
            self.overlay_action.setChecked(True)
        dialog = LookDialog(self._page, self.look, self.change)
        if not self.roll.spoken:
            self.hear(Partial(_PREVIEW))
            dialog.finished.connect(self._end_preview)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.show()
        return dialog

    def change(self, changes: dict[str, Any]) -> Look:
        self.look = self.look.model_copy(update=changes)
        with suppress(OSError):  # a full disk must not stop the captions
            Look.change(**changes)
        self._refresh()
        return self.look

    def close(self) -> None:
        for view in self._views:
            view.close()
            view.deleteLater()
        self.overlay = self.room = None

    @property
    def _views(self) -> list[CaptionView]:
        return [view for view in (self.overlay, self.room) if view]

    def _action(self, text: str, act: Callable[[bool], object], checkable: bool = False) -> QAction:
        action = QAction(text, self, checkable=checkable)
        (action.toggled if checkable else action.triggered).connect(act)
        return action

    def _show_overlay(self, on: bool) -> None:
        if self.overlay is None:
            self.overlay = Overlay(self.look)
            self.destroyed.connect(self.overlay.deleteLater)
            self.overlay.adjusted.connect(self.change)
            self.overlay.dismissed.connect(self._hide_overlay)
            self.overlay.addActions(self.session_actions + self.actions)
            self.overlay.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            if on_wayland():
                self.noted.emit(_WAYLAND)
        self.change({"shown": on})
        self.overlay.setVisible(on)
        if not on:
            self.click_through_action.setChecked(False)

    def _hide_overlay(self) -> None:
        self.overlay_action.setChecked(False)

    def _let_through(self, on: bool) -> None:
        if on:
            self.overlay_action.setChecked(True)
        if self.overlay:
            self.overlay.set_click_through(on)

    def _end_preview(self) -> None:
        if any(paragraph.partial == _PREVIEW for paragraph in self.roll.spoken):
            self.hear(Partial(""))

    def _refresh(self) -> None:
        for view in self._views:
            view.set_look(self.look, self.roll.translating)
            view.show_roll(self.roll)
        self.show_status(self._status)
