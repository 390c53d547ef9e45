"""Recordings to subtitles, one after another."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from captioner.domain.transcript import Segment
from captioner.gui import kit
from captioner.gui.files.listing import Listing
from captioner.gui.files.outputs import FilesSettings, OutputForm, remember
from captioner.gui.files.preview import Preview
from captioner.gui.files.queue import Queue, Watcher
from captioner.jobs.arrivals import Arrivals
from captioner.jobs.inputs import find_media
from captioner.storage.queue import Item, load_queue

_SUBTITLE = "Turn recordings into subtitles."
_MARGINS = 80


class FilesPage(kit.Page):
    def __init__(self) -> None:
        super().__init__("Files", _SUBTITLE)
        saved, items = FilesSettings(), []
        with self.reporting():
            saved, items = FilesSettings.load(), load_queue()
        self.runner = self.job_runner()
        self.queue, self.watcher = Queue(self, self.runner, self._settings), Watcher(self)
        self.watched: Path | None = None
        self._followed: Item | None = None
        self.choices, self.outputs = kit.ChoicesForm(remember="files"), OutputForm(saved)
        self.listing, self.preview = Listing(self.queue), Preview()
        self.watch_button = kit.button("Watch a folder…", self._toggle_watch, flat=True)
        self.start_button = kit.button("Start", self.queue.start, icon="play", primary=True)
        self.empty = kit.EmptyState(
            "files",
            "Drop audio, video or whole folders here",
            "Each recording gets subtitles that are ready to use, in the formats chosen above.",
            [("Add files…", self.browse), ("Try a sample", self.try_sample)],
        )
        self._lay_out()
        self._connect()
        self.queue.items = items
        self.queue.changed.emit()
        self._on_choices()
        if self.queue.waiting:
            self.say(f"{_counted(self.queue.waiting)} left from last time.", action=("Carry on", self.queue.start))
        if saved.watched:
            self.watch(Path(saved.watched))

    def _lay_out(self) -> None:
        self.header.addWidget(self.watch_button)
        self.header.addWidget(kit.button("Add a folder…", self._browse_folder, icon="folder"))
        self.header.addWidget(kit.button("Add files…", self.browse, icon="plus"))
        self._split = split = QSplitter(childrenCollapsible=False, handleWidth=12)
        for index, (side, share) in enumerate(((self.listing, 2), (self.preview, 3))):
            split.addWidget(side)
            split.setStretchFactor(index, share)
        split.setSizes([400, 600])
        self._stack = kit.Stack()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(split)
        self.start_button.setMinimumWidth(self.choices.more_button.sizeHint().width())
        second = kit.row(self.outputs, self.start_button, spacing=10)
        second.setStretch(0, 1)
        second.setAlignment(self.start_button, Qt.AlignmentFlag.AlignBottom)
        self.body.addLayout(kit.column(self.choices, second))
        self.body.addWidget(self._stack, 1)

    def _connect(self) -> None:
        self.choices.changed.connect(self._on_choices)
        self.listing.changed.connect(self._update)
        self.listing.view.activated.connect(self._edit_selected)
        self.queue.began.connect(self._on_began)
        self.queue.recognised.connect(self._on_recognised)
        self.queue.drained.connect(self._on_drained)
        self.runner.cancelled.connect(self._on_cancelled)
        self.watcher.arrived.connect(self._on_arrived)
        self.watcher.failed.connect(self._on_watch_failed)
        self.preview.track_chosen.connect(self.queue.save)
        self.preview.edit_button.clicked.connect(self._edit_selected)
        self.preview.again_button.clicked.connect(lambda: self.queue.again(self.listing.selected))
        self.shortcut("Ctrl+Return", "Start the queue", self.queue.start)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the text goes under the queue, so that nothing has to be scrolled to sideways."""
        super().resizeEvent(event)
        needed = self.listing.minimumSizeHint().width() + self.preview.minimumSizeHint().width() + _MARGINS
        self._split.setOrientation(Qt.Orientation.Horizontal if self.width() >= needed else Qt.Orientation.Vertical)

    def browse(self) -> None:
        self.open_files(kit.choose_files(self, "Add recordings", kit.MEDIA_FILTER))

    def open_files(self, paths: Sequence[Path]) -> None:
        if paths:
            kit.in_background(self, lambda: list(find_media(paths)), self._add, lambda text: self.say(text, "error"))

    def try_sample(self) -> None:
        with self.reporting():
            self.queue.start(self.queue.add([kit.sample_copy()]))

    def watch(self, folder: Path | None) -> None:
        """None ends the watch."""
        arrivals = None
        with self.reporting():
            arrivals = Arrivals(folder.absolute(), self.outputs.values()["output"]) if folder else None
        self.watched = arrivals.folder if arrivals else None
        self.watcher.watch(arrivals)
        self.watch_button.setText("Stop watching" if self.watched else "Watch a folder…")
        self.subtitle.setText(f"Watching {self.watched}" if self.watched else _SUBTITLE)
        remember(watched=self.watched and str(self.watched))

    def unfinished(self) -> str | None:
        item = self.queue.current
        return f"{item.name} is still being transcribed. It can carry on from here next time." if item else None

    def shut_down(self) -> None:
        self.watcher.watch(None)

    def _settings(self) -> dict[str, Any]:
        return self.outputs.values() | self.choices.values()

    def _browse_folder(self) -> None:
        if folder := kit.choose_folder(self, "Add a folder of recordings"):
            self.open_files([folder])

    def _toggle_watch(self) -> None:
        self.watch(None if self.watched else kit.choose_folder(self, "Watch a folder for new recordings"))

    def _add(self, paths: list[Path]) -> None:
        added = self.queue.add(paths)
        if not self.queue.current:
            self.listing.select(added[0])
            self.start_button.setFocus()
            self.runner.warm_up()

    def _edit_selected(self) -> None:
        if self.preview.item:
            self._edit(self.preview.item)

    def _edit(self, item: Item) -> None:
        if item.document:
            self.go("editor").open_files([Path(item.document)])

    def _update(self) -> None:
        self._stack.setCurrentIndex(bool(self.queue.items))
        self.start_button.setEnabled(bool(self.queue.waiting) and not self.queue.current)
        for item in self.listing.selected[:1]:
            self.preview.show_item(item, self.queue.segments if item is self.queue.current else None)

    def _on_choices(self) -> None:
        self.outputs.set_translating(bool(self.choices.translate_to.value))

    def _on_began(self, item: Item) -> None:
        """The view follows the work, unless the user has gone to look at something else."""
        if self._followed is None or self.listing.selected == [self._followed]:
            self.listing.select(item)
        self._followed = item
        if self.banner.kind == "info":
            self.banner.clear()

    def _on_recognised(self, segment: Segment) -> None:
        if self.preview.item is self.queue.current:
            self.preview.add(segment)

    def _on_cancelled(self) -> None:
        self._followed = None
        self.say("Stopped. Start carries on from the same place." if self.queue.segments else "Stopped.")

    def _on_drained(self, items: list[Item]) -> None:
        self._followed = None
        failed, last = [item for item in items if item.state == "failed"], items[-1]
        if failed:
            text = last.notes[0] if len(items) == 1 else f"{len(failed)} of {len(items)} failed. Select one to see why."
            self.say(text, "error", ("Try again", lambda: self.queue.again(failed)))
        elif len(items) == 1:
            action = ("Open in editor", lambda: self._edit(last)) if last.document else None
            self.say(f"Saved {Path(last.outputs[0]).name}.", "success", action)
        else:
            self.say(f"All {len(items)} recordings have their subtitles.", "success")

    def _on_arrived(self, paths: list[Path], folder: Path) -> None:
        self.queue.start(self.queue.add(paths, folder))

    def _on_watch_failed(self, text: str) -> None:
        self.watch(None)
        self.say(text, "error")


def _counted(items: Sequence[Item]) -> str:
    return "One recording is" if len(items) == 1 else f"{len(items)} recordings are"
