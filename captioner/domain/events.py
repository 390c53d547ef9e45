"""What a running job tells whoever is listening."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from captioner.domain.transcript import Segment


@dataclass(frozen=True, slots=True)
class Event:
    """Base of all events. They cross process boundaries, so they must pickle."""


@dataclass(frozen=True, slots=True)
class Progress(Event):
    """`done` of `total` in any unit; no total means that the length is unknown."""

    task: str
    done: float = 0
    total: float | None = None


@dataclass(frozen=True, slots=True)
class Notice(Event):
    """Something the user should know that does not stop the job."""

    text: str


@dataclass(frozen=True, slots=True)
class Download(Event):
    """A download is about to start. The listener declines it by raising Cancelled."""

    name: str
    size_bytes: int
    licence: str

    @property
    def non_commercial(self) -> bool:
        return "-nc" in self.licence.lower()

    def __str__(self) -> str:
        terms = f"{self.licence}, non-commercial use only" if self.non_commercial else self.licence
        return f"{self.name}: {format_size(self.size_bytes)}, licence {terms}"


@dataclass(frozen=True, slots=True)
class Recognised(Event):
    """A segment of a file is ready."""

    segment: Segment


Listener = Callable[[Event], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def emit(event: Event) -> None:
    """Tell the listener, which may raise Cancelled. A new thread needs `contextvars.copy_context().run`."""
    if listener := _listener.get():
        listener(event)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the events of jobs run inside the block to `listener`. What it emits goes to the outer listener."""
    outer = _listener.get()

    def relay(event: Event) -> None:
        inner = _listener.set(outer)
        try:
            listener(event)
        finally:
            _listener.reset(inner)

    token = _listener.set(relay)
    try:
        yield
    finally:
        _listener.reset(token)


def format_size(size_bytes: float) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{max(size_bytes / 1e6, 1):.0f} MB"
