"""The runner that pages use: it asks the user before a job downloads anything."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from captioner.domain.events import Download, Event, format_size
from captioner.gui.kit import consent, quick_start
from captioner.gui.kit.controls import Action
from captioner.gui.kit.inventory import catalogue
from captioner.gui.kit.running import Runner
from captioner.worker.lanes import Lane
from captioner.worker.messages import Consent, Job, Run


class JobRunner(Runner):
    def __init__(self, parent: QObject | None = None, lane: Lane = "models") -> None:
        super().__init__(parent, lane)
        self.ask_before_download = True
        self._run = Run("")
        self._question: QDialog | None = None
        self._downloaded = False
        self.heard.connect(self._hear)
        self.cancelling.connect(self._withdraw_question)
        self.busy_changed.connect(self._tidy_up)

    def start(self, job: Job, /, *args: object, **kwargs: object) -> None:
        self._withdraw_question()
        self._run = Run(job, args, kwargs)
        super().start(job, *args, **kwargs)

    def _hear(self, event: Event) -> None:
        if not isinstance(event, Download):
            return
        self._downloaded = True
        if self.ask_before_download:
            parent = self.parent()
            window = parent if isinstance(parent, QWidget) else None
            self._question = consent.ask(window, event, self._answer, self._smaller(event))
        else:
            self._answer(True)

    def _answer(self, given: bool) -> None:
        self._question = None
        self._order(Consent(given))

    def _smaller(self, download: Download) -> Action | None:
        left_to_us = self._run.kwargs.get("model", "not a job that takes one") is None
        if not left_to_us or not (pair := quick_start.offer(self._run.kwargs)):
            return None
        default, small = pair
        if download.name not in (default.name, default.repo):
            return None
        size = "" if small.ready else f" ({format_size(small.size_bytes)})"
        return f"Start with the smaller {small.name}{size}", partial(self._restart_with, small.name)

    def _restart_with(self, model: str) -> None:
        self._question = None
        quick_start.accept(model)
        self.start(self._run.job, *self._run.args, **{**self._run.kwargs, "model": model})

    def _withdraw_question(self) -> None:
        if self._question:
            self._question.reject()

    def _tidy_up(self, busy: bool) -> None:
        self._withdraw_question()
        if self._downloaded and not busy:
            self._downloaded = False
            catalogue().refresh()
