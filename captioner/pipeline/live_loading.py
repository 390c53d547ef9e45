"""Models that turn out to be needed in the middle of a session, which must go on meanwhile."""

import threading
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager
from contextvars import copy_context

from captioner.domain.errors import Cancelled, explain
from captioner.domain.events import Download, Event, emit, listening
from captioner.domain.languages import language_name
from captioner.models.download import Unavailable
from captioner.pipeline.engine import Engine


def optional_downloads() -> AbstractContextManager[None]:
    """Inside the block, a download that the user declines is unavailable, and is not offered again."""
    declined: set[str] = set()

    def relay(event: Event) -> None:
        if not isinstance(event, Download):
            return emit(event)
        if event.name not in declined:
            try:
                return emit(event)
            except Cancelled:
                declined.add(event.name)
        raise Unavailable(f"{event.name} was not downloaded.")

    return listening(relay)


class Loader:
    """Loads each language's recogniser on a thread. Captions wait for it for `patience_s` at most."""

    def __init__(self, engine: Engine, patience_s: float | None = None) -> None:
        self._engine, self._patience_s = engine, patience_s
        self._loads: dict[str, Future[str]] = {}

    def trouble_with(self, language: str | None) -> str:
        """Why speech in this language cannot be recognised now; empty if it can."""
        if language is None:
            return ""
        if language not in self._loads:
            self._loads[language] = Future()
            threading.Thread(target=copy_context().run, args=[self._load, language], name="loader", daemon=True).start()
            wait([self._loads[language]], self._patience_s)
        cause = self._loads[language].result() if self._loads[language].done() else "Its model is on its way."
        return cause and f"The speech seems to be in {language_name(language)}, so captions may be wrong. {cause}"

    def _load(self, language: str) -> None:
        try:
            with optional_downloads():
                self._engine.recogniser(language)
        except Cancelled as cancelled:
            self._loads[language].set_exception(cancelled)
        except Exception as error:
            self._loads[language].set_result(explain(error))
        else:
            self._loads[language].set_result("")
