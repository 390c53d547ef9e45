"""A running live session on disk. It moves into the history when it ends, or at the next start after a kill."""

import secrets
import shutil
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from captioner.domain.errors import CaptionerError, explain
from captioner.domain.events import Event, Notice, emit
from captioner.domain.live import Enriched, Final, Gap, Utterance
from captioner.domain.live_log import LiveLog
from captioner.storage import history
from captioner.storage.folders import data_folder
from captioner.storage.journal import Journal, Record, segment_from, segment_record
from captioner.storage.processes import is_running, process_mark
from captioner.storage.settings import Settings


class SessionSettings(Settings):
    section: ClassVar[str] = "sessions"
    keep: bool = True
    retention_days: int | None = Field(default=None, ge=1)  # None keeps sessions until they are deleted


class Session:
    """The folder is named after the session and the process that writes it."""

    def __init__(self, folder: Path) -> None:
        self.name, _, self.writer = folder.name.partition(".")
        self.audio_path = folder / "recording.wav"
        self._folder = folder
        self._journal = Journal(folder / "journal.jsonl")

    @classmethod
    def begin(cls, translated_to: str | None = None) -> "Session":
        session = cls(data_folder("sessions", f"{secrets.token_hex(4)}.{process_mark()}"))
        session._journal.append({"type": "start", "at": datetime.now().astimezone().isoformat(), "into": translated_to})
        return session

    def record(self, event: Event) -> None:
        if isinstance(event, Final):
            self._journal.append({"type": "final", "segment": segment_record(event.segment), "source": event.source})
        elif isinstance(event, Utterance | Enriched | Gap):
            self._journal.append({"type": type(event).__name__.lower(), **asdict(event)})

    def finish(self, log: LiveLog | None = None) -> Path | None:
        """Move `log`, or else the journal, into the history. A session with no words and no sound leaves no entry."""
        records, entry = self._journal.read(), None
        start = records[0] if records else {}
        if log is None:
            log = LiveLog(start.get("into"))
            for event in filter(None, map(_event_of, records)):
                log.add(event)
        audio = self.audio_path if self.audio_path.exists() else None
        if audio or any(line.words for line in log.lines):
            started = datetime.fromisoformat(start["at"]) if "at" in start else None
            entry = history.record(
                log.transcript(), audio, kind="live", started=started, name=self.name, keep_media=True
            )
        shutil.rmtree(self._folder)
        return entry


def recover_sessions() -> list[Path]:
    """Apply the retention setting, and give the new history entries of the sessions that were cut off."""
    if days := SessionSettings.load().retention_days:
        history.forget_older(days, "live")
    entries = []
    for folder in sorted(data_folder().glob("sessions/*.*")):
        try:
            with suppress(FileNotFoundError):  # another process was quicker
                session = Session(folder)
                if folder.is_dir() and not is_running(session.writer) and (entry := session.finish()):
                    entries.append(entry)
        except (CaptionerError, OSError) as error:
            emit(Notice(f"The interrupted live session in {folder} could not be recovered yet. {explain(error)}"))
    return entries


def _event_of(record: Record) -> Event | None:
    match record.get("type"):
        case "final":
            return Final(segment_from(record["segment"]), record["source"])
        case "utterance":
            return Utterance(record["start_ms"], record["end_ms"], record["inference_ms"], record["source"])
        case "enriched":
            return Enriched(record["start_ms"], tuple(map(segment_from, record["segments"])), record["source"])
        case "gap":
            return Gap(record["start_ms"], record["end_ms"], record["reason"], record["source"])
    return None
