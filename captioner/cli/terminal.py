"""Shows progress and notices on standard error."""

import sys
import time
from typing import TYPE_CHECKING, Self

from captioner.domain.events import Download, Event, Notice, Progress

if TYPE_CHECKING:
    import rich.progress

_CONTROLS = dict.fromkeys((*range(9), *range(11, 32), *range(127, 160)), "\ufffd")
_LOG_EVERY_S = 10


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return text.translate(_CONTROLS)


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


class Terminal:
    """A listener: a bar on a terminal, or an occasional line in a log. The bar goes when its task is complete."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        self._task = ""
        self._logged_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._clear()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress):
            (self._draw if sys.stderr.isatty() else self._log)(event)
            return
        if isinstance(event, Notice | Download):
            self._clear()
            complain(event.text if isinstance(event, Notice) else f"Downloading {event}.")

    def _log(self, event: Progress) -> None:
        if time.monotonic() - self._logged_at >= _LOG_EVERY_S:
            self._logged_at = time.monotonic()
            complain(f"{event.task}: {min(event.done / event.total, 1):.0%}" if event.total else event.task)

    def _draw(self, event: Progress) -> None:
        from rich import console, progress

        complete = event.total is not None and event.done >= event.total
        if complete or event.task != self._task:
            self._clear()
        if complete:
            return
        if self._bar is None:
            self._task = event.task
            self._bar = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                *progress.Progress.get_default_columns()[1:],
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            self._bar.add_task(printable(event.task), total=event.total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=event.done, total=event.total)

    def _clear(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
