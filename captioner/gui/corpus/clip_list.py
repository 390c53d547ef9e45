"""The open corpus, and the part of it that is listed for review."""

from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from captioner.corpus.clips import Clip
from captioner.corpus.manifest import Manifest
from captioner.corpus.review import save_reviews
from captioner.corpus.stats import state_of

Index = QModelIndex | QPersistentModelIndex

FILTERS: dict[str, Callable[[Clip], bool]] = {
    "To review": lambda clip: not (clip.verified or clip.rejected),
    "Flagged": lambda clip: bool(clip.flags) and not clip.rejected,
    "Needs correction": lambda clip: clip.needs_correction,
    "Verified": lambda clip: clip.counts_as_verified,
    "Rejected": lambda clip: clip.rejected,
    "All clips": lambda clip: True,
}
_COLUMNS = ("State", "Text")
_ROOT = QModelIndex()


class ClipList(QAbstractTableModel):
    """A reviewed clip stays in the list until the filter is applied again, so that rows do not jump."""

    opened = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.clips: list[Clip] = []
        self.states: Counter[str] = Counter()
        self._rows: list[int] = []

    def open(self, manifest: Manifest | None) -> None:
        self.beginResetModel()
        self.path, self.clips = (manifest.path, list(manifest.clips)) if manifest else (None, [])
        self.states, self._rows = Counter(map(state_of, self.clips)), []
        self.endResetModel()
        self.opened.emit()

    def show_only(self, kind: str, text: str = "") -> None:
        wanted, text = FILTERS[kind], text.strip().casefold()
        self.beginResetModel()
        self._rows = [at for at, clip in enumerate(self.clips) if wanted(clip) and (not text or text in _words(clip))]
        self.endResetModel()

    def place(self, row: int) -> int:
        """A row's index among all the clips."""
        return self._rows[row]

    def row_of(self, place: int) -> int | None:
        return self._rows.index(place) if place in self._rows else None

    def save(self, changed: Mapping[int, Clip]) -> dict[int, Clip]:
        """Clips by their places. Returns them as they were."""
        assert self.path
        before = {place: self.clips[place] for place in changed}
        save_reviews(self.path, *zip(before.values(), changed.values(), strict=True))
        for place, clip in changed.items():
            self.clips[place] = clip
        self.states.subtract(map(state_of, before.values()))
        self.states.update(map(state_of, changed.values()))
        if self._rows:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self._rows) - 1, len(_COLUMNS) - 1))
        return before

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        return (
            _COLUMNS[section]
            if (orientation, role) == (Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
            else None
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        clip = self.clips[self._rows[index.row()]]
        return " ".join((clip.transcript or clip.translation)[:200].split()) if index.column() else _state(clip)


def _state(clip: Clip) -> str:
    state = state_of(clip)
    if state == "draft":
        return "Flagged" if clip.flags else "Draft"
    words = "To correct" if clip.needs_correction else state.capitalize()
    return f"{words} · {clip.rating}" if clip.rating and not clip.rejected else words


def _words(clip: Clip) -> str:
    return f"{clip.id}\n{clip.transcript}\n{clip.translation}\n{clip.speaker}\n{clip.dialect}".casefold()
