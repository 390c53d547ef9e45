"""Getting documents and their recordings in, and keeping what was edited."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from captioner.domain.events import Event, Notice, listening
from captioner.editing.editor import Editor
from captioner.editing.opening import media_details
from captioner.editing.saving import Autosave
from captioner.gui import kit
from captioner.gui.editor.workspace import Workspace
from captioner.gui.kit.errands import courier
from captioner.jobs.waveform import Peaks
from captioner.storage import history
from captioner.storage.documents import SUFFIX, Document


class Keeper(QObject):
    """`state` says in a word or two whether the edits are safe."""

    state_changed = Signal()
    peaks_arrived = Signal(object)

    def __init__(self, page: kit.Page, space: Workspace) -> None:
        super().__init__(page)
        self._page, self._space = page, space
        self.autosave: Autosave | None = None
        self.state = ""
        self._stored_at: Path | None = None
        self._opening, self._offer = 0, ""
        self._waveform = page.job_runner("quick", shown=False)
        self._waveform.heard.connect(self._on_waveform)
        space.edited.connect(lambda: self._set_state("Not saved" if self.state == "Not saved" else "Saving…"))

    def open(
        self,
        path: Path,
        media: Path | None = None,
        resume: bool = True,
        at_ms: int | None = None,
        notices: Sequence[str] = (),
    ) -> None:
        if not self.may_leave():
            return
        self._opening += 1
        number, before, heard = self._opening, self.state, list[Event](map(Notice, notices))

        def read() -> Editor:
            with listening(heard.append):
                return Editor.open(path, media, resume)

        def done(editor: Editor) -> None:
            if number != self._opening:
                return
            self._page.banner.clear()
            if self.autosave and editor.saver.path == self._space.editor.saver.path and not media:
                self._set_state(before)  # it is open already, and keeps its undo
            elif self.may_leave():
                self._adopt(editor)
                self._greet(path, media, [event.text for event in heard if isinstance(event, Notice)])
            if at_ms is not None:
                self._space.go_to(at_ms)

        def failed(text: str) -> None:
            self._set_state(before)
            self._page.say(text, "error")

        self._set_state("Opening…")
        kit.in_background(self, read, done, failed)

    def offer_last(self) -> None:
        """With nothing open, offer the document that was edited last."""

        def done(entries: list[history.Entry]) -> None:
            last = next((entry for entry in entries if entry.details.last_edit_ms is not None), None)
            if last and not (self.autosave or self.state or self._page.banner.text):
                self._offer = f"You last edited {last.details.title}."
                self._page.say(self._offer, "info", ("Carry on", partial(self.open, last.path)))

        if self._page.banner.text == self._offer:
            self._page.banner.clear()
        if not self.autosave:
            kit.in_background(self, history.entries, done)

    def may_leave(self) -> bool:
        if not (failure := self.flush()):
            return True
        return kit.confirm(self._page, "Lose the last edits?", f"They could not be saved. {failure}", "Lose them")

    def flush(self) -> str | None:
        return self.autosave.flush() if self.autosave else None

    def close(self) -> None:
        """Without saving."""
        self._opening += 1
        self._adopt(None)

    def locate(self, media: Path | None = None) -> None:
        if media := media or kit.choose_file(self._page, "Locate the recording", kit.MEDIA_FILTER):
            self._page.banner.clear()
            with self._page.reporting():
                self._space.editor.note(**media_details(self._space.editor.document, media))
                self._load_media()

    def _adopt(self, editor: Editor | None) -> None:
        if self.autosave:
            self.autosave.stop()
        post = courier().post

        def tell(failure: str | None) -> None:
            post(lambda: self._on_saved(failure) if isValid(self) else None)

        self.autosave = Autosave(editor, editor.saver, tell) if editor else None
        self._stored_at = editor.saver.path if editor else None
        self._space.open(editor or Editor(Document(cues=())))
        self._set_state("Saved" if editor and editor.saver.path.exists() else "")
        self._load_media()

    def _greet(self, path: Path, media: Path | None, notices: list[str]) -> None:
        editor = self._space.editor
        if editor.document.media and not self._space.playback.media:
            text = f"The recording is no longer at {editor.document.media}."
            self._page.say("\n".join((text, *notices)), "warning", ("Locate it…", self.locate))
        elif notices:
            self._page.say("\n".join(notices), "warning")
        elif path.suffix.lower() != SUFFIX and editor.saver.path.exists():
            afresh = ("Open the file afresh", lambda: self.open(path, media, resume=False))
            self._page.say(f"{path.name} was opened from the history, with its word times and edits.", "info", afresh)

    def _load_media(self) -> None:
        document, stored = self._space.editor.document, self._space.editor.saver.path
        media = document.media if document.media and document.media.is_file() else None
        self._space.playback.load(media, document.track)
        self.peaks_arrived.emit(None)
        if media:
            folder = stored.parent if history.holds(stored) else None
            self._waveform.start("captioner.jobs.waveform:waveform", media, document.track, folder)
        else:
            self._waveform.cancel()

    def _on_waveform(self, event: Event) -> None:
        if isinstance(event, Peaks):
            self.peaks_arrived.emit(event.values)

    def _on_saved(self, failure: str | None) -> None:
        if not self.autosave:
            return
        if failure and self.state != "Not saved":
            self._page.say(f"Your edits are not being saved. {failure} You can export them elsewhere.", "error")
        elif not failure and self.state == "Not saved":
            self._page.banner.clear()
        if (path := self._space.editor.saver.path) != self._stored_at:
            self._stored_at = path
            self._page.say(
                "The document was changed elsewhere or cannot be written. Your edits now go to a copy in the history.",
                "warning",
            )
        if self.state != "Opening…":
            self._set_state("Not saved" if failure else "Saving…" if self.autosave.pending else "Saved")

    def _set_state(self, state: str) -> None:
        self.state = state
        self.state_changed.emit()
