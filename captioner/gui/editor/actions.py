"""Edits of the selection that need no dialog."""

from math import ceil

from PySide6.QtGui import QGuiApplication

from captioner.domain.errors import UsageError
from captioner.domain.text import split_words
from captioner.editing.retiming import index_at, on_frame
from captioner.editing.undo import Step
from captioner.editing.words import spans
from captioner.gui import kit
from captioner.gui.editor.cue_form import CueForm
from captioner.gui.editor.workspace import Workspace

_NEW_CUE_MS = 2000
_USUAL_RATE = 25


class Actions:
    def __init__(self, space: Workspace, form: CueForm) -> None:
        self._space, self._form = space, form

    def undo(self) -> None:
        self._show(self._space.editor.undo(), "Undone")

    def redo(self) -> None:
        self._show(self._space.editor.redo(), "Redone")

    def _show(self, step: Step | None, verb: str) -> None:
        """What changed must be in sight."""
        if step:
            kit.announce(self._form, f"{verb}: {step.label}")
            if (step.old or step.new) and not step.start <= self._space.row < step.start + len(step.new):
                self._space.select(step.start)

    def split(self) -> None:
        """At the cursor while typing, and otherwise at the playhead or in the middle."""
        space, found = self._space, spans(self._space.current())
        translated = None
        if self._form.text.hasFocus():
            word = self._form.text.word_at_cursor()
        elif (box := self._form.translation).hasFocus():
            translated, count = box.word_at_cursor(), len(split_words(box.text))
            word = min(max(round(len(found) * translated / count), 1), len(found) - 1) if 0 < translated < count else 0
        else:
            word = sum(span.word.start_ms + span.word.end_ms < 2 * space.playback.position_ms for span in found)
            word = word if 0 < word < len(found) else len(found) // 2
        space.editor.split(row := space.row, word, translated)
        space.select(row + 1, seek=not space.playback.playing)

    def merge(self) -> None:
        self._space.current()
        rows = self._space.rows
        self._space.editor.merge(rows[0], rows[-1] if len(rows) > 1 else None)
        self._space.select(rows[0], seek=False)

    def insert(self) -> None:
        """Over the marked stretch, or at the first free moment from the playhead on."""
        space, cues = self._space, self._space.cues
        gap = ceil(space.editor.display.rules.of(None).gap_ms)
        start = on_frame(space.playback.position_ms, space.editor.document.frame_rate)
        if (row := index_at(cues, start)) >= 0:
            start = max(start, cues[row].end_ms + gap)
        end = start + _NEW_CUE_MS
        if row + 1 < len(cues):  # where there is no room, it overlaps the next cue until it is moved
            end = max(min(end, cues[row + 1].start_ms - gap), start + 10 * gap, start + 200)
        space.select(space.editor.insert(*(space.span or (start, end))), seek=not space.playback.playing)
        self._form.text.setFocus()

    def delete(self) -> None:
        rows = self._space.rows
        self._space.editor.delete(rows)
        self._space.select(rows[0] if rows else 0, seek=False)

    def copy(self) -> None:
        QGuiApplication.clipboard().setText("\n\n".join(self._space.cues[row].text for row in self._space.rows))

    def italic(self) -> None:
        start, end = self._form.text.selection
        if self._form.text.hasFocus() and start < end:
            self._space.editor.toggle_italic_within(self._space.row, start, end)
        else:
            self._space.editor.toggle_italic(self._space.rows)

    def edge_to_playhead(self, is_end: bool) -> None:
        space, cue = self._space, self._space.current()
        time = on_frame(space.playback.position_ms, space.editor.document.frame_rate)
        if is_end and time <= cue.start_ms:
            raise UsageError("The playhead is not after the start of this cue. Move it on first.")
        if is_end:
            space.retime(space.row, end_ms=time)
        else:
            space.retime(space.row, time, cue.end_ms if time < cue.end_ms else time + cue.duration_ms)

    def nudge(self, is_end: bool, frames: int) -> None:
        space, cue = self._space, self._space.current()
        time = self._stepped(cue.end_ms if is_end else cue.start_ms, frames)
        space.retime(space.row, *((None, time) if is_end else (time, None)))

    def fit_to_words(self) -> None:
        self._space.editor.fit_to_words(self._space.rows)

    def step_frames(self, frames: int) -> None:
        self._space.playback.pause()
        self._space.playback.seek(self._stepped(self._space.playback.position_ms, frames))

    def skip(self, by_ms: int) -> None:
        self._space.playback.seek(self._space.playback.position_ms + by_ms)

    def _stepped(self, time_ms: int, frames: int) -> int:
        rate = self._space.editor.document.frame_rate
        return on_frame(time_ms + frames * 1000 / (rate or _USUAL_RATE), rate)
