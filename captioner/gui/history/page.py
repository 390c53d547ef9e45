"""The History page: past jobs and sessions, to search, reopen and delete."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from captioner.domain.errors import CaptionerError
from captioner.domain.events import Event, listening
from captioner.domain.languages import language_name
from captioner.gui import kit
from captioner.jobs.history import KINDS, Found, delete_entries, history
from captioner.subtitles.formats.common import clock

_COLUMNS = ("Name", "Kind", "Language", "Length", "Changed")
_PLACE = Qt.ItemDataRole.UserRole
_TYPING_MS = 200
_UNFOLDED = 20  # entries


class HistoryPage(kit.Page):
    def __init__(self) -> None:
        super().__init__("History", "Past files, live sessions and edits. They are kept only on this computer.")
        self.found: list[Found] = []
        self._asked = 0
        self.search = kit.named(QLineEdit(placeholderText="Search names, text and speakers"), "Search the history")
        self.open_button = kit.button("Open in the editor", self.open_selected, icon="editor", primary=True)
        self.delete_button = kit.button("Delete…", self.delete_selected, icon="trash", danger=True)
        self.tree = kit.named(QTreeWidget(), "Entries")
        self.tree.setUniformRowHeights(True)
        self.tree.setHeaderLabels(list(_COLUMNS))
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.summary = kit.label(role="muted")
        self.empty = kit.EmptyState(
            "history",
            "Nothing here yet",
            "Transcribed files, live sessions and subtitles that you edit are listed here, and can be searched.",
            [
                ("Transcribe a file", partial(self.go, "files")),
                ("Try a sample", lambda: self.go("editor").try_sample()),
            ],
        )
        self._list = kit.boxed(
            kit.column(kit.row(self.search, self.open_button, self.delete_button), self.tree, self.summary)
        )
        self.body.addWidget(self.empty, 1)
        self.body.addWidget(self._list, 1)
        self.empty.hide()
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self.refresh)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.tree.itemActivated.connect(self.open_selected)
        self.tree.itemSelectionChanged.connect(self._enable)
        self.shortcut("Ctrl+F", "Search", self.search.setFocus)
        self._enable()

    def visited(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        self._asked += 1
        asked, wanted = self._asked, self.search.text()
        self.summary.setText("Searching…" if wanted.strip() else "")

        def give_up_if_stale(event: Event) -> None:
            if asked != self._asked:
                raise CaptionerError("The search has changed.")

        def search() -> list[Found]:
            with listening(give_up_if_stale):
                return history(wanted)

        kit.in_background(
            self,
            search,
            lambda found: self._show(found, bool(wanted.strip())) if asked == self._asked else None,
            lambda text: self.say(text, "error") if asked == self._asked else None,
        )

    def open_selected(self) -> None:
        if items := self.tree.selectedItems():
            number, time_ms = items[0].data(0, _PLACE)
            if problem := self.found[number].entry.problem:
                self.say(problem, "error")
            else:
                self.go("editor").open_at(self.found[number].entry.path, time_ms)

    def delete_selected(self) -> None:
        entries = [
            self.found[number].entry for number in {item.data(0, _PLACE)[0] for item in self.tree.selectedItems()}
        ]
        what = f"“{entries[0].details.title}”" if len(entries) == 1 else f"{len(entries)} entries"
        warning = "The text, your corrections and any recording of a live session are deleted for good. "
        if entries and kit.confirm(self, f"Delete {what}?", f"{warning}Your own files stay.", "Delete"):
            with self.reporting():
                for entry in entries:
                    self.page("editor").release(entry.path)
                delete_entries(*(entry.path for entry in entries))
            self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self.delete_selected()
        else:
            super().keyPressEvent(event)

    def _enable(self) -> None:
        for button in (self.open_button, self.delete_button):
            button.setEnabled(bool(self.tree.selectedItems()))

    def _show(self, found: list[Found], searched: bool) -> None:
        self.tree.clear()
        self.found = found
        self.empty.setVisible(not found and not searched)
        self._list.setVisible(bool(found) or searched)
        self.tree.setRootIsDecorated(searched)
        self.tree.addTopLevelItems(items := [_item(number, each) for number, each in enumerate(found)])
        for item in items[:_UNFOLDED]:
            item.setExpanded(True)
        if items:
            self.tree.setCurrentItem(items[0])
        count = "1 entry" if len(found) == 1 else f"{len(found):,} entries"
        self.summary.setText(f"Found in {count}" if searched and found else "Nothing matches." if searched else count)
        if searched:
            kit.announce(self, self.summary.text())


def _item(number: int, found: Found) -> QTreeWidgetItem:
    entry, details = found.entry, found.entry.details
    languages = " to ".join(language_name(code) for code in (details.language, details.translated_to) if code)
    length = _time(details.duration_ms) if details.duration_ms else ""
    kind = "" if entry.problem else KINDS[details.kind]
    item = QTreeWidgetItem(
        [" ".join(details.title.split()), kind, languages, length, f"{entry.changed:%d %b %Y, %H:%M}"]
    )
    icon = {"live": "live", "file": "files"}.get(details.kind, "editor")
    item.setIcon(0, kit.icon("error", "error") if entry.problem else kit.icon(icon, "muted"))
    item.setToolTip(0, kit.plain_tip(entry.problem or str(details.media or details.source or "")))
    item.setData(0, _PLACE, (number, found.passages[0].start_ms if found.passages else None))
    for passage in found.passages:
        child = QTreeWidgetItem(item, [f"{_time(passage.start_ms)}   {passage.text}"])
        child.setToolTip(0, kit.plain_tip(passage.text))
        child.setData(0, _PLACE, (number, passage.start_ms))
    return item


def _time(time_ms: int) -> str:
    return clock(time_ms)[:-4].removeprefix("00:")
