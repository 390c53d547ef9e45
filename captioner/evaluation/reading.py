"""Reads references and outputs from text files, tables, timed files and folders."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, Progress, emit
from captioner.domain.transcript import Transcript
from captioner.evaluation.columns import is_header, texts_of_table
from captioner.evaluation.texts import Line, Text
from captioner.storage.files import read_text

TIMED = (".captioner", ".json", ".srt", ".vtt", ".ass", ".ssa", ".ttml", ".dfxp", ".xml")
TABLES = (".tsv", ".csv", ".jsonl", ".ndjson")
_MEDIA = (".wav", ".flac", ".opus", ".ogg", ".mp3", ".m4a", ".mp4", ".mkv", ".webm", ".mov")
_IN_FOLDERS = (*TIMED[:-1], ".txt", ".lab")  # in order of preference
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".pdf", ".rtf")
_NOT_DATA = re.compile(r"readme|licen[cs]e|copying|manifest", re.IGNORECASE)
_ID = re.compile(r"(?!\d+[a-z]{0,2}$|[\d.]+$)(?=.*\d)[\w.-]{2,}(?<!\.)", re.ASCII)


@dataclass(frozen=True)
class Reader:
    """`columns` names a table's columns, or 'transcript' or 'translation' of a timed file."""

    read_timed: Callable[[Path], Transcript]
    outputs: bool  # or else references
    columns: Sequence[str] = ()

    def read(self, path: Path) -> list[Text]:
        """A table may hold several texts."""
        if not path.is_dir():
            return self._file(path)
        manifest = next((file for suffix in TABLES if (file := path / f"manifest{suffix}").is_file()), None)
        return self._file(manifest) if manifest and not self.outputs else [self._folder(path)]

    def _file(self, path: Path) -> list[Text]:
        suffix = path.suffix.lower()
        if suffix in _WORKBOOKS:
            raise CaptionerError(f"{path} is not plain text. Save it as CSV or as a text file.")
        if suffix in TABLES:
            return texts_of_table(path, self.columns, outputs=self.outputs)
        text = self._single(path)
        if suffix in TIMED:
            return [text]
        if any(is_header(line.text.split("\t"), self.columns) for line in text.lines[:10]):  # as Excel saves "text"
            return texts_of_table(path, self.columns, outputs=self.outputs)
        return [_with_leading_ids(text)]

    def _single(self, path: Path) -> Text:
        if path.suffix.lower() in TIMED:
            text = Text.of(self.read_timed(path), path.name)
        else:
            text = Text.of(read_text(path), path.name)
        if text.bilingual and self.columns:
            if self.columns[0].lower() not in ("transcript", "text", "translation"):
                raise UsageError(f"{path} has no column '{self.columns[0]}'. Choose transcript or translation.")
            text = text.side(self.columns[0].lower() == "translation")
        if self.outputs and path.suffix.lower() not in TIMED:
            return text
        audio = next((file.resolve() for suffix in _MEDIA if (file := path.with_suffix(suffix)).is_file()), None)
        return Text(text.name, [replace(line, audio=audio) for line in text.lines]) if audio else text

    def _folder(self, folder: Path) -> Text:
        """Each file is a recording, with its name as the id."""
        found = defaultdict(list)
        for path in sorted(folder.rglob("*")):
            inner = path.relative_to(folder)
            hidden = any(part.startswith(".") for part in inner.parts) or _NOT_DATA.fullmatch(path.stem)
            if path.suffix.lower() in _IN_FOLDERS and not hidden and path.is_file():
                found[inner.with_suffix("").as_posix()].append(path)
        if not found:
            raise CaptionerError(f"{folder} holds no text, subtitle or JSON files. Choose another folder.")
        lines, rivals = [], []
        for done, (key, paths) in enumerate(found.items()):
            emit(Progress(f"Reading {folder.name}", done, len(found)))
            path = min(paths, key=lambda path: _IN_FOLDERS.index(path.suffix.lower()))
            rivals += [path.name] * (len(paths) > 1)
            lines += [replace(line, id=key) for line in self._single(path).lines or [Line("")]]
        if rivals:
            emit(Notice(f"{folder} has files in several formats. One of each is read, such as {rivals[0]}."))
        return Text(folder.resolve().name, lines)


def _with_leading_ids(text: Text) -> Text:
    """Kaldi and LibriSpeech put an id such as utt-017 before each line's words."""
    lines = []
    for line in text.lines:
        if parts := line.text.split(maxsplit=1):
            if not _ID.fullmatch(parts[0]):
                return text
            lines.append(replace(line, id=parts[0], text="".join(parts[1:])))
    if len(lines) < 2 or len({line.id for line in lines}) < len(lines) or not any(line.text for line in lines):
        return text
    emit(Notice(f"Each line of {text.name} begins with an id, such as {lines[0].id}. The ids are not scored."))
    return Text(text.name, lines)
