"""Puts a finished transcript where the user asked, and loses nothing that is there already."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError, explain
from captioner.domain.events import Event, Notice, emit
from captioner.domain.transcript import Transcript
from captioner.jobs.outputs import Destination
from captioner.storage import history
from captioner.storage.files import check_output, replacing
from captioner.subtitles.checks import verdict
from captioner.subtitles.profiles import load_profile
from captioner.subtitles.showing import chosen_show
from captioner.subtitles.writing import CUE_FORMATS, as_written, format_named, format_of, render

if TYPE_CHECKING:
    from captioner.jobs.recording import Recording


@dataclass(frozen=True, slots=True)
class Transcribed(Event):
    """A recording's outputs are written. `document` is its entry in the history, which the editor opens.

    `verdict` says how the cues keep the profile's rules, if any were written.
    """

    source: Path
    outputs: tuple[Path, ...]
    document: Path | None = None
    verdict: str | None = None


@dataclass(frozen=True)
class Delivery:
    """Making one refuses a wrong format or profile."""

    destination: Destination
    choices: Choices
    profile: str | None = None
    show: str | None = None
    force: bool = False
    keep_both: bool = False
    history: bool = True

    def __post_init__(self) -> None:
        for name in self.destination.formats:
            format_named(name)
        load_profile(self.profile)
        chosen_show(Transcript(), self.show)
        if self.show in ("translation", "both") and not self.choices.translate_to:
            raise UsageError("There is no translation to show. Add --translate-to.")

    def check(self, source: Path, outputs: Sequence[Path]) -> None:
        """Fail now if the work would be in vain."""
        if folder := self.destination.folder:
            if folder.exists() and not folder.is_dir():
                raise UsageError(f"The output {folder} is not a folder, and has no suffix to choose a format. Add one.")
            outputs[0].parent.mkdir(parents=True, exist_ok=True)
        for path in outputs:
            check_output(path, [source])
        if not self.keep_both and (taken := self._in_the_way(outputs)):
            raise CaptionerError(f"{taken} exists already. Add --force to replace it, or name another with -o.")

    def made_earlier(self, recording: "Recording", outputs: Sequence[Path]) -> Transcribed | None:
        """What an interrupted run of this very job finished."""
        if not (found := recording.trail.written(self._request(outputs))):
            return None
        return Transcribed(recording.info.path, *found)

    def deliver(
        self, recording: "Recording", transcript: Transcript, track: int | None, planned: Sequence[Path]
    ) -> Transcribed:
        texts = [render(transcript, format_of(path), profile=self.profile, show=self.show) for path in planned]
        if self.show in ("original", "both") and _lacks_original(transcript):
            emit(Notice("This model writes only the translation. Add --translator to keep the original."))
        outputs = tuple(planned)
        if taken := self._in_the_way(planned):
            outputs = self.destination.beside_existing(planned)
            emit(Notice(f"{taken.name} exists already, so the new file is {outputs[0].name}."))
        with ExitStack() as drafts:  # all or none
            for path, text in zip(outputs, texts, strict=True):
                drafts.enter_context(replacing(path)).write_bytes(text.encode(errors="replace"))
        document = None
        try:
            recording.trail.note_written(self._request(planned), outputs, None)
            if self.history and transcript.segments:
                document = history.record(
                    transcript, recording.info.path, track=track, profile=self.profile, show=self.show, outputs=outputs
                )
                recording.trail.note_written(self._request(planned), outputs, document)
        except OSError as error:
            emit(Notice(f"{outputs[0].name} is written, but could not be added to the history. {explain(error)}"))
        return Transcribed(recording.info.path, outputs, document, self._verdict(transcript, outputs))

    def _verdict(self, transcript: Transcript, outputs: Sequence[Path]) -> str | None:
        names = [name for name in map(format_of, outputs) if name in CUE_FORMATS]
        if not names or not transcript.segments or self.show == "both":  # nobody reads both languages
            return None
        return verdict(as_written(transcript, names[0], self.profile, self.show), self.profile)

    def _in_the_way(self, outputs: Sequence[Path]) -> Path | None:
        kept = () if self.force else (path for path in outputs if path != self.destination.file)
        return next(filter(os.path.lexists, kept), None)

    def _request(self, outputs: Sequence[Path]) -> str:
        return repr(([path.absolute() for path in outputs], self.profile, self.show))


def _lacks_original(transcript: Transcript) -> bool:
    languages = {segment.language for segment in transcript.segments}
    return languages == {transcript.translated_to} and transcript.language != transcript.translated_to
