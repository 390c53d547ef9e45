"""Live sessions on disk: a private folder each, with a journal and, if asked for, the sound."""

import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from captioner.domain.errors import CaptionerError
from captioner.domain.events import Event
from captioner.domain.live import THEM, YOU, Enriched, Final, Gap, Utterance
from captioner.domain.live_log import LiveLog
from captioner.domain.transcript import Transcript
from captioner.storage.folders import data_folder
from captioner.storage.journal import Journal, Record, segment_from, segment_record
from captioner.storage.processes import is_running, process_mark
from captioner.storage.settings import Settings

_AUDIO_FILES = {None: "audio.wav", THEM: "them.wav", YOU: "you.wav"}


class SessionSettings(Settings):
    section: ClassVar[str] = "sessions"
    keep: bool = True
    retention_days: int | None = Field(default=None, ge=1)  # None keeps sessions until they are deleted


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self._journal = Journal(folder / "journal.jsonl")
        self._second_pass = Journal(folder / "second-pass.jsonl")
        self._open_marker = folder / "open"  # names the process that writes the session

    @classmethod
    def begin(cls, source: str, translated_to: str | None = None) -> "Session":
        now = datetime.now().astimezone()
        session = cls(data_folder("sessions", f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"))
        session._open_marker.touch(0o600)
        session._open_marker.write_text(process_mark())
        session._journal.append({"type": "start", "at": now.isoformat(), "source": source, "into": translated_to})
        return session

    def record(self, event: Event) -> None:
        if record := _record_of(event):
            self._journal.append(record)

    def close(self) -> None:
        """No longer running, nor to be offered as interrupted."""
        self._open_marker.unlink(missing_ok=True)

    def remove(self) -> None:
        if self.running:
            raise CaptionerError(f"The session {self.id} is still running. Stop it first.")
        shutil.rmtree(self.folder)

    @property
    def running(self) -> bool:
        with suppress(FileNotFoundError):
            return is_running(self._open_marker.read_text())
        return False

    @property
    def interrupted(self) -> bool:
        return self._open_marker.exists() and not self.running

    def abandon(self) -> None:
        """Count as interrupted, although the process lives on."""
        self._open_marker.write_text("")

    @property
    def started(self) -> datetime:
        at = self._start.get("at")
        return datetime.fromisoformat(at) if at else datetime.fromtimestamp(self.folder.stat().st_mtime).astimezone()

    @property
    def title(self) -> str:
        return f"Live captions, {self.started:%Y-%m-%d %H:%M}"

    @property
    def source(self) -> str:
        return str(self._start.get("source", ""))

    def audio_path(self, source: str | None) -> Path:
        return self.folder / _AUDIO_FILES[source]

    @property
    def recordings(self) -> dict[str | None, Path]:
        """The kept sound of each source."""
        return {source: path for source in _AUDIO_FILES if (path := self.audio_path(source)).exists()}

    @property
    def media(self) -> Path | None:
        return next(iter(self.recordings.values()), None)

    def events(self) -> list[Event]:
        return [event for record in self._journal.read() if (event := _event_of(record))]

    def transcript(self) -> Transcript:
        """That of the second pass if there was one, or else the live captions."""
        if passes := self._second_pass.read():
            return Transcript(**passes[-1] | {"segments": tuple(map(segment_from, passes[-1]["segments"]))})
        log = LiveLog(self._start.get("into"))
        for event in self.events():
            log.add(event)
        return log.transcript()

    def store_second_pass(self, transcript: Transcript) -> None:
        self._second_pass.append(asdict(transcript))

    @cached_property
    def _start(self) -> Record:
        return next(iter(self._journal.read()), {})


def stored_sessions() -> list[Session]:
    """The newest first. Those past the retention setting are deleted on the way."""
    days, sessions = SessionSettings.load().retention_days, []
    for journal in sorted(data_folder("sessions").glob("*/journal.jsonl"), reverse=True):
        session = Session(journal.parent)
        with suppress(FileNotFoundError):  # another process has just deleted it
            if days and time.time() - journal.stat().st_mtime > days * 86_400 and not session.running:
                session.remove()
            else:
                sessions.append(session)
    return sessions


def find_session(wanted: str) -> Session:
    """By its id, or 'last' for the newest."""
    for session in stored_sessions():
        if wanted in (session.id, "last"):
            return session
    raise CaptionerError(f"There is no live session '{wanted}'. 'captioner sessions' lists those that are kept.")


def _record_of(event: Event) -> Record | None:
    match event:
        case Final():
            return {"type": "final", "segment": segment_record(event.segment), "source": event.source}
        case Utterance():
            times = {"start_ms": event.start_ms, "end_ms": event.end_ms, "inference_ms": event.inference_ms}
            return {"type": "utterance", **times, "source": event.source}
        case Enriched():
            return {"type": "enriched", **asdict(event)}
        case Gap():
            return {"type": "gap", **asdict(event)}
    return None


def _event_of(record: Record) -> Event | None:
    match record["type"]:
        case "final":
            return Final(segment_from(record["segment"]), record["source"])
        case "utterance":
            return Utterance(record["start_ms"], record["end_ms"], record["inference_ms"], record["source"])
        case "enriched":
            return Enriched(record["start_ms"], tuple(map(segment_from, record["segments"])), record["source"])
        case "gap":
            return Gap(record["start_ms"], record["end_ms"], record["reason"], record["source"])
    return None
