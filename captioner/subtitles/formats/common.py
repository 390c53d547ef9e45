"""What the formats share: clock times, colours and clean text."""

import re
from collections.abc import Iterable
from itertools import groupby

from captioner.domain.cues import BOTTOM_CENTRE, Cue, Run, Style

# Invisible. Where a format has no escapes, it goes inside whatever would be taken for markup.
GUARD = "\u2060"
CLOCK = r"(?:\d{1,4}:)?\d{1,3}:\d{1,2}(?:[.,]\d{1,9})?"
COLOURS = {
    **{"white": "#ffffff", "lime": "#00ff00", "cyan": "#00ffff", "red": "#ff0000", "yellow": "#ffff00"},
    **{"magenta": "#ff00ff", "blue": "#0000ff", "black": "#000000", "green": "#008000"},
}

_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1b\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_LINE_END = re.compile("\r\n|[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


class FormatError(Exception):
    """Why a file cannot be read, as a clause."""


def clock(time_ms: int, point: str = ".") -> str:
    seconds, ms = divmod(max(time_ms, 0), 1000)
    return "%02d:%02d:%02d%s%03d" % (seconds // 3600, seconds // 60 % 60, seconds % 60, point, ms)  # noqa: UP031


def parse_clock(text: str) -> int:
    """Milliseconds, from text that matches CLOCK."""
    hours, minutes, seconds = f"0:{text}".replace(",", ".").split(":")[-3:]
    return (int(hours) * 60 + int(minutes)) * 60_000 + round(float(seconds) * 1000)


def parse_colour(text: str) -> str | None:
    text = text.strip().lower()
    return f"#{match[1]}" if (match := re.fullmatch(r"#?([0-9a-f]{6})(?:[0-9a-f]{2})?", text)) else COLOURS.get(text)


def clean(text: str) -> str:
    """Without control characters, blank lines and spaces at the ends of lines."""
    if text.replace("\n", "").isprintable() and "\n\n" not in f"\n{text}\n".replace(" ", "\n"):
        return text
    lines = _LINE_END.sub("\n", _UNWRITABLE.sub("", text)).replace("\t", " ").split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def one_line(text: str) -> str:
    return clean(text).replace("\n", " ")


def cue_of(
    start_ms: int,
    end_ms: int,
    runs: Iterable[Run],
    speaker: str | None = None,
    position: int = BOTTOM_CENTRE,
    native: str = "",
) -> Cue:
    merged = tuple(
        Run("".join(run.text for run in group), style)
        for style, group in groupby((run for run in runs if run.text), key=lambda run: run.style)
    )
    text = clean("".join(run.text for run in merged))
    kept = merged if any(run.style != Style() for run in merged) else ()
    return Cue(
        start_ms,
        end_ms,
        text,
        speaker=(speaker and one_line(speaker)) or None,
        runs=kept,
        position=position,
        native=native,
    )
