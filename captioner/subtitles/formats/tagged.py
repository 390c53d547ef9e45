"""What SRT and WebVTT share: blocks that open with a line of times, and tags like HTML's."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from captioner.domain.cues import Cue, Run, Style
from captioner.subtitles.formats.common import CLOCK, FormatError, parse_clock, parse_colour

_TIMES = re.compile(rf"[ \t\ufeff]*({CLOCK})[ \t]*-{{1,3}}>[ \t]*({CLOCK})(?![\w:.,])(.*)")
_BROKEN_TIMES = re.compile(r"[ \t]*-?\d+:[\w:., ]{0,30}-->")
_FLAGS = {"i": "italic", "b": "bold", "u": "underline", "italic": "italic", "bold": "bold", "underline": "underline"}
_FONT_COLOUR = re.compile(r"color\s*=\s*[\"']?(#?\w+)", re.IGNORECASE)


class Block(NamedTuple):
    start_ms: int
    end_ms: int
    settings: str
    lines: list[str]  # all up to the next line of times


def blocks(text: str) -> Iterator[Block]:
    block = None
    for number, line in enumerate(text.split("\n"), 1):
        if "->" in line and (times := _TIMES.match(line)):
            if block:
                yield block
            block = Block(parse_clock(times[1]), parse_clock(times[2]), times[3], [])
        elif "-->" in line and _BROKEN_TIMES.match(line):
            raise FormatError(f"the times on line {number} cannot be read")
        elif block:
            block.lines.append(line)
    if block:
        yield block._replace(lines=[*block.lines, "", ""])  # as if another followed, so its last line is no counter


def parse_runs(text: str, tag: re.Pattern[str], unescape: Callable[[str], str]) -> Iterator[Run]:
    """`tag` has three groups: the slash of a closing tag, the name and the rest."""
    style, at = Style(), 0
    for match in tag.finditer(text):
        yield Run(unescape(text[at : match.start()]), style)
        at, opens, name = match.end(), not match[1], (match[2] or "").lower()
        if name in _FLAGS:
            style = Style(**{**style._asdict(), _FLAGS[name]: opens})
        elif name == "font":
            colour = _FONT_COLOUR.search(match[3])
            style = style._replace(colour=parse_colour(colour[1]) if colour else None)
        elif name == "c":
            style = style._replace(colour=next(filter(None, map(parse_colour, match[3].split("."))), None))
        elif name == "br":
            yield Run("\n", style)
    yield Run(unescape(text[at:]), style)


def write_runs(cue: Cue, escape: Callable[[str], str], colour: Callable[[str, str], str]) -> str:
    if not cue.runs:
        return escape(cue.text)
    parts = []
    for run in cue.styled():
        text = escape(run.text)
        for name in "ubi":
            text = f"<{name}>{text}</{name}>" if getattr(run.style, _FLAGS[name]) else text
        parts.append(colour(text, run.style.colour) if run.style.colour else text)
    return "".join(parts)
