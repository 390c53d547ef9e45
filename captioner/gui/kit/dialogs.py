"""Questions for the user."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton, QWidget

from captioner.gui.kit.controls import button, label
from captioner.gui.kit.focus import move_focus
from captioner.gui.kit.layouts import column, row
from captioner.gui.kit.preferences import Preferences

SUBTITLE_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".ttml", ".dfxp", ".sub", ".stl", ".json", ".captioner")
_MEDIA = "wav mp3 m4a aac flac ogg oga opus wma aiff amr mp4 m4v mkv mka mov avi webm wmv mpg mpeg ts mts mxf flv 3gp"

MEDIA_FILTER = f"Audio and video ({' '.join(f'*.{suffix}' for suffix in _MEDIA.split())});;All files (*)"
SUBTITLE_FILTER = f"Subtitles ({' '.join(f'*{suffix}' for suffix in SUBTITLE_SUFFIXES)});;All files (*)"


class Dialog(QDialog):
    """A title, a `body` to fill, and buttons at the foot."""

    def __init__(self, parent: QWidget | None, title: str, text: str = "") -> None:
        super().__init__(parent.window() if parent else None)
        self.setWindowTitle("Captioner")
        self.setAccessibleName(title)
        self.setAccessibleDescription(text)
        self.setMinimumWidth(460)
        self.body = column(*([label(text, wrap=True)] if text else []), spacing=10)
        self._foot = row(None)
        layout = column(label(title, "heading", wrap=True), self.body, self._foot, spacing=14)
        layout.setStretch(1, 1)
        layout.setContentsMargins(22, 20, 22, 18)
        self.setLayout(layout)

    def add_button(self, text: str, on_click: Callable[[], object], primary: bool = False) -> QPushButton:
        self._foot.addWidget(widget := button(text, on_click, primary=primary))
        widget.setAutoDefault(True)
        widget.setDefault(primary)
        return widget

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next)

    def present(self) -> None:
        """Show it without waiting for the answer."""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.open()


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
    """The dialog asks before it names a file that exists."""
    start = Path(Preferences.load().folder) / (suggested or "")
    return _chosen(QFileDialog.getSaveFileName(parent, title, str(start), filter)[0])


def _chosen(name: str) -> Path | None:
    if not name:
        return None
    with suppress(OSError):
        Preferences.change(folder=str(Path(name).parent))
    return Path(name)


def reveal(path: Path) -> None:
    """Open a folder, or the folder of a file, in the file manager."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(str((path if path.is_dir() else path.parent).resolve())))
