"""The Live page."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from captioner.domain.events import Event, Progress
from captioner.domain.live import BOTH, Controls, Listening, Trouble
from captioner.gui import kit
from captioner.gui.live.displays import Displays
from captioner.gui.live.review import Review
from captioner.gui.live.setup import Setup
from captioner.gui.live.status import Meters, Troubles
from captioner.gui.live.tray import Tray
from captioner.storage.sessions import recover_sessions
from captioner_resources import SAMPLE_CLIP

IDLE, STARTING, LISTENING, PAUSED, FINISHING = "Not listening", "Getting ready", "Listening", "Paused", "Finishing"
_FINISH_MS = 5_000


class LivePage(kit.Page):
    def __init__(self) -> None:
        super().__init__("Live", "Captions as people speak.")
        self.state = IDLE
        self.runner = self.job_runner("live", shown=False)
        self.runner.heard.connect(self._on_event)
        self.runner.busy_changed.connect(lambda busy: None if busy else self._enter(IDLE))
        self.runner.failed.connect(self._on_failure)
        self.setup, self.displays = Setup(), Displays(self)
        self.review = Review(self, self.setup.choices)
        self.player = kit.ClipPlayer(self)
        self._sample = False
        self._translated_to: str | None = None
        self._add_actions()
        self._lay_out()
        self._enter(IDLE)
        self._offer_interrupted()

    def start(self, source: Path | None = None) -> None:
        """Caption a file at speaking pace, or else the chosen source."""
        if self.state == IDLE:
            with self.reporting():
                keywords = self.setup.keywords(source)
                self._sample, self._translated_to = source == SAMPLE_CLIP, keywords["translate_to"]
                if self._sample:
                    keywords["language"] = "en"
                self.banner.clear()
                self.runner.start("captioner.jobs.live:live", controls=kit.Remote(Controls), **keywords)
                self._enter(STARTING)

    def start_call(self) -> None:
        """The microphone alone would miss whatever is played through headphones."""
        kit.select(self.setup.source, BOTH)
        self.displays.overlay_action.setChecked(True)
        self.start()

    def stop(self) -> None:
        if self.state in (STARTING, FINISHING):
            self.runner.cancel()
        elif self.state != IDLE:
            self.runner.send("stop")
            self._enter(FINISHING)

    def toggle_pause(self) -> None:
        if self.state in (LISTENING, PAUSED):
            self.runner.send("pause" if self.state == LISTENING else "resume")
            self._enter(PAUSED if self.state == LISTENING else LISTENING)

    def open_files(self, paths: Sequence[Path]) -> None:
        self.start(paths[0])

    def visited(self) -> None:
        if self.state == IDLE:
            with self.reporting():
                self.setup.refresh()

    def unfinished(self) -> str | None:
        return "Live captions are running." if self.state != IDLE else super().unfinished()

    def stays_in_background(self) -> bool:
        return self.state != IDLE and self.displays.showing and Tray.isSystemTrayAvailable()

    def shut_down(self) -> None:
        if self.runner.busy and self.state != STARTING:
            self.runner.send("stop")
            finishing = QEventLoop(self)
            self.runner.busy_changed.connect(finishing.quit)
            QTimer.singleShot(_FINISH_MS, finishing, finishing.quit)
            finishing.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self.player.stop()
        self.displays.close()
        self.tray.hide()

    def _add_actions(self) -> None:
        self.start_action, self.pause_action = QAction(self), QAction(self)
        self.start_action.triggered.connect(lambda: self.start() if self.state == IDLE else self.stop())
        self.pause_action.triggered.connect(self.toggle_pause)
        self.displays.session_actions = [self.start_action, self.pause_action]
        self.displays.noted.connect(self.say)
        self.displays.overlay_action.toggled.connect(self._show_tray)
        self.tray = Tray(self, self.displays.session_actions, self.displays.actions)
        self.shortcut("Ctrl+Return", "Start or stop", self.start_action.trigger)
        self.shortcut("Ctrl+P", "Pause or resume", self.toggle_pause)
        self.shortcut("Ctrl+L", "Show or hide the overlay", self.displays.overlay_action.trigger)
        self.shortcut("F11", "Full screen", self.displays.show_room)
        self.shortcut("Ctrl+F", "Search", self.review.query.setFocus)
        self.shortcut("Ctrl+E", "Export", self.review.export)

    def _lay_out(self) -> None:
        self.display_button = kit.button("Overlay", icon="overlay", name="Overlay and full screen")
        self.display_button.setMenu(menu := QMenu(self.display_button))
        menu.addActions(self.displays.actions)
        self.pause_button = kit.button("", self.toggle_pause)
        self.start_button = kit.button("", self.start_action.trigger, primary=True)
        for button in (self.display_button, self.pause_button, self.start_button):
            self.header.addWidget(button)
        self.badge, self.meters, self.troubles = kit.Badge(), Meters(), Troubles()
        self.source_label = kit.ElidedLabel(role="muted")
        self.status = kit.boxed(status := kit.row(self.badge, self.source_label, self.meters, spacing=12))
        status.setStretch(1, 1)
        self.empty = kit.EmptyState(
            "live",
            "Captions appear here",
            "Follow a meeting or a lecture as it happens. In a call, both sides are captioned over its window.",
            [
                ("Start captions", self.start),
                ("Caption a call", self.start_call),
                ("Try a sample", lambda: self.start(SAMPLE_CLIP)),
            ],
        )
        self.stack, self.job_bar = kit.Stack(), kit.JobBar(self.runner)
        self.stack.addWidget(self.empty)
        self.stack.addWidget(self.review)
        for widget in (self.setup, self.status, self.troubles, self.stack, self.job_bar):
            self.body.addWidget(widget, widget is self.stack)

    def _enter(self, state: str) -> None:
        self.state, running = state, state in (LISTENING, PAUSED)
        for action, button, (text, icon) in (
            (self.start_action, self.start_button, ("Start", "record") if state == IDLE else ("Stop", "stop")),
            (self.pause_action, self.pause_button, ("Resume", "play") if state == PAUSED else ("Pause", "pause")),
        ):
            action.setText(f"{text} captions")
            button.setText(text)
            kit.set_icon(button, icon)
        self.pause_action.setEnabled(running)
        self.pause_button.setVisible(running)
        self.empty.setEnabled(state == IDLE)
        self.setup.setEnabled(state == IDLE)
        self.setup.setVisible(state in (IDLE, STARTING))
        self.status.setVisible(state not in (IDLE, STARTING))
        self.badge.set(state, "success" if state == LISTENING else "warning")
        kit.announce(self, state)
        if state != LISTENING:
            self.player.stop()
        if state == IDLE:
            self.troubles.clear()
            self.stack.setCurrentWidget(self.review if self.review.has_words else self.empty)
            self.source_label.clear()
            if self.window().isHidden() and self.tray.isVisible() and not self.displays.showing:
                self.tray.open_window()
        self._show_status()
        self._show_tray()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Listening):
            self.review.improver.cancel()
            self.review.begin(self._translated_to)
            self.displays.begin()
            self.stack.setCurrentWidget(self.review)
            self.source_label.setText(" and ".join(event.sources))
            self._enter(LISTENING)
            if self._sample:
                self.player.play(SAMPLE_CLIP)
        elif isinstance(event, Trouble):
            self.troubles.hear(event)
            self._show_status()
            if event.over and event.kind == "device":  # it may be another device now
                self.say(event.text)
        if self.state != STARTING:  # a model may be fetched when the language changes
            self.job_bar.setVisible(isinstance(event, Progress))
        self.meters.hear(event)
        self.review.hear(event)
        self.displays.hear(event)

    def _on_failure(self, text: str) -> None:
        self.displays.show_status(f"Captions have stopped. {text}")
        self._offer_interrupted(f"{text} ")

    def _show_status(self) -> None:
        self.displays.show_status(self.troubles.text.partition("\n")[0] if self.state == LISTENING else self.state)

    def _show_tray(self) -> None:
        wanted = self.state != IDLE or self.displays.overlay_action.isChecked() or self.window().isHidden()
        self.tray.setVisible(wanted and self.window() is not self and Tray.isSystemTrayAvailable())

    def _offer_interrupted(self, cause: str = "") -> None:
        def offer(entries: list[Path]) -> None:
            if entries:
                text = f"{cause}An interrupted session was recovered, and is in the history."
                self.say(
                    text, "error" if cause else "info", ("Open it", lambda: self.go("editor").open_files(entries[:1]))
                )

        kit.in_background(self, recover_sessions, offer, lambda text: self.say(text, "error"))
