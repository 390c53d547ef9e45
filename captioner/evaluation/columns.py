"""Finds the references or the outputs among a table's columns."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Notice, emit
from captioner.domain.text import split_words
from captioner.evaluation.normalisers import basic
from captioner.evaluation.texts import Line, Text
from captioner.storage.tables import Row, Table, column_key, parse_number, read_table

GROUPS = ("speaker", "dialect", "language", "accent", "gender", "domain")
_AUDIO = ("audio", "audio_filepath", "audio_path", "audio_file", "wav", "file", "filename", "file_name", "path")
_IDS = ("id", "utt_id", "uttid", "utt", "utterance_id", "segment_id", "clip_id", "sample_id", "key", *_AUDIO)
_REVIEWS = ("verified", "rejected")
_NEUTRAL = ("transcript", "text", "transcription", "sentence", "translation")
_REFERENCE = re.compile(r"(references?|ref|gold|target|ground_truth)(_text|_transcript|_translation)?_?\d*")
_OUTPUT = re.compile(r"(hypothesis|hyp|output|prediction|pred_text|pred)(_.+|\d+)?")
_OTHERS = (
    *("source", "src", "start", "end", "duration", "rating", "verified", "rejected", "corrected"),
    *("labels", "flags", "split", "notes", "note", "comment", "comments", "system", "model"),
)
_EXPECTED = (*_IDS, *_NEUTRAL, *GROUPS, "reference", "ref", "hypothesis", "hyp", "output", "prediction")
_SAMPLED_ROWS = 2_000


def texts_of_table(path: Path, wanted: Sequence[str], references: Sequence[Text]) -> list[Text]:
    """The outputs that go with `references`; if there are none yet, the references."""
    table = read_table(path, (*_EXPECTED, *wanted))
    if not table.rows:
        raise CaptionerError(f"{path} has a header but no rows. Add a row for each segment.")
    chosen = [_named(table, name) for name in wanted] or _usual(table, references)
    if not (systems := _rows_by_system(table)):
        return _texts(table, chosen, bool(wanted), bool(references))
    if not references:
        column = _first(table, _IDS) or 0
        once = {row.cells[column]: row for row in table.rows}
        return _texts(replace(table, rows=list(once.values())), chosen, bool(wanted), outputs=False)
    return [
        replace(text, name=name if len(chosen) == 1 else f"{name} {text.name}")
        for name, rows in systems.items()
        for text in _texts(replace(table, rows=rows), chosen, bool(wanted), outputs=True)
    ]


def _rows_by_system(table: Table) -> dict[str, list[Row]]:
    """Empty unless a segment has a row for each system, as in the table of segments that Captioner writes."""
    column, system = _first(table, _IDS), _first(table, ("system", "model"))
    if column is None or system is None:
        return {}
    systems: dict[str, list[Row]] = {}
    for row in table.rows:
        systems.setdefault(row.cells[system], []).append(row)
    pairs = {(row.cells[column], row.cells[system]) for row in table.rows}
    return systems if len(table.rows) == len(pairs) > len({name for name, _ in pairs}) else {}


def _texts(table: Table, chosen: Sequence[int], named: bool, outputs: bool) -> list[Text]:
    path, ids, times = table.path, _ids(table), _times(table)
    audio, rating = _first(table, _AUDIO), table.find("rating")
    groups = [(name, index) for name in GROUPS if (index := table.find(name)) is not None]
    folder = path.resolve().parent
    texts = []
    for column in chosen:
        key = column_key(table.columns[column])
        second = table.find("translation") if not named and key in _NEUTRAL[:-1] else None
        # Beside several outputs, or in a corpus's manifest, a rating is not this output's.
        rated = rating if outputs and len(chosen) == 1 and table.find("verified") is None else None
        lines = [
            Line(
                " ".join(cells[column].split("\n")),
                name,
                *span,
                translation="" if second is None else " ".join(cells[second].split("\n")),
                audio=folder / cells[audio].replace("\\", "/") if audio is not None and cells[audio] else None,
                groups={group: cells[index] for group, index in groups if cells[index]},
                rating=None if rated is None else parse_number(cells[rated]),
            )
            for name, span, (_, cells) in zip(ids, times, table.rows, strict=True)
        ]
        corpus = key in ("transcript", "translation") and None not in (table.find("audio"), _first(table, _REVIEWS))
        title = table.columns[column] if outputs and len(chosen) > 1 else path.name
        texts.append(Text(title, lines, (path, key == "translation") if corpus and not outputs else None))
    return texts


def is_header(cells: Sequence[str], wanted: Sequence[str]) -> bool:
    return len(cells) > 1 and not set(map(column_key, cells)).isdisjoint((*_EXPECTED, *map(column_key, wanted)))


def _named(table: Table, name: str) -> int:
    if (index := table.find(name)) is None:
        raise UsageError(f"{table.path} has no column '{name}'. Choose one of {', '.join(table.columns)}.")
    return index


def _first(table: Table, names: Sequence[str]) -> int | None:
    return next((index for name in names if (index := table.find(name)) is not None), None)


def _usual(table: Table, scored_against: Sequence[Text]) -> list[int]:
    keys = [column_key(column) for column in table.columns]
    references = [index for index, key in enumerate(keys) if _REFERENCE.fullmatch(key)]
    named_outputs = [index for index, key in enumerate(keys) if _OUTPUT.fullmatch(key)]
    neutral = [index for name in _NEUTRAL if (index := table.find(name)) is not None]
    filled = [index for index in neutral if any(row.cells[index] for row in table.rows)]
    known = {*references, *named_outputs, *neutral}
    unknown = [
        index
        for index, key in enumerate(keys)
        if key and index not in known and key not in (*_IDS, *GROUPS, *_OTHERS) and _holds_text(table, index)
    ]
    has_header = bool(known) or any(key in _IDS for key in keys)
    plain = (filled or neutral)[:1]
    if not scored_against:
        found = references or plain or (unknown if len(unknown) == 1 else [])
    elif named_outputs:
        found = [index for index in named_outputs if _holds_text(table, index)] or named_outputs
    else:
        found = _systems(table, unknown, plain, bool(references), scored_against[0]) if has_header else []
    if not found or not has_header:
        usual, option = ("output", "--hyp-column") if scored_against else ("reference", "--ref-column")
        shown = ", ".join(f"'{column[:30]}'" for column in table.columns[:12])
        raise CaptionerError(
            f"It is not clear which column of {table.path} holds the {usual}; its first row is {shown}. "
            f"Head that column '{usual}', or name it with {option}."
        )
    return found


def _systems(table: Table, unknown: list[int], plain: list[int], has_reference: bool, reference: Text) -> list[int]:
    """Columns named after their systems, unless a `plain` one such as 'text' holds the output."""
    if not unknown:
        return plain
    if plain and not has_reference:
        # Beside a copy of the reference's own transcripts, the added columns are the outputs.
        known = {text for line in reference.lines for text in (line.text, line.translation)}
        if not all(row.cells[plain[0]].replace("\n", " ") in known for row in table.rows):
            return plain
    vocabulary = set(split_words(basic(" ".join(f"{line.text} {line.translation}" for line in reference.lines))))

    def resembles(index: int) -> bool:
        words = split_words(basic(" ".join(row.cells[index] for row in table.rows[:_SAMPLED_ROWS])))
        return 10 * sum(word in vocabulary for word in words) > len(words)

    found = list(filter(resembles, unknown)) or plain or unknown
    if found != unknown or len(found) == 1:
        names = ", ".join(f"'{table.columns[index]}'" for index in found)
        emit(Notice(f"Of {table.path.name}, the output is taken from {names}. Name the columns to choose others."))
    return found


def _holds_text(table: Table, index: int) -> bool:
    return any(row.cells[index] and parse_number(row.cells[index]) is None for row in table.rows)


def _ids(table: Table) -> list[str]:
    if (column := _first(table, _IDS)) is None:
        return [""] * len(table.rows)
    first: dict[str, int] = {}
    for line, cells in table.rows:
        if not cells[column]:
            raise CaptionerError(f"Row {line} of {table.path} has no {table.columns[column]}. Fill it in or remove it.")
        if first.setdefault(cells[column], line) != line:
            if column_key(table.columns[column]) in _AUDIO:  # several segments of one recording
                return [""] * len(table.rows)
            raise CaptionerError(
                f"Rows {first[cells[column]]} and {line} of {table.path} have the same id, '{cells[column]}'. "
                "Give each row its own."
            )
    return list(first)


def _times(table: Table) -> Sequence[tuple[int | None, int | None]]:
    """In Whisper's layout, whole numbers are milliseconds. Elsewhere, times are seconds."""
    start, end = table.find("start"), table.find("end")
    if start is not None and end is not None:
        cells = [row.cells[index] for row in table.rows for index in (start, end)]
        unit = 1 if (start, end, table.find("text")) == (0, 1, 2) and all(map(str.isdecimal, cells)) else 1000
        times = [round(time * unit) for time in map(parse_number, cells) if time is not None and 0 <= time < 1e10]
        if len(times) == len(cells):
            return list(zip(times[::2], times[1::2], strict=True))
    return [(None, None)] * len(table.rows)
