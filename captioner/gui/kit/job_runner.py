"""The runner that pages use: it asks the user before a job downloads anything."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from captioner.domain.events import Download, Event, format_size
from captioner.gui.kit import consent, quick_start
from captioner.gui.kit.controls import Action
from captioner.gui.kit.inventory import catalogue
from captioner.gui.kit.running import Runner
from captioner.worker.lanes import Lane
from captioner.worker.messages import Consent, Job, Run

if TYPE_CHECKING:
    from captioner.jobs.models import ModelEntry


class JobRunner(Runner):
    def __init__(self, parent: QObject | None = None, lane: Lane = "models") -> None:
        super().__init__(parent, lane)
        self.ask_before_download = True
        self._run = Run("")
        self._question: QDialog | None = None
        self._agreed: ModelEntry | None = None
        self._fetched: list[str] = []  # by this job, so the catalogue does not know yet
        self.heard.connect(self._hear)
        self.cancelling.connect(self._withdraw_question)
        self.busy_changed.connect(self._tidy_up)

    def start(self, job: Job, /, *args: object, **kwargs: object) -> None:
        self._withdraw_question()
        self._run, self._agreed = Run(job, args, kwargs), None
        super().start(job, *args, **kwargs)

    def _hear(self, event: Event) -> None:
        if not isinstance(event, Download):
            return
        self._fetched.append(event.name)
        if self.ask_before_download and not (self._agreed and self._agreed.is_called(event.name)):
            parent = self.parent()
            window = parent if isinstance(parent, QWidget) else None
            self._question = consent.ask(window, event, self._answer, *self._advice(event))
        else:
            self._answer(True)

    def _answer(self, given: bool) -> None:
        self._question = None
        self._order(Consent(given))

    def _advice(self, download: Download) -> tuple[str, Action | None]:
        """Why a model that the user did not choose is needed, and perhaps a third choice."""
        choices = self._run.kwargs
        if "model" not in choices:
            return "", None
        pair = None if choices["model"] else quick_start.offer(choices)
        if pair and pair[0].is_called(download.name):
            small = pair[1]
            here = small.ready or any(map(small.is_called, self._fetched))
            cost = "already here" if here else f"{format_size(small.size_bytes)}, licence {small.licence}"
            advice = f"For a quick start, the less accurate {small.name} ({cost}) can stand in for now."
            return advice, (f"Start with {small.name}", partial(self._restart_with, small))
        detector = max(catalogue().models, key=lambda entry: entry.detector_rank, default=None)
        chosen = choices.get("language") or (detector and detector.is_called(str(choices["model"])))
        if chosen or not (detector and detector.is_called(download.name)):
            return "", None
        advice = "It finds out which language is spoken, and is not needed if you choose the language yourself."
        if pair:
            size = format_size(pair[0].size_bytes)
            advice += (
                f" You are then asked about the best model for that language: for English, {pair[0].name} ({size})."
            )
        return advice, None

    def _restart_with(self, model: "ModelEntry") -> None:
        self._question = None
        quick_start.accept(model.name)
        self.start(self._run.job, *self._run.args, **{**self._run.kwargs, "model": model.name})
        self._agreed = model

    def _withdraw_question(self) -> None:
        if self._question:
            self._question.reject()

    def _tidy_up(self, busy: bool) -> None:
        self._withdraw_question()
        if self._fetched and not busy:
            self._fetched.clear()
            catalogue().refresh()
