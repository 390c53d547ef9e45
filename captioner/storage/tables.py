"""CSV, TSV and JSON Lines tables, read as spreadsheets save them and written so that text stays text."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from captioner.domain.errors import CaptionerError
from captioner.storage.files import MAX_TEXT_BYTES, read_text, write_atomically

Cell = str | int | float | bool | None

MAX_COLUMNS = 1_000
MAX_LINES = 2_000_000
MAX_CELLS = 40_000_000
_SEPARATORS = "\t,;|"
_HEAD_ROWS = 50  # the header is looked for among these
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_NEEDS_QUOTING = re.compile('[\t\n\r]|\x00"')
_GUARD = re.compile(r"'\s*[=+\-@]")
_FORMULA = re.compile(r"'*\s*[=+\-@]")

csv.field_size_limit(MAX_TEXT_BYTES)  # a long recording's transcript may be one cell


class Row(NamedTuple):
    line: int  # in the file, from 1
    cells: Sequence[str]  # one for each column, stripped


@dataclass(frozen=True)
class Table:
    path: Path
    columns: tuple[str, ...]  # as written
    rows: Sequence[Row]

    def find(self, name: str) -> int | None:
        """The index of a column, whatever its case and spacing."""
        keys = [column_key(column) for column in self.columns]
        return keys.index(column_key(name)) if column_key(name) in keys else None


def column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def read_lines(path: Path) -> str:
    """The text of a file that has a record on each line."""
    text = read_text(path)
    if text.count("\n") > MAX_LINES:
        raise CaptionerError(f"{path} has more than {MAX_LINES:,} lines. Split it into parts.")
    return text


def read_table(path: Path, expect: Collection[str] = ()) -> Table:
    """Titles above the header and empty rows are skipped. Naming some columns in `expect` helps to find the header."""
    text = read_lines(path)
    if not text.strip():
        raise CaptionerError(f"{path} is empty. Give a table with a header row.")
    if path.suffix.lower() in _JSON_SUFFIXES or text.lstrip().startswith('{"'):
        return _read_json_lines(path, text)
    expected = {column_key(name) for name in expect}
    head = list(islice(((n, line) for n, line in enumerate(io.StringIO(text), 1) if line.strip()), _HEAD_ROWS))
    fits = {separator: _header(head, separator, expected) for separator in _SEPARATORS}
    separator = max(fits, key=lambda candidate: fits[candidate][0])
    _check_cells(path, text.count(separator))
    rows = (row for row in _split(path, text, separator) if row.line >= fits[separator][1] and any(row.cells))
    header = next(rows, Row(0, ())).cells
    named = [index for index, name in enumerate(header) if name]
    _check_columns(path, [header[index] for index in named])
    # Tables that were joined repeat their header, but in a single column that word may be the text.
    body = [row for row in rows if row.cells != header or len(named) == 1]
    # An unnamed first column holds row labels, unless it is an empty margin.
    if named[0] == 1 and any(row.cells[0] for row in body):
        named.insert(0, 0)
    width = len(header)
    _check_cells(path, len(named) * len(body))
    for at, (line, cells) in enumerate(body):
        if any(cells[width:]):
            raise CaptionerError(
                f"Row {line} of {path} has {len(cells)} cells, but the header has {width}. "
                f"Put quotation marks around a cell that holds {separator!r}."
            )
        if not len(cells) == len(named) == width:
            body[at] = Row(line, [cells[index] if index < len(cells) else "" for index in named])
    if _GUARD.search(text):
        body = [Row(line, list(map(_unguarded, cells))) for line, cells in body]
    return Table(path, tuple(header[index] for index in named), body)


def parse_number(cell: str) -> float | None:
    """A finite number, with a decimal point or a decimal comma; None for anything else."""
    try:
        number = float(cell.replace("\u2212", "-").replace(",", ".").replace("_", "?"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def text_cell(text: str) -> str:
    """Guarded by an apostrophe if a spreadsheet would run it as a formula. `read_table` takes the guard off."""
    return f"'{text}" if _FORMULA.match(text) else text


def format_table(columns: Sequence[str], rows: Iterable[Sequence[Cell]], suffix: str = ".tsv") -> str:
    """CSV, JSON Lines or else TSV, by `suffix`. TSV is quoted only if some cell would be misread without."""
    if suffix.lower() in _JSON_SUFFIXES:
        records = (
            {name: cell for name, cell in zip(columns, row, strict=True) if cell not in (None, "")} for row in rows
        )
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    cells = [[text_cell(cell) if isinstance(cell, str) else _as_text(cell) for cell in row] for row in (columns, *rows)]
    separator = "," if suffix.lower() == ".csv" else "\t"
    if separator == "\t" and not _NEEDS_QUOTING.search("".join(["\0" + "\0".join(row) for row in cells])):
        return "".join("\t".join(row) + "\n" for row in cells)
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(cells)
    return output.getvalue()


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    mark = "\ufeff" if path.suffix.lower() == ".csv" else ""  # without it, Excel reads UTF-8 as a legacy encoding
    write_atomically(path, mark + format_table(columns, rows, path.suffix))


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if value is None:
        return ""
    return str(value).lower() if isinstance(value, int | float) else json.dumps(value, ensure_ascii=False)


def _check_cells(path: Path, count: int) -> None:
    if count > MAX_CELLS:
        raise CaptionerError(f"{path} has more than {MAX_CELLS:,} cells. Split it into parts.")


def _check_columns(path: Path, names: Sequence[str]) -> None:
    if not 0 < len(names) <= MAX_COLUMNS:
        raise CaptionerError(f"{path} has {len(names):,} columns. Give a table with 1 to {MAX_COLUMNS:,}.")
    name, count = Counter(map(column_key, names)).most_common(1)[0]
    if count > 1:
        raise CaptionerError(f"{path} has {count} columns named '{name}'. Rename or remove all but one.")


def _header(lines: Sequence[tuple[int, str]], separator: str, expected: set[str]) -> tuple[tuple[int, int, int], int]:
    """How well `separator` fits, and the line of the header that it gives."""
    rows = [
        Row(number, next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=separator != "\t")))
        for number, line in lines
    ]
    usual = Counter(len(row.cells) for row in rows if len(row.cells) > 1).most_common(1) or [(1, 0)]
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    known = [len(expected.intersection(map(column_key, row.cells[:MAX_COLUMNS]))) for row in rows]
    if any(known):
        # A title may be a column's name too, but it stands alone.
        index = max(range(len(rows)), key=lambda index: (known[index], min(filled[index], 2)))
    else:
        least = max(min(2, max(filled)), min(max(filled), usual[0][0]) * 2 // 3)
        index = next(index for index, count in enumerate(filled) if count >= least)
    agreeing = sum(len(row.cells) == len(rows[index].cells) > 1 for row in rows[index:])
    return (max(known), agreeing, filled[index]), rows[index].line


def _split(path: Path, text: str, separator: str) -> list[Row]:
    if separator != "\t":
        return list(_quoted_rows(path, text, separator))
    plain = [Row(n, [cell.strip() for cell in line.split("\t")]) for n, line in enumerate(text.split("\n"), 1)]
    if text[0] != '"' and '\t"' not in text and '\n"' not in text:
        return plain
    try:
        quoted = list(_quoted_rows(path, text, separator))
    except CaptionerError:
        return plain
    return quoted if _is_quoting(plain, quoted) else plain


def _is_quoting(plain: Sequence[Row], quoted: Sequence[Row]) -> bool:
    """Whether the quotation marks in a TSV file are a spreadsheet's, rather than part of the text."""
    wrapped: list[str] = []
    bare: list[str] = []
    for line, cells in quoted:
        if any("\t" in cell and "\n" in cell for cell in cells):
            # If every line is a whole row, two stray marks have joined some of them.
            return len({len(row.cells) for row in plain if any(row.cells)}) > 1
        for cell, raw in zip(cells, plain[line - 1].cells, strict=False):
            (bare if cell == raw else wrapped).append(cell)
    marks, bare_marks = set("".join(wrapped)), set("".join(bare))
    if '"' in bare_marks:
        return False
    if marks & set('"\t\n') or ("," in marks and "," not in bare_marks):  # Excel also quotes every comma
        return True
    return any(row.cells[0][:1] == '"' and row.cells[-1][-1:] == '"' for row in plain[:_HEAD_ROWS])


def _quoted_rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(_trimmed_lines(text), delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    line = 1
    try:
        for cells in reader:
            yield Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise CaptionerError(
            f"Row {line} of {path} cannot be read ({error}). Close its quotation marks, and double those in a cell."
        ) from None


def _trimmed_lines(text: str) -> Iterator[str]:
    """Without spaces after a row's closing quotation mark, which the strict reader would refuse."""
    marks = 0
    for line in io.StringIO(text):
        marks += line.count('"')
        yield line.rstrip(" \n") + "\n" if marks % 2 == 0 and line.rstrip().endswith('"') else line


def _read_json_lines(path: Path, text: str) -> Table:
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            records.append((number, {name.strip(): _as_text(value) for name, value in json.loads(line).items()}))
        except (ValueError, AttributeError, RecursionError):
            raise CaptionerError(f"Row {number} of {path} is not a JSON object. Write one object a line.") from None
    columns = tuple(dict.fromkeys(name for _, record in records for name in record))
    _check_columns(path, columns)
    _check_cells(path, len(columns) * len(records))
    return Table(path, columns, [Row(line, [record.get(name, "") for name in columns]) for line, record in records])
