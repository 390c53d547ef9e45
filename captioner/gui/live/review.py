"""The scrollback with its search, and what can be done with a session."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from captioner.domain.events import Event
from captioner.domain.live import Kept
from captioner.domain.transcript import Transcript
from captioner.gui import kit
from captioner.gui.live.scrollback import Scrollback

_FORMATS = "SubRip (*.srt);;WebVTT (*.vtt);;Text (*.txt);;Other subtitles (*.ass *.ttml *.tsv *.json)"


class Review(QWidget):
    def __init__(self, page: kit.Page, choices: kit.ChoicesForm) -> None:
        super().__init__()
        self._page, self._choices = page, choices
        self.entry: Path | None = None
        self._improved: Transcript | None = None
        self.scrollback = Scrollback()
        self.query = kit.named(QLineEdit(placeholderText="Search"), "Search the captions")
        self.query.setMaximumWidth(220)
        self.query.textChanged.connect(lambda: self.search(again=False))
        self.query.returnPressed.connect(self.search)
        self.outcome = kit.ElidedLabel(role="muted")
        self.timings = kit.named(QCheckBox("Timings"), "Timings", "Each utterance's duration and inference time")
        self.timings.toggled.connect(self.scrollback.show_timings)
        self.latest_button = kit.button("Latest", self.scrollback.follow, icon="down", flat=True)
        self.latest_button.hide()
        self.scrollback.following_changed.connect(self.latest_button.setHidden)
        self.improve_button = kit.button("Second pass", self.improve, icon="refresh")
        kit.named(self.improve_button, "Second pass", "Recognise the kept sound again, more accurately")
        self.edit_button = kit.button("Edit", self.edit, icon="editor", name="Open in the editor")
        self.export_button = kit.button("Export…", self.export, icon="export")
        previous = kit.icon_button("up", "Previous match", lambda: self.search(backwards=True))
        finding = kit.row(self.query, previous, kit.icon_button("down", "Next match", self.search), spacing=2)
        buttons = (self.latest_button, self.timings, self.improve_button, self.edit_button, self.export_button)
        foot = kit.row(finding, self.outcome, None, *buttons)
        self.setLayout(kit.column(self.scrollback, foot))
        self.exporter, self.improver = page.job_runner("quick", shown=False), page.job_runner()
        self.exporter.finished.connect(self._exported)
        self.improver.heard.connect(self._kept)
        self.improver.finished.connect(self._finished_pass)
        self.improver.busy_changed.connect(self.improve_button.setDisabled)
        self.begin(None)

    @property
    def has_words(self) -> bool:
        return any(line.words for line in self.scrollback.log.lines)

    def begin(self, translated_to: str | None) -> None:
        self.entry = self._improved = None
        self.scrollback.begin(translated_to)
        self.improve_button.hide()
        self.edit_button.hide()

    def hear(self, event: Event) -> None:
        self.scrollback.hear(event)
        self._kept(event)

    def search(self, backwards: bool = False, again: bool = True) -> None:
        text = self.query.text()
        if not text:
            self.scrollback.follow()
        found = not text or self.scrollback.search(text, backwards=backwards, again=again)
        self.outcome.setText("" if found else "No match")

    def export(self) -> None:
        if not self.has_words:
            self._page.say("Nothing has been said yet.")
        elif path := kit.choose_save(self, "Export the session", Path("Live captions.srt"), _FORMATS):
            transcript = self._improved or self.scrollback.log.transcript()
            show = "both" if transcript.translated_to else None
            self.exporter.start("captioner.jobs.live_keeping:export_session", transcript, path, show)

    def edit(self) -> None:
        self._page.go("editor").open_files([self.entry])

    def improve(self) -> None:
        self.improver.start("captioner.jobs.second_pass:second_pass", self.entry, **self._choices.values())

    def _kept(self, event: Event) -> None:
        if isinstance(event, Kept):
            self.entry = event.entry
            self.edit_button.show()
            self.improve_button.setVisible(event.has_audio)

    def _exported(self, path: Path) -> None:
        self._page.say(f"Saved {path.name}.", "success", ("Show the folder", lambda: kit.reveal(path)))

    def _finished_pass(self, transcript: Transcript) -> None:
        self._improved = transcript
        self._page.say("The second pass is in the history. Edit and Export now use it.", "success", ("Edit", self.edit))
