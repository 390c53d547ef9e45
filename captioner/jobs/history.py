"""Listing, searching, exporting and deleting past jobs and sessions."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from unicodedata import normalize

from captioner.domain.cues import unwrapped
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Progress, emit
from captioner.domain.text import is_unspaced
from captioner.storage.documents import load_document
from captioner.storage.history import Entry, entries, forget, locate

KINDS = {"file": "File", "live": "Live", "script": "Script", "subtitles": "Subtitles"}
_MOST_PASSAGES = 50


@dataclass(frozen=True)
class Passage:
    start_ms: int
    text: str


@dataclass(frozen=True)
class Found:
    """An entry, with its first passages that hold what was searched for."""

    entry: Entry
    passages: tuple[Passage, ...] = ()


def history(search: str = "") -> list[Found]:
    """The latest first. `search` looks in titles, text, translations and speakers, whatever their case."""
    wanted, listed, found = _folded(search).strip(), entries(), []
    if not wanted:
        return list(map(Found, listed))
    for done, entry in enumerate(listed):
        emit(Progress("Searching", done, len(listed)))
        try:
            passages = sorted(set(_passages(entry, wanted)), key=lambda passage: passage.start_ms)
        except (CaptionerError, OSError):
            found.append(Found(replace(entry, problem="It cannot be read, so it was not searched.")))
            continue
        if passages or wanted in _folded(entry.details.title):
            found.append(Found(entry, tuple(passages[:_MOST_PASSAGES])))
    return found


def export_entry(entry: str | Path, output: str | Path) -> Path:
    """Write an entry, named or given by its path, as the editor would show it."""
    from captioner.editing.display import Display
    from captioner.editing.opening import open_document

    path = locate(entry)
    Display(open_document(path)[0]).export(Path(output), [path])
    return Path(output)


def delete_entries(*names: str | Path) -> None:
    """For good. Recordings and exported files are not touched, apart from a recording that the entry itself holds."""
    for path in dict.fromkeys([locate(name) for name in names]):
        forget(path)


def _folded(text: str) -> str:
    return normalize("NFKC", " ".join(text.split()).casefold()).replace("’", "'")


def _passages(entry: Entry, wanted: str) -> Iterator[Passage]:
    """A phrase is found even where it runs from one cue into the next."""
    # Most entries lack one of the words, which is far quicker to see in the file than in its cues.
    stored = normalize("NFKC", entry.path.read_bytes().decode(errors="replace").casefold()).replace("’", "'")
    words = (word[0] if is_unspaced(word[0]) else word for word in wanted.split())
    if not all(json.dumps(word, ensure_ascii=False)[1:-1] in stored for word in words):
        return
    document = load_document(entry.path)
    parts = document.cues or document.segments
    for field in ("text", "translation", "speaker"):
        texts = [unwrapped(getattr(part, field) or "") for part in parts]
        folded = [text + " " * (not is_unspaced(text[-1:])) for text in map(_folded, texts)]
        starts, whole, at = [0, *accumulate(map(len, folded))], "".join(folded), 0
        while (at := whole.find(wanted, at)) >= 0:
            first, last = bisect_right(starts, at) - 1, bisect_right(starts, at + len(wanted) - 1)
            text = f"{texts[first]}: {parts[first].text}" if field == "speaker" else "\n".join(texts[first:last])
            yield Passage(parts[first].start_ms, unwrapped(text))
            at = starts[first + 1]
