"""One model: what it is, what it costs to have, and what can be done with it."""

from PySide6.QtWidgets import QWidget

from captioner.domain.events import format_size
from captioner.gui import kit
from captioner.jobs.models import ModelEntry
from captioner.worker import lanes


class ModelRow(QWidget):
    def __init__(self, page: kit.Page, entry: ModelEntry, is_default: bool) -> None:
        super().__init__()
        self._page, self.entry = page, entry
        self.runner = page.job_runner("downloads", shown=False)
        self.runner.ask_before_download = entry.non_commercial or entry.by_id  # else the row has said it all
        self.runner.busy_changed.connect(self._hold_focus)  # before the progress bar hears of it
        self.runner.cancelling.connect(self._hold_focus)
        self._outcome = ""
        self.state, self.facts = kit.Badge(), kit.label(role="muted", wrap=True)
        self.download_button = kit.button("Download", self.download, icon="download")
        self.remove_button = kit.icon_button("trash", f"Remove {entry.name}", self.remove)
        self.progress = kit.JobBar(self.runner)
        self.runner.busy_changed.connect(self._on_busy)
        self.runner.finished.connect(self._on_done)
        self.setAccessibleName(entry.name)
        name = kit.row(kit.ElidedLabel(entry.name, "strong"))
        if is_default:
            name.addWidget(kit.Badge("Default", "info"))
        if entry.non_commercial:
            name.addWidget(kit.Badge("Non-commercial use only", "warning"))
        name.addStretch(1)
        about = kit.column(name, *([kit.ElidedLabel(entry.summary)] if entry.summary else []), self.facts, spacing=1)
        line = kit.row(about, self.state, self.download_button, self.remove_button)
        line.setStretch(0, 1)
        self.setLayout(kit.column(kit.rule(), line, self.progress, spacing=10))
        self.show_entry(entry)

    def show_entry(self, entry: ModelEntry) -> None:
        self.entry, idle = entry, not self.runner.busy
        self._hold_focus()
        size = format_size(entry.size_bytes) if entry.size_bytes else ""
        licence = "" if entry.folder or entry.by_id else f"Licence: {entry.licence}"
        self.facts.setText("  ·  ".join(filter(None, (size, entry.language_summary, licence))))
        if entry.folder:
            self.state.set(*(("Your folder", "success") if entry.ready else ("Unusable", "error")))
        elif entry.ready:
            self.state.set(*(("Downloaded", "success") if entry.downloadable else ("Nothing to download", "neutral")))
        else:
            self.state.set(f"{format_size(entry.partial_bytes)} so far")
        verb = "Resume" if entry.partial_bytes else "Download"
        self.download_button.setText(verb)
        self.download_button.setAccessibleName(f"{verb} {entry.name}")
        self.download_button.setAccessibleDescription(self.facts.text())
        present = bool(entry.ready or entry.partial_bytes or entry.folder)
        self.state.setVisible(idle and present)
        self.download_button.setVisible(idle and entry.downloadable and not entry.ready)
        self.remove_button.setVisible(idle and present and bool(entry.downloadable or entry.folder))
        if self.window().focusWidget() is self:
            for button in (self.remove_button, self.download_button, self.progress.cancel_button):
                if button.isVisible() and button.isEnabled():
                    button.setFocus()

    def download(self) -> None:
        if not self.runner.busy:
            self._outcome = f"{self.entry.name} is ready, and now works without a network."
            self.runner.start("captioner.jobs.models:download_model", self.entry.name)

    def remove(self) -> None:
        entry = self.entry
        effect = (
            "It is taken off this list. The folder and its files stay where they are."
            if entry.folder
            else "Its files are deleted from the Hugging Face cache, which other programs may share. "
            "You can download it again."
        )
        if kit.confirm(self, f"Remove {entry.name}?", effect, "Remove"):
            lanes.close_idle()
            self._outcome = f"{entry.name} was removed."
            self.runner.start("captioner.jobs.models:remove_model", entry.folder or entry.name)

    def _hold_focus(self) -> None:
        """When a button goes, Qt moves on to the next model's, where a second Enter would download that too."""
        if self.isAncestorOf(self.window().focusWidget()):
            self.setFocus()

    def _on_busy(self, busy: bool) -> None:
        self.show_entry(self.entry)
        if not busy:
            kit.catalogue().refresh()

    def _on_done(self) -> None:
        self._page.say(self._outcome, "success")
