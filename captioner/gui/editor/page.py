"""The Editor page: the picture, the waveform and the cues, all in step."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from captioner.domain.languages import language_name
from captioner.editing.opening import is_media
from captioner.gui import kit
from captioner.gui.editor.commands import Command, menus
from captioner.gui.editor.cue_form import CueForm
from captioner.gui.editor.cue_table import CueTable
from captioner.gui.editor.find_bar import FindBar
from captioner.gui.editor.keeping import Keeper
from captioner.gui.editor.review import Review, counted
from captioner.gui.editor.screen import Screen, Transport
from captioner.gui.editor.tally import Tally
from captioner.gui.editor.tasks import Tasks
from captioner.gui.editor.waveform import Waveform
from captioner.gui.editor.workspace import Workspace

_AROUND_PANES = 32  # the page's margins, and the splitter's handle
_PURPOSE = "Correct, check and convert subtitles."
_WELCOME = (
    "Open subtitles, a recording, or both, to correct them, check them against a broadcaster's rules, translate them, "
    "save them in another format or put them into a video. Your edits are saved as you type."
)


class EditorPage(kit.Page):
    def __init__(self) -> None:
        super().__init__("Editor", _PURPOSE)
        self.space = space = Workspace(self)
        self.tally = Tally(space)
        self.keeper = Keeper(self, space)
        self.tasks = Tasks(self, space, self.keeper)
        self.table, self.form, self.find_bar = CueTable(space, self.tally), CueForm(space), FindBar(space)
        self.picture, self.transport = Screen(space), Transport(space)
        self.review, self.waveform = Review(space, self.tally, self.form), Waveform(space, self.tally)
        self.commands: dict[str, Command] = {}
        self._refusal = ""
        self.undo_button = kit.icon_button("undo", "Undo", partial(self.run, "Undo"))
        self.redo_button = kit.icon_button("redo", "Redo", partial(self.run, "Redo"))
        self._tools = kit.boxed(kit.row(self.undo_button, self.redo_button, *self._menu_buttons(), spacing=0))
        self.header.addWidget(self._tools)
        actions = [("Open…", self.browse), ("Time a script…", self.tasks.align), ("Try a sample", self.try_sample)]
        self.empty = kit.EmptyState("editor", "Correct subtitles with the sound at hand", _WELCOME, actions)
        self._work = kit.boxed(kit.column(self.find_bar, self._panes()))
        self.body.addWidget(self.empty, 1)
        self.body.addWidget(self._work, 1)
        self.review.rules.clicked.connect(lambda: self.run("Rules and re-flow…"))
        self.keeper.peaks_arrived.connect(self.waveform.add_peaks)
        self.keeper.state_changed.connect(self._show)
        space.opened.connect(self._on_open)
        space.edited.connect(self._show)
        space.refused.connect(self._refuse)
        space.playback.failed.connect(lambda text: self.say(text, "error"))
        self._show()

    def run(self, name: str) -> None:
        """Carry out a command, as its menu or its keys do."""
        if self.keeper.autosave:
            if self.banner.text == self._refusal:
                self.banner.clear()
            self.form.commit()
            self.space.attempt(self.commands[name].act)

    def browse(self) -> None:
        kinds = f"All files (*);;{kit.SUBTITLE_FILTER.partition(';;')[0]};;{kit.MEDIA_FILTER.partition(';;')[0]}"
        self.open_files(kit.choose_files(self, "Open subtitles, a recording or both", kinds))

    def try_sample(self) -> None:
        with self.reporting():
            self.tasks.try_sample()

    def accepts(self, paths: Sequence[Path]) -> bool:
        return 0 < len(paths) <= 2 and not any(path.is_dir() for path in paths) and sum(map(is_media, paths)) <= 1

    def open_files(self, paths: Sequence[Path]) -> None:
        media = next(filter(is_media, paths), None)
        texts = [path for path in paths if not is_media(path)]
        if media and texts and texts[0].suffix.lower() == ".txt":
            self.tasks.align(media, texts[0])
        elif texts:
            self.keeper.open(texts[0], media)
        elif media and self.keeper.autosave and not self.space.playback.media:
            self.keeper.locate(media)
        elif media:
            self.keeper.open(media)

    def open_at(self, path: Path, time_ms: int | None) -> None:
        self.keeper.open(path, at_ms=time_ms)

    def release(self, path: Path) -> None:
        """Close the document if it is the one stored at `path`, which is about to be deleted."""
        if self.space.editor.saver.path == path:
            self.keeper.close()

    def visited(self) -> None:
        self.keeper.offer_last()

    def left(self) -> None:
        self.space.playback.pause()
        self.form.commit()
        self.keeper.flush()

    def unfinished(self) -> str | None:
        self.form.commit()
        failure = self.keeper.flush()
        return f"The last edits could not be saved. {failure}" if failure else super().unfinished()

    def shut_down(self) -> None:
        self.keeper.flush()
        self.keeper.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that are free only outside the text."""
        if event.key() == Qt.Key.Key_Escape:
            if self.table.hasFocus() and self.banner.kind != "error":
                self.banner.clear()
            self.space.mark(None)
            self.table.setFocus()
        elif name := {Qt.Key.Key_Space: "Play or pause", Qt.Key.Key_Delete: "Delete the selected cues"}.get(
            Qt.Key(event.key())
        ):
            if self.table.hasFocus() or self.waveform.hasFocus():
                self.run(name)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        """Where the picture has no room beside the cues, it goes below them."""
        panes = map(self._across.widget, range(self._across.count()))
        fits = sum(pane.minimumSizeHint().width() for pane in panes if pane) + _AROUND_PANES <= self.width()
        self._across.setOrientation(Qt.Orientation.Horizontal if fits else Qt.Orientation.Vertical)

    def _menu_buttons(self) -> list[QWidget]:
        buttons: list[QWidget] = []
        for title, commands in menus(self).items():
            name = title.replace("&", "")
            button = kit.button(name, primary=name == "Export", flat=name != "Export", name=name)
            button.setText(title)
            menu = QMenu(button)
            for command in commands:
                self._add(menu, command) if command else menu.addSeparator()
            button.setMenu(menu)
            buttons.append(button)
            if name == "Edit":
                for view in (self.table, self.waveform):
                    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                    view.customContextMenuRequested.connect(lambda at, v=view, m=menu: m.popup(v.mapToGlobal(at)))
        return buttons

    def _add(self, menu: QMenu, command: Command) -> None:
        self.commands[command.name] = command
        act, keys = partial(self.run, command.name), list(filter(None, command.keys.split(";")))
        shown = QKeySequence(keys[0]).toString(QKeySequence.SequenceFormat.NativeText) if keys else ""
        menu.addAction(f"{command.name}\t{shown}").triggered.connect(lambda: act())
        for key in keys:
            self.shortcut(key, command.name.removesuffix("…"), act)
            for box in (self.form.text, self.form.translation):
                box.page_keys.append(QKeySequence(key))

    def _panes(self) -> QSplitter:
        self._across = across = QSplitter(childrenCollapsible=False)
        down = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        left, right = (
            kit.column(self.table, self.form),
            kit.column(self.picture, self.transport, self.review, spacing=4),
        )
        left.setStretch(0, 1)
        across.addWidget(kit.boxed(left))
        across.addWidget(kit.boxed(right))
        across.setSizes([6000, 4000])
        down.addWidget(across)
        down.addWidget(kit.boxed(kit.column(self.waveform, self.waveform.bar, spacing=0)))
        down.setSizes([7600, 2400])
        return down

    def _on_open(self) -> None:
        self._show()
        self._arrange()
        if self.keeper.autosave and self.isVisible():
            self.table.setFocus()

    def _refuse(self, text: str) -> None:
        self._refusal = text
        self.say(text, "warning")

    def _show(self) -> None:
        editor, is_open = self.space.editor, self.keeper.autosave is not None
        document = editor.document
        self.empty.setVisible(not is_open)
        self._work.setVisible(is_open)
        self._tools.setVisible(is_open)
        languages = " to ".join(language_name(code) for code in (document.language, document.translated_to) if code)
        facts = " · ".join(filter(None, (counted(len(editor.cues), "cue"), languages, self.keeper.state)))
        self.title.setText(document.title if is_open else "Editor")
        self.subtitle.setText(facts if is_open else self.keeper.state or _PURPOSE)
        for button, verb, label in (
            (self.undo_button, "Undo", editor.undo_label),
            (self.redo_button, "Redo", editor.redo_label),
        ):
            button.setEnabled(label is not None)
            button.setToolTip(kit.plain_tip(f"{verb}: {label}" if label else verb))
