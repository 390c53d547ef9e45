"""Lists of names and terms, as people type or export them."""

import re
from pathlib import Path

from captioner.domain.errors import CaptionerError
from captioner.storage.files import read_text

MAX_TERMS = 10_000


def parse_vocabulary(text: str) -> tuple[str, ...]:
    """Terms are separated by line ends, commas, semicolons or tabs. A line that starts with # is a comment."""
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("#"))
    cells = (" ".join(cell.split()).strip('"“” ') for line in lines for cell in re.split(r"[,;\t]", line))
    terms = tuple(dict.fromkeys(filter(None, cells)))
    if len(terms) > MAX_TERMS:
        raise CaptionerError(f"The vocabulary has {len(terms):,} terms. Keep it to {MAX_TERMS:,}.")
    return terms


def read_vocabulary(path: Path) -> tuple[str, ...]:
    return parse_vocabulary(read_text(path, limit=5_000_000))
