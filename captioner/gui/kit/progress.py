"""What a running job is doing, how far it has come, and a way to stop it."""

import time

from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from captioner.domain.events import Event, Progress
from captioner.gui.kit.controls import ElidedLabel, button, label, named
from captioner.gui.kit.layouts import column, row
from captioner.gui.kit.running import Runner

_STEPS = 1000
_ESTIMATE_AFTER_S = 3


def time_left(seconds: float) -> str:
    if seconds < 55:
        return f"{max(5, round(seconds / 5) * 5)} s left"
    minutes = max(1, round(seconds / 60))
    return f"{minutes} min left" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min left"


class JobBar(QFrame):
    """Shows itself while its runner is busy."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.task, self.amount = ElidedLabel(role="strong"), label(role="muted")
        self.bar = named(QProgressBar(textVisible=False), "Progress")
        self.cancel_button = button("Cancel", runner.cancel)
        self._first: tuple[Progress, float] | None = None
        words = row(self.task, self.amount)
        words.setStretch(0, 1)
        layout = row(column(words, self.bar, spacing=5), self.cancel_button, spacing=16)
        layout.setStretch(0, 1)
        layout.setContentsMargins(16, 8, 10, 10)
        self.setLayout(layout)
        runner.heard.connect(self._hear)
        runner.busy_changed.connect(self._reset)
        runner.cancelling.connect(self._stopping)
        self.hide()

    def _reset(self, busy: bool) -> None:
        self.cancel_button.setEnabled(True)
        self._hear(Progress("Starting…"))
        self.setVisible(busy)

    def _stopping(self) -> None:
        self._hear(Progress("Stopping…"))
        self.cancel_button.setEnabled(False)

    def _hear(self, event: Event) -> None:
        if not isinstance(event, Progress) or not self.cancel_button.isEnabled():
            return
        if not self._first or event.task != self._first[0].task or event.done < self._first[0].done:
            self._first = event, time.monotonic()
        self.task.setText(event.task)
        self.bar.setRange(0, _STEPS if event.total else 0)
        if not event.total:
            self.amount.clear()
            return
        share = min(event.done / event.total, 1)
        gained, spent = event.done - self._first[0].done, time.monotonic() - self._first[1]
        known = gained > 0 and spent >= _ESTIMATE_AFTER_S and share < 1
        estimate = f" · {time_left((event.total - event.done) * spent / gained)}" if known else ""
        self.bar.setValue(round(share * _STEPS))
        self.amount.setText(f"{share:.0%}{estimate}")
