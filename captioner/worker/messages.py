"""What the window and a worker say to each other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

Job = str | Callable[..., Any]  # a top-level function, or "module:function"


@dataclass(frozen=True)
class Remote:
    """Stands for a keyword argument that the worker makes, and whose methods `Call` calls while the job runs."""

    make: Callable[[], object]


@dataclass(frozen=True)
class Run:
    job: Job
    args: tuple[object, ...] = ()
    kwargs: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Call:
    method: str
    args: tuple[object, ...] = ()


@dataclass(frozen=True)
class Consent:
    """The answer to a Download event."""

    given: bool


@dataclass(frozen=True)
class Cancel:
    pass


@dataclass(frozen=True)
class Ending:
    """Every job ends with exactly one of these."""


@dataclass(frozen=True)
class Finished(Ending):
    result: Any


@dataclass(frozen=True)
class Failed(Ending):
    text: str


@dataclass(frozen=True)
class Stopped(Ending):
    pass
