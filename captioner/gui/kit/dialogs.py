"""Questions for the user."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton, QWidget

from captioner.audio.media_names import MEDIA_SUFFIXES
from captioner.gui.kit.controls import button, label
from captioner.gui.kit.focus import move_focus
from captioner.gui.kit.layouts import boxed, column, row, scrolled
from captioner.gui.kit.preferences import Preferences

SUBTITLE_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".ttml", ".dfxp", ".sub", ".stl", ".json", ".captioner")
_TITLE_BAR = QSize(0, 32)

MEDIA_FILTER = f"Audio and video ({' '.join(f'*{suffix}' for suffix in MEDIA_SUFFIXES)});;All files (*)"
SUBTITLE_FILTER = f"Subtitles ({' '.join(f'*{suffix}' for suffix in SUBTITLE_SUFFIXES)});;All files (*)"


class Dialog(QDialog):
    """A title, a `body` to fill, and buttons at the foot. On a screen that is too small, the body scrolls."""

    def __init__(self, parent: QWidget | None, title: str, text: str = "") -> None:
        super().__init__(parent.window() if parent else None)
        self.setWindowTitle("Captioner")
        self.setAccessibleName(title)
        self.setAccessibleDescription(text)
        self.setMinimumWidth(460)
        self.body = column(*([label(text, wrap=True)] if text else []), spacing=10)
        self._foot = row(None)
        self._content = boxed(self.body)
        self._frame = column(label(title, "heading", wrap=True), self._content, self._foot, spacing=14)
        self._frame.setStretch(1, 1)
        self._frame.setContentsMargins(22, 20, 22, 18)
        self.setLayout(self._frame)

    def add_button(self, text: str, on_click: Callable[[], object], primary: bool = False) -> QPushButton:
        self._foot.addWidget(widget := button(text, on_click, primary=primary))
        widget.setAutoDefault(True)
        widget.setDefault(primary)
        return widget

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next)

    def showEvent(self, event: QShowEvent) -> None:
        room = usable_size(self)
        if self._frame.minimumHeightForWidth(self.width()) > room.height() and self._content.parent() is self:
            focused = self.focusWidget()
            self._frame.insertWidget(1, area := scrolled(self._content), 1)
            area.show()
            self._frame.activate()
            if focused:
                focused.setFocus()
            else:
                move_focus(self, forward=True)
        elif not self.testAttribute(Qt.WidgetAttribute.WA_Resized):  # Qt wraps text at less than the real width
            self.resize(self.width(), self._frame.totalHeightForWidth(self.width()))
        self.resize(self.size().boundedTo(room))
        super().showEvent(event)

    def present(self) -> None:
        """Show it without waiting for the answer."""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.open()


def usable_size(window: QWidget) -> QSize:
    return window.screen().availableSize() - _TITLE_BAR


def confirm(parent: QWidget, title: str, text: str, action: str) -> bool:
    """Ask before something that cannot be undone. Enter and Escape both decline."""
    dialog = Dialog(parent, title, text)
    cancel = dialog.add_button("Cancel", dialog.reject)
    dialog.add_button(action, dialog.accept, primary=True)
    cancel.setDefault(True)
    cancel.setFocus()
    agreed = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return agreed


def choose_files(parent: QWidget, title: str, filter: str = "") -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, Preferences.load().folder, filter)
    _chosen(names[0] if names else "")
    return [Path(name) for name in names]


def choose_file(parent: QWidget, title: str, filter: str = "") -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, title, Preferences.load().folder, filter)[0])


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, Preferences.load().folder))


def choose_save(parent: QWidget, title: str, suggested: Path | None = None, filter: str = "") -> Path | None:
    """The dialog asks before it names a file that exists, so it has to add a missing suffix itself."""

    def follow(chosen_filter: str) -> None:
        if suffix := re.search(r"\*\.(\w+)", chosen_filter):
            dialog.setDefaultSuffix(suffix[1])

    dialog = QFileDialog(parent, title, str(Path(Preferences.load().folder) / (suggested or "")), filter)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.filterSelected.connect(follow)
    follow(f"*{suggested.suffix if suggested else ''} {filter}")
    name = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _chosen(name)


def _chosen(name: str) -> Path | None:
    if not name:
        return None
    with suppress(OSError):
        Preferences.change(folder=str(Path(name).parent))
    return Path(name)


def reveal(path: Path) -> None:
    """Open a folder, or the folder of a file, in the file manager."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(str((path if path.is_dir() else path.parent).resolve())))
