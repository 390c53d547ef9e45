"""Listen, rate, correct. Every step is saved at once, and all of it works from the keyboard."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QStackedWidget, QTableView, QWidget

from captioner.corpus.clips import RATINGS, Clip
from captioner.corpus.review import renamed, reviewed
from captioner.domain.errors import UsageError
from captioner.gui import kit
from captioner.gui.corpus.clip_form import ClipForm
from captioner.gui.corpus.clip_list import FILTERS, ClipList

_SHORT_NAMES = {5: "Perfect", 4: "Minor", 3: "Moderate", 2: "Gaps", 1: "Redo"}
_WIDE, _ROOMY = 800, 660  # in a smaller window, the ratings' meanings are left to their tooltips
_HINT = "1–5 rate · Space plays · E edits, Enter confirms · X rejects · Ctrl+Z undoes"


class Verifying(QWidget):
    def __init__(self, page: kit.Page, clips: ClipList) -> None:
        super().__init__()
        self._page, self._clips = page, clips
        self._place: int | None = None  # of the clip in the form
        self._undo: list[tuple[int, dict[int, Clip]]] = []  # the clip in the form, and all that changed
        self._speaker = ""  # as it was when the clip came into the form
        self._typed = False  # the last step to undo is typing in this clip
        self.player = kit.ClipPlayer(self)
        self._typing = QTimer(self, singleShot=True, interval=500)
        self._searching = QTimer(self, singleShot=True, interval=200)
        self._lay_out()
        self._add_keys()
        clips.opened.connect(self._opened)
        self.filter.currentIndexChanged.connect(self._refill)
        self.search.textChanged.connect(lambda: self._searching.start())
        self._searching.timeout.connect(self._refill)
        self.table.selectionModel().currentRowChanged.connect(self._moved)
        self.form.edited.connect(lambda: self._typing.start())
        self.form.confirmed.connect(self.confirm)
        self.form.rename.clicked.connect(self.rename_speaker)
        self._typing.timeout.connect(self.save_edits)
        self.player.failed.connect(partial(page.say, kind="warning"))
        self.player.playing_changed.connect(lambda playing: kit.set_icon(self._play, "stop" if playing else "play"))

    @property
    def clip(self) -> Clip | None:
        return None if self._place is None else self._clips.clips[self._place]

    def rate(self, rating: int) -> None:
        if self._review(rating=rating):
            self._go_on()

    def confirm(self) -> None:
        if self._review():
            self._go_on()

    def reject(self) -> None:
        if self.clip and self._review(rejected=not self.clip.rejected) and self.clip.rejected:
            self._go_on()

    def undo(self) -> None:
        self.save_edits()
        with self._page.reporting():
            if self._undo:
                place, before = self._undo[-1]
                self._clips.save(before)
                self._undo.pop()
                self._place = None
                if self._clips.row_of(place) is None:
                    self.search.clear()
                    self.filter.setCurrentText("All clips")
                    self._refill()
                self.table.selectRow(self._clips.row_of(place) or 0)
                self._show(place)

    def rename_speaker(self) -> None:
        """The speaker's other clips take the name that this one was given."""
        self.save_edits()
        with self._page.reporting():
            if self._place is not None and self.clip:
                others = renamed(self._clips.clips, self._speaker, self.clip.speaker)
                self._undo.append((self._place, self._clips.save(others)))
                self._speaker, self._typed = self.clip.speaker, False
                self.table.setFocus()
                self._describe()

    def play(self) -> None:
        if self.player.playing:
            self.player.stop()
        elif self.clip:
            self.player.play(self.clip.audio)

    def save_edits(self) -> None:
        """A text that is empty for the moment is not saved."""
        with self._page.reporting(), suppress(UsageError):
            self._save(typed=True)

    def rest(self) -> None:
        self.save_edits()
        self.player.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scale.setVisible(self.window().height() >= _ROOMY)
        for rating, button in self.ratings.items():
            button.setText(f"{rating} {_SHORT_NAMES[rating]}" if self.window().width() >= _WIDE else str(rating))

    def _review(self, **verdict: Any) -> bool:
        with self._page.reporting():
            self._save(typed=False, **verdict)
            if self._page.banner.kind == "error":
                self._page.banner.clear()
            return self.clip is not None
        return False

    def _save(self, typed: bool, **verdict: Any) -> None:
        self._typing.stop()
        if self._place is None or (before := self.clip) is None:
            return
        verdict.update(self.form.values())
        after = reviewed(before, **verdict)
        if after != before:
            self._clips.save({self._place: after})
            if not (typed and self._typed):
                self._undo.append((self._place, {self._place: before}))
            self._typed = typed
            self._describe()

    def _go_on(self) -> None:
        """To the next clip, once this one is settled."""
        assert self.clip
        if self.clip.needs_correction:
            self.form.begin_editing()
            kit.announce(self, self.hint.text())
            return
        self.table.setFocus()
        row = self.table.currentIndex().row() + 1
        if (self.clip.verified or self.clip.rejected) and row < self._clips.rowCount():
            self.table.selectRow(row)
        elif not (self._clips.states["draft"] or self._clips.states["needs correction"]):
            self.hint.setText("Every clip has been reviewed. Split the corpus next.")

    def _opened(self) -> None:
        self._place, self._undo = None, []
        self.form.show_translation(pairs := any(clip.translation for clip in self._clips.clips))
        scale = RATINGS if pairs else RATINGS | {1: "Needs rewriting"}
        self._scale.setText(" · ".join(f"{rating}\u00a0{words.lower()}" for rating, words in sorted(scale.items())))
        waiting = self._clips.states["draft"] or self._clips.states["needs correction"]
        self.filter.setCurrentText("To review" if waiting else "All clips")
        self._refill()

    def _refill(self) -> None:
        self.rest()
        self._searching.stop()
        self._clips.show_only(self.filter.currentText(), self.search.text())
        self._show(None)
        self.table.selectRow(0)

    def _moved(self, index: QModelIndex) -> None:
        moved_on = self._place is not None
        self.rest()
        self._show(self._clips.place(index.row()) if index.isValid() else None)
        if moved_on and self.autoplay.isChecked():
            self.play()

    def _show(self, place: int | None) -> None:
        self._place, self._typed = place, False
        self._side.setCurrentIndex(int(place is None))
        if self.clip:
            self._speaker = self.clip.speaker
            self.form.fill(self.clip)
        self._describe()

    def _describe(self) -> None:
        states = self._clips.states
        waiting = states["draft"] + states["needs correction"]
        self.count.setText(f"{waiting:,} to review · {states['verified']:,} verified · {states['rejected']:,} rejected")
        self._undo_button.setEnabled(bool(self._undo))
        if clip := self.clip:
            self.form.describe(clip)
            named = clip.speaker not in ("", self._speaker)
            self.form.offer_renaming(len(renamed(self._clips.clips, self._speaker, clip.speaker)) if named else 0)
            self._reject.setText("Restore" if clip.rejected else "Reject")
            self.hint.setText("Under 3: correct the text, then press Enter." if clip.needs_correction else _HINT)
            for rating, button in self.ratings.items():
                kit.restyle(button, "role", "primary" if rating == clip.rating else "")

    def _lay_out(self) -> None:
        self.filter = kit.named(kit.combo({name: name for name in FILTERS}), "Clips to show")
        self.search = kit.named(QLineEdit(placeholderText="Search"), "Search the clips")
        self.table = QTableView()
        self.table.setModel(self._clips)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        kit.style_table(self.table, "Clips")
        self.table.setColumnWidth(0, self.fontMetrics().horizontalAdvance("To correct · 2") + 32)
        self.count, self.hint = kit.ElidedLabel(role="muted"), kit.ElidedLabel(_HINT, "muted")
        self._play = kit.button("Play", self.play, icon="play")
        self.form = ClipForm(self._play)
        self.ratings = {
            rating: kit.named(kit.button(str(rating), partial(self.rate, rating)), f"Rate {rating}", words)
            for rating, words in sorted(RATINGS.items())
        }
        self._reject = kit.button("Reject", self.reject, danger=True)
        self._undo_button = kit.button("Undo", self.undo, icon="undo")
        self.autoplay = QCheckBox("Play each clip")
        self.autoplay.setChecked(True)
        self._scale = kit.label(role="muted", wrap=True)
        card = kit.Card()
        card.body.setSpacing(7)
        card.body.addWidget(self.form, 1)
        card.body.addLayout(kit.row(*self.ratings.values(), spacing=6))
        card.body.addWidget(self._scale)
        card.body.addLayout(kit.row(self.autoplay, None, self._undo_button, self._reject))
        self._side = QStackedWidget()
        self._side.addWidget(card)
        self._side.addWidget(kit.EmptyState("check", "No clips here", "Choose another filter, or clear the search."))
        left = kit.column(kit.row(self.filter, self.search), self.table, self.count)
        layout = kit.row(left, kit.column(self._side, self.hint), spacing=14)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def _add_keys(self) -> None:
        def add(keys: str, description: str, act: Callable[[], object], owner: QWidget = self) -> QShortcut:
            shortcut = self._page.shortcut(keys, description, act)
            shortcut.setParent(owner)  # so that it rests while another tab shows
            shortcut.setAutoRepeat(False)
            return shortcut

        for rating, words in RATINGS.items():
            shortcut = add(str(rating), f"{words} (Alt+{rating} while typing)", partial(self.rate, rating))
            shortcut.setKeys([QKeySequence(str(rating)), QKeySequence(f"Alt+{rating}")])
        add("Space", "Play or stop", self.play, self.table).setContext(Qt.ShortcutContext.WidgetShortcut)
        add("Ctrl+Space", "Play or stop while typing", self.play)
        add("E", "Edit the text", self.form.begin_editing)
        add("Escape", "Back to the list", self.table.setFocus)
        add("X", "Reject or restore", self.reject)
        add("Ctrl+Z", "Undo the last review", self.undo)
