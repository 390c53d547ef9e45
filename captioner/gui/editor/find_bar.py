"""Find and replace."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from captioner.domain.errors import UsageError
from captioner.editing.finding import Hit, Search
from captioner.gui import kit
from captioner.gui.editor.workspace import Workspace


class FindBar(QWidget):
    def __init__(self, space: Workspace) -> None:
        super().__init__()
        self._space = space
        self._hit: Hit | None = None
        self.wanted = kit.named(QLineEdit(placeholderText="Find"), "Find")
        self.new = kit.named(QLineEdit(placeholderText="Replace with"), "Replace with")
        self.case, self.whole, self.pattern = (QCheckBox(text) for text in ("Case", "Words", "Pattern"))
        kit.named(self.case, "Match case", "Match case")
        kit.named(self.whole, "Whole words", "Whole words only")
        kit.named(self.pattern, "Regular expression", r"A regular expression; write its groups as \1")
        self.result = kit.ElidedLabel(role="muted")
        layout = kit.row(
            self.wanted,
            kit.icon_button("up", "Find the previous", lambda: self.find_next(-1)),
            kit.icon_button("down", "Find the next", self.find_next),
            self.new,
            kit.button("Replace", lambda: space.attempt(self.replace_one)),
            kit.button("All", lambda: space.attempt(self.replace_all), name="Replace all"),
            *(self.case, self.whole, self.pattern, self.result),
            kit.icon_button("close", "Close find and replace", self.hide),
            spacing=4,
        )
        for place, stretch in ((0, 3), (3, 3), (9, 2)):
            layout.setStretch(place, stretch)
        self.setLayout(layout)
        self.wanted.returnPressed.connect(self.find_next)
        self.new.returnPressed.connect(lambda: space.attempt(self.replace_one))
        self.wanted.textChanged.connect(self._forget)
        space.opened.connect(self._forget)
        self.hide()

    @property
    def search(self) -> Search:
        return Search(self.wanted.text(), self.case.isChecked(), self.whole.isChecked(), self.pattern.isChecked())

    def present(self, text: str = "", replacing: bool = False) -> None:
        self.show()
        if text:
            self.wanted.setText(text.replace("\n", " "))
        box = self.new if replacing and self.wanted.text() else self.wanted
        box.setFocus()
        box.selectAll()

    def find_next(self, step: int = 1) -> None:
        if not self.wanted.text():
            self.present()
            return
        self.show()
        try:
            hits = list(self.search.hits(self._space.cues))
        except UsageError as error:
            self._space.refused.emit(str(error))
            return
        here = self._hit if self._hit and self._hit.cue == self._space.row else Hit(self._space.row, False, -1, -1)
        later = (hit for hit in hits[::step] if (hit > here if step > 0 else hit < here))
        self._hit = hit = next(later, hits[::step][0] if hits else None)
        self._say(f"{hits.index(hit) + 1:,} of {len(hits):,}" if hit else "Not found")
        if hit:
            self._space.select(hit.cue)
            self._space.text_wanted.emit(*hit[1:], self._space.typing)

    def replace_one(self) -> None:
        editor, hit = self._space.editor, self._hit
        if hit and hit.cue == self._space.row:
            before = editor.cues[hit.cue]
            editor.replace_text(self.search, self.new.text(), hit)
            sizes = [len(c.translation or "" if hit.in_translation else c.text) for c in (before, editor.cues[hit.cue])]
            end = hit.end + sizes[1] - sizes[0]  # what was put in is not searched again
            self._hit = hit._replace(start=end, end=end)
        self.find_next()

    def replace_all(self) -> None:
        count = self._space.editor.replace_text(self.search, self.new.text())
        self._hit = None
        self._say(f"{count:,} replaced" if count else "Not found")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
        super().keyPressEvent(event)

    def _forget(self) -> None:
        self._hit = None
        self.result.setText("")

    def _say(self, text: str) -> None:
        self.result.setText(text)
        kit.announce(self, text)
