"""Reads references and outputs from text files, tables, timed files and folders."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from captioner.audio.media_names import MEDIA_SUFFIXES, media_beside
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, Progress, emit
from captioner.domain.transcript import Transcript
from captioner.evaluation.columns import is_header, texts_of_table
from captioner.evaluation.texts import Line, Text
from captioner.storage.tables import read_lines

TIMED = (".captioner", ".json", ".srt", ".vtt", ".ass", ".ssa", ".ttml", ".dfxp", ".xml")
TABLES = (".tsv", ".csv", ".jsonl", ".ndjson")
_IN_FOLDERS = (*TIMED[:-1], ".txt", ".lab")  # in order of preference
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".pdf", ".rtf")
_NOT_DATA = re.compile(r"readme|licen[cs]e|copying|manifest", re.IGNORECASE)
_ID = r"(?!\d+[a-z]{0,2}(?![\w.-])|[\d.]+(?![\w.-]))(?=[\w.-]*\d)[\w.-]{2,}(?<!\.)"
_KEYED_LINES = (
    re.compile(rf"\s*(?P<id>{_ID}|\d{{6,}}|0\d+)(?:\s+(?P<text>.*))?", re.ASCII),  # Kaldi and LibriSpeech
    re.compile(r"(?P<id>\S+)\t(?P<text>[^\t]*)"),
    re.compile(rf"(?P<text>.*)\((?P<id>{_ID})\)\s*", re.ASCII),  # sclite
)


@dataclass(frozen=True)
class Reader:
    """`columns` names a table's columns, or 'transcript' or 'translation' of a timed file."""

    read_timed: Callable[[Path], Transcript]
    columns: Sequence[str] = ()
    references: Sequence[Text] = ()  # given when it reads outputs

    def read(self, path: Path) -> list[Text]:
        """A table may hold several texts."""
        if not path.is_dir():
            return self._file(path)
        manifest = next((file for suffix in TABLES if (file := path / f"manifest{suffix}").is_file()), None)
        return self._file(manifest) if manifest and not self.references else [self._folder(path)]

    def _file(self, path: Path) -> list[Text]:
        suffix = path.suffix.lower()
        if suffix in _WORKBOOKS:
            raise CaptionerError(f"{path} is not plain text. Save it as CSV or as a text file.")
        if suffix in TABLES:
            return texts_of_table(path, self.columns, self.references)
        text = self._single(path, media_beside(path))
        if suffix in TIMED:
            return [text]
        if any(is_header(line.text.split("\t"), self.columns) for line in text.lines[:10]):  # as Excel saves "text"
            return texts_of_table(path, self.columns, self.references)
        return [_with_ids(text)]

    def _single(self, path: Path, media: Path | None) -> Text:
        if path.suffix.lower() in TIMED:
            text = Text.of(self.read_timed(path), path.name)
        else:
            text = Text.of(read_lines(path), path.name)
        if text.bilingual and self.columns:
            if self.columns[0].lower() not in ("transcript", "text", "translation"):
                raise UsageError(f"{path} has no column '{self.columns[0]}'. Choose transcript or translation.")
            text = text.side(self.columns[0].lower() == "translation")
        if not media or (self.references and path.suffix.lower() not in TIMED):
            return text
        audio = media.resolve()
        return Text(text.name, [replace(line, audio=audio) for line in text.lines])

    def _folder(self, folder: Path) -> Text:
        """Each file is a recording, with its name as the id."""
        found, media = defaultdict(list), {}
        for path in sorted(folder.rglob("*")):
            inner = path.relative_to(folder)
            hidden = any(part.startswith(".") for part in inner.parts) or _NOT_DATA.fullmatch(path.stem)
            if path.suffix.lower() in _IN_FOLDERS and not hidden and path.is_file():
                found[inner.with_suffix("").as_posix()].append(path)
            elif path.suffix.lower() in MEDIA_SUFFIXES:
                media[inner.with_suffix("").as_posix()] = path
        if not found:
            raise CaptionerError(f"{folder} holds no text, subtitle or JSON files. Choose another folder.")
        lines, rivals = [], []
        for done, (key, paths) in enumerate(found.items()):
            emit(Progress(f"Reading {folder.name}", done, len(found)))
            path = min(paths, key=lambda path: _IN_FOLDERS.index(path.suffix.lower()))
            rivals += [path.name] * (len(paths) > 1)
            lines += [replace(line, id=key) for line in self._single(path, media.get(key)).lines or [Line("")]]
        if rivals:
            emit(Notice(f"{folder} has files in several formats. One of each is read, such as {rivals[0]}."))
        return Text(folder.resolve().name, lines)


def _with_ids(text: Text) -> Text:
    """If every line has one of its own, as in 'utt-017 the words' or 'the words (utt-017)'."""
    filled = [line for line in text.lines if line.text.strip()]
    for pattern in _KEYED_LINES:
        found = list(takewhile(bool, (pattern.fullmatch(line.text) for line in filled)))
        texts = {match["id"]: (match["text"] or "").strip() for match in found if match}
        if len(texts) == len(filled) > 1 and any(texts.values()):
            emit(Notice(f"Each line of {text.name} has an id, such as {next(iter(texts))}. The ids are not scored."))
            return Text(text.name, [replace(filled[0], id=key, text=words) for key, words in texts.items()])
    return text
