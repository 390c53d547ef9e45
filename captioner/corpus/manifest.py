"""Reading and writing manifests."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from operator import attrgetter
from pathlib import Path
from typing import Any

from captioner.corpus.clips import RATINGS, Clip
from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.languages import language_code
from captioner.storage.journal import Journal
from captioner.storage.locks import exclusively
from captioner.storage.tables import Cell, column_key, parse_number, read_table, write_table

COLUMNS = (
    *("id", "audio", "language", "transcript", "translation", "speaker", "dialect", "rating", "verified"),
    *("rejected", "corrected", "labels", "flags", "duration", "split", "draft_transcript", "draft_translation"),
)
SUFFIXES = (".tsv", ".csv", ".jsonl")
_SHOWN_PROBLEMS = 20
_YES = {"true", "yes", "y", "t", "1", "1.0", "x", "✓", "wahr", "vrai", "verdadero"}
_NO = {"false", "no", "n", "f", "0", "0.0", "", "falsch", "faux", "falso"}
_OTHER_NAMES = dict.fromkeys(("valid", "validation", "val", "development"), "dev") | {"training": "train"}

Problem = tuple[int, str]  # a row's line and what is wrong with it


class BadManifest(CaptionerError):
    """Rows that must be fixed before work can start."""


@dataclass(frozen=True)
class Manifest:
    path: Path
    clips: Sequence[Clip]
    columns: tuple[str, ...] = ()  # those of COLUMNS that the file has

    @property
    def kept(self) -> list[Clip]:
        return [clip for clip in self.clips if not clip.rejected]


def read_manifest(path: str | Path, *, audio: bool = False, text: str | None = None) -> Manifest:
    """With its latest reviews applied. Bad rows are reported together.

    `audio` requires the files of the kept clips to exist; `text` names a column that they must fill.
    """
    manifest, problems = inspect_manifest(path, audio=audio, text=text)
    report(manifest.path, problems)
    return manifest


def inspect_manifest(
    path: str | Path, *, audio: bool = False, text: str | None = None
) -> tuple[Manifest, list[Problem]]:
    """As `read_manifest`, for callers that add problems of their own before they `report`."""
    path = manifest_path(path)
    reviews: dict[str, dict[str, Any]] = {}
    for record in reviews_of(path).read():  # before the table, which may take them in meanwhile
        reviews.setdefault(record.pop("id"), {}).update(record)
    table = read_table(path, COLUMNS)
    keys = [column_key(column) for column in table.columns]
    for needed in ("audio", text):
        if needed and needed not in keys:
            raise BadManifest(f"{path} has no '{needed}' column, only {', '.join(table.columns)}. Add or rename one.")
    if not table.rows:
        raise BadManifest(f"{path} has a header but no clips. Add a row for each clip.")
    folder = os.path.join(path.resolve().parent, "")  # noqa: PTH118 (a Path for each row is slow)
    lines = [row.line for row in table.rows]
    cells = dict(zip(keys, zip(*(row.cells for row in table.rows), strict=True), strict=True))
    problems = [(line, "it names no audio file") for line, name in zip(lines, cells["audio"], strict=True) if not name]
    fields: dict[str, Iterable[Any]] = {name: repeat(value) for name, value in Clip._field_defaults.items()}
    for key in cells.keys() & COLUMNS:
        name = "duration_ms" if key == "duration" else key
        fields[name] = _parsed(key, cells[key], lines, problems) if key in _PARSERS else cells[key]
    fields["line"] = lines
    fields["id"] = [own or name for own, name in zip(cells.get("id", cells["audio"]), cells["audio"], strict=True)]
    fields["file"] = [os.path.join(folder, name.replace("\\", "/")) for name in cells["audio"]]  # noqa: PTH118
    if others := {name: cells[key] for name, key in zip(table.columns, keys, strict=True) if key not in COLUMNS}:
        fields["others"] = [dict(zip(others, row, strict=True)) for row in zip(*others.values(), strict=True)]
    rows = map(Clip._make, zip(*(fields[name] for name in Clip._fields), strict=False))
    clips = [clip._replace(**reviews[clip.id]) if clip.id in reviews else clip for clip in rows]
    first_lines: dict[str, int] = {}
    for clip in clips:
        if (first := first_lines.setdefault(clip.id, clip.line)) != clip.line and clip.id:
            problems.append((clip.line, f"the id '{clip.id}' is already used in row {first}"))
    manifest = Manifest(path, clips, tuple(key for key in keys if key in COLUMNS))
    for clip in manifest.kept if audio or text else ():
        if audio and clip.file != folder and not os.path.isfile(clip.file):  # noqa: PTH113 (never raises)
            problems.append((clip.line, f"the audio file {clip.file} is missing"))
        if text and not getattr(clip, text):
            problems.append((clip.line, f"the {text} is empty"))
    return manifest, problems


def report(path: Path, problems: Iterable[Problem]) -> None:
    """Raise BadManifest if there are any."""
    lines = [f"  row {line}: {problem}" for line, problem in sorted(problems)]
    if lines:
        more = [f"  and {len(lines) - _SHOWN_PROBLEMS:,} more"] if len(lines) > _SHOWN_PROBLEMS else []
        raise BadManifest("\n".join([f"{path} has bad rows. Fix or remove them:", *lines[:_SHOWN_PROBLEMS], *more]))


def manifest_path(path: str | Path) -> Path:
    """A corpus's folder stands for the manifest in it."""
    path = Path(path)
    inside = [path / f"manifest{suffix}" for suffix in SUFFIXES]
    return next(filter(Path.exists, inside), inside[0]) if path.is_dir() else path


def reviews_of(path: Path) -> Journal:
    """The reviews that have not yet been written into the manifest."""
    return Journal(path.with_name(f"{path.name}.reviews"))


@contextmanager
def changing(path: Path) -> Iterator[None]:
    """Held while a manifest is read and written again, and while a review is added."""
    with exclusively(path, f"Waiting for another change to {path.name}"):
        yield


def rewrite(manifest: Manifest, clips: Sequence[Clip]) -> None:
    """`clips` replace those of a manifest that was read within the same `changing`, and so hold its reviews."""
    write_manifest(manifest.path, clips, manifest.columns)
    reviews_of(manifest.path).remove()


def write_manifest(path: Path, clips: Sequence[Clip], columns: Iterable[str] = ()) -> None:
    """With `columns` and every other column that some clip fills. Audio paths are relative to `path`."""
    folder = path.resolve().parent

    @cache
    def prefix(parent: str) -> str:
        try:
            relative = Path(os.path.relpath(parent, folder)).as_posix()
        except ValueError:  # on another drive
            relative = parent
        return "" if relative == "." else f"{relative}/"

    def audio(clip: Clip) -> str:
        parent, name = os.path.split(clip.file)
        return prefix(parent) + name

    special: Mapping[str, Callable[[Clip], Cell]] = {
        "audio": audio,
        "duration": lambda clip: None if clip.duration_ms is None else clip.duration_ms / 1000,
    }
    values = {name: list(map(special.get(name) or attrgetter(name), clips)) for name in COLUMNS}
    wanted = {"id", "audio", *columns} | (set() if all(values["verified"]) else {"verified"})
    table = {name: cells for name, cells in values.items() if name in wanted or (name != "verified" and any(cells))}
    for name in dict.fromkeys(name for clip in clips for name in clip.others):
        table[name] = [clip.others.get(name, "") for clip in clips]
    write_table(path, list(table), zip(*table.values(), strict=True))


def _parsed(key: str, cells: Sequence[str], lines: Sequence[int], problems: list[Problem]) -> list[object]:
    """A column's values. Each distinct cell is parsed once, and the bad ones are added to `problems`."""
    values, faults = {}, {}
    for cell in set(cells):
        try:
            values[cell] = _PARSERS[key](cell)
        except ValueError as error:
            faults[cell] = f"'{cell[:40]}' under {key} is not {error}"
    problems += [(line, faults[cell]) for line, cell in zip(lines, cells, strict=True) if cell in faults]
    return list(map(values.get, cells))


def _language(cell: str) -> str | None:
    try:
        return language_code(cell) if cell else None
    except UsageError:
        raise ValueError("a language code such as en or te") from None


def _yes_or_no(cell: str) -> bool:
    if (word := cell.casefold()) not in _YES and word not in _NO:
        raise ValueError("true or false")
    return word in _YES


def _rating(cell: str) -> int | None:
    number = parse_number(cell) if cell else None
    if cell and number not in RATINGS:
        raise ValueError("a whole number from 1 to 5")
    return None if number is None else int(number)


def part_name(cell: str) -> str:
    return _OTHER_NAMES.get(cell.casefold(), cell.casefold())


def _duration(cell: str) -> int | None:
    """Anything but a plausible number of seconds is measured again."""
    seconds = parse_number(cell) if cell else None
    return round(seconds * 1000) if seconds and 0 < seconds < 1e6 else None


_PARSERS: dict[str, Callable[[str], object]] = {
    "language": _language,
    "rating": _rating,
    "duration": _duration,
    "split": part_name,
    **dict.fromkeys(("verified", "rejected", "corrected"), _yes_or_no),
}
