"""What a live session writes as it goes. A full disk is reported, and captions carry on."""

import textwrap
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from captioner.domain.errors import explain
from captioner.domain.events import Event, Notice, emit
from captioner.domain.live import Listening, Trouble
from captioner.domain.live_log import LiveLog
from captioner.domain.live_roll import Paragraph, Roll
from captioner.domain.text import is_unspaced
from captioner.domain.transcript import Transcript
from captioner.storage.files import check_output, write_atomically
from captioner.storage.sessions import Session

_OBS_LINES, _OBS_WIDTH = 2, 42


class Keeper:
    """Gathers the session, and journals it after `begin`."""

    def __init__(self, translated_to: str | None) -> None:
        self.session: Session | None = None
        self.log = LiveLog(translated_to)
        self.listened = False
        self.entry: Path | None = None
        self._translated_to = translated_to
        self._unwritten: list[Event] = []

    def begin(self, or_fail: bool) -> None:
        try:
            self.session = Session.begin(self._translated_to)
        except OSError as error:
            if or_fail:
                raise
            emit(Notice(f"This session cannot be saved. {explain(error)}"))

    def add(self, event: Event) -> None:
        self.listened |= isinstance(event, Listening)
        if not self.log.add(event) or not self.session:
            return
        failing = bool(self._unwritten)
        self._unwritten.append(event)
        try:
            while self._unwritten:
                self.session.record(self._unwritten[0])
                del self._unwritten[0]
        except OSError as error:
            if not failing:
                emit(Trouble("storage", f"Captions go on, but are not being saved. {explain(error)}"))
        else:
            if failing:
                emit(Trouble("storage", "The session is being saved again.", over=True))

    def finish(self) -> None:
        if self.session:
            if not self.listened:
                self.session.audio_path.unlink(missing_ok=True)
            self.entry = self.session.finish(self.log)


class RollingFile:
    """The last lines as plain text, for a text source in OBS. It is emptied when the session ends."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._roll = Roll()
        self._written: str | None = None
        self._failing = False

    def add(self, event: Event) -> None:
        if not self._roll.add(event) and self._written is not None:
            return
        try:
            self._write("\n".join([*_last_lines(self._roll.spoken), *_last_lines(self._roll.translated)]))
        except OSError as error:
            if not self._failing:
                emit(Trouble("obs", f"The text file for OBS cannot be written. {explain(error)}"))
            self._failing = True
        else:
            if self._failing:
                emit(Trouble("obs", "The text file for OBS is being written again.", over=True))
            self._failing = False

    def close(self) -> None:
        if self._written:
            with suppress(OSError):
                self._write("")

    def _write(self, text: str) -> None:
        if text != self._written:
            write_atomically(self._path, text, private=True)
            self._written = text


def _last_lines(paragraphs: Iterable[Paragraph]) -> list[str]:
    texts = [paragraph.text for paragraph in paragraphs][-_OBS_LINES:]
    wide = any(is_unspaced(letter) for text in texts for letter in text[:20])
    width = _OBS_WIDTH // 2 if wide else _OBS_WIDTH
    return [line for text in texts for line in textwrap.wrap(text, width, break_on_hyphens=False)][-_OBS_LINES:]


def export_session(transcript: Transcript, output: str | Path, show: str | None = None) -> Path:
    """Write a session in the format that the suffix names, for its owner's eyes only."""
    from captioner.subtitles.writing import format_of, render

    path = Path(output)
    check_output(path)
    write_atomically(path, render(transcript, format_of(path), show=show), private=True)
    return path
