"""What needs attention: doubtful words, and broken rules with their fixes."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from captioner.domain.errors import UsageError
from captioner.editing.problems import Problem
from captioner.editing.words import Span, is_doubtful, spans
from captioner.gui import kit
from captioner.gui.editor.cue_form import CueForm
from captioner.gui.editor.tally import Tally
from captioner.gui.editor.workspace import Workspace

_CONTEXT_MS = 450  # a doubtful word is played with its neighbours


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}" if number else f"No {thing}s"


class Review(kit.Card):
    def __init__(self, space: Workspace, tally: Tally, form: CueForm) -> None:
        super().__init__()
        self._space, self._tally, self._form = space, tally, form
        self.problems: list[Problem] = []
        self.doubts = kit.button("", lambda: space.attempt(self.next_doubt), flat=True)
        self.faults = kit.button("", lambda: space.attempt(self.next_problem), flat=True)
        self.rules = kit.button("Rules", flat=True)
        for button, tip in ((self.doubts, "Play the next (F8)"), (self.faults, "Go to the next (F7)")):
            button.setToolTip(tip)
        self._list = kit.column(spacing=4)
        self._list.setContentsMargins(12, 0, 4, 0)
        area = kit.scrolled(kit.boxed(kit.column(self._list, None)))
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFixedHeight(4 * self.fontMetrics().height() + 10)
        self.body.setContentsMargins(4, 4, 4, 6)
        self.body.setSpacing(2)
        self.body.addLayout(kit.row(self.doubts, self.faults, None, self.rules, spacing=0))
        self.body.addWidget(area)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._shown: object = None
        self._checked: object = None
        tally.counted.connect(self._show_counts)
        space.selected.connect(self._show)
        space.edited.connect(self._show)
        self._show_counts(0, 0)

    def next_doubt(self, step: int = 1) -> None:
        """Select it, so that typing replaces it, and play it."""
        start, end = self._form.text.selection

        def ahead(span: Span) -> bool:
            at = span.bare[0]
            return at < start if step < 0 else at > start or at == start == end

        for count, row in enumerate(self._round(step)):
            if self._tally.of(row).doubts:
                found = [s for s in spans(self._space.cues[row]) if is_doubtful(s.word) and (count or ahead(s))]
                if found:
                    span = found[::step][0]
                    self._space.select(row, seek=False)
                    self._space.text_wanted.emit(False, *span.bare, True)
                    self._space.play_word(span.word, _CONTEXT_MS)
                    return
        raise UsageError("There are no doubtful words left.")

    def confirm_word(self) -> None:
        """The word at the cursor is right: go on to the next doubtful one."""
        at = self._form.text.selection[0]
        if word := sum(span.start <= at for span in spans(self._space.current())):
            self._space.editor.confirm_word(self._space.row, word - 1)
        self.next_doubt()

    def next_problem(self, step: int = 1) -> None:
        rows = list(self._round(step))[1:]
        if (row := next((row for row in rows if self._tally.of(row).broken), None)) is None:
            raise UsageError("No cue breaks the rules.")
        self._space.select(row)
        kit.announce(self, " ".join(self._tally.of(row).broken.values()))

    def fix_first(self) -> None:
        if not (fix := next((problem.fix for problem in self.problems if problem.fix), None)):
            raise UsageError("This cue has no problem that can be fixed for you.")
        self._space.editor.fix(fix)

    def _round(self, step: int) -> Iterator[int]:
        """Every row from the current one on, and that one again."""
        count = len(self._space.cues)
        return ((self._space.row + step * turn) % count for turn in range(count + bool(count)))

    def _show_counts(self, problems: int, doubts: int) -> None:
        for button, number, thing in ((self.doubts, doubts, "doubtful word"), (self.faults, problems, "problem")):
            button.setText(counted(number, thing))

    def _apply(self, number: int) -> None:
        if fix := self.problems[number].fix:
            self._space.editor.fix(fix)

    def _show(self) -> None:
        editor = self._space.editor
        if self._checked == (editor.display, self._space.row):
            return
        self._checked = editor.display, self._space.row
        name = editor.display.rules.profile.title
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 70)
        self.rules.setText(f"Rules: {short}".replace("&", "&&"))
        kit.named(self.rules, f"Rules: {name}", f"Cues are checked against the rules of {name}. Choose others.")
        self.problems = editor.problems(self._space.row) if self._space.cue else []
        shown = [(problem.message, problem.fix and problem.fix.label) for problem in self.problems], bool(editor.cues)
        if shown == self._shown:
            return
        self._shown = shown
        kit.clear(self._list)
        for number, problem in enumerate(self.problems):
            line = kit.row(kit.Glyph("warning", "error"), kit.label(problem.message, wrap=True))
            line.setStretch(1, 1)
            if problem.fix:
                line.addWidget(kit.button(problem.fix.label, partial(self._apply, number)))
            self._list.addLayout(line)
        if not editor.cues:
            self._list.addWidget(kit.label("Ctrl+R recognises the recording. F9 adds a cue.", "muted", wrap=True))
        elif not self.problems:
            self._list.addLayout(kit.row(kit.Glyph("check", "success"), kit.label("This cue keeps the rules."), None))
