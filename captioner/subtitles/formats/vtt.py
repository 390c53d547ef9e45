"""WebVTT."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from captioner.domain.cues import BOTTOM_CENTRE, Subtitles
from captioner.subtitles.formats.common import COLOURS, FormatError, clock, cue_of, one_line
from captioner.subtitles.formats.tagged import blocks, parse_runs, write_runs

_SIGNATURE = re.compile(r"\s*WEBVTT(?:\s|$)")
_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)
_TAG = re.compile(r"<(/?)([a-zA-Z]+|(?=\d+:\d))([^<>\n]{0,500})>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,100})?[ \t]([^<>\n]{1,500})>")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_LINE = re.compile(r"\bline:(-?\d{1,3}(?:\.\d+)?)(%?)")
_ALIGN = re.compile(r"\balign:(left|right)")
_CLASSES = {value: name for name, value in COLOURS.items()}


def read(text: str) -> Subtitles:
    if not _SIGNATURE.match(text):
        raise FormatError("its first line is not WEBVTT")
    cues = []
    for start, end, settings, lines in blocks(text):
        body = "\n".join(_payload(lines))
        voices = {html.unescape(voice) for voice in _VOICE.findall(body)}
        speaker = voices.pop() if len(voices) == 1 else None
        runs = parse_runs(body, _TAG, html.unescape)
        cues.append(cue_of(start, end, runs, speaker, _position(settings), settings.rstrip()))
    signature, *opening = text.partition("-->")[0].strip().split("\n\n")
    language = _LANGUAGE.search(signature)
    header = "".join(f"{block.strip()}\n\n" for block in opening[:-1] if _NOT_A_CUE.match(block.strip()))
    return Subtitles(tuple(cues), language[1] if language else None, native=("vtt", header))


def write(subtitles: Subtitles) -> str:
    own = subtitles.native[0] == "vtt"
    parts = ["WEBVTT\n\n", subtitles.native[1] if own else ""]
    for cue in subtitles.cues:
        row, column = divmod(cue.position - 1, 3)
        settings = ("", " line:50%", " line:0")[row] + (" align:left", "", " align:right")[column]
        settings = cue.native if own and _position(cue.native) == cue.position else settings
        voice = f"<v {_escape(one_line(cue.speaker))}>" if cue.speaker else ""
        text = write_runs(cue, _escape, _coloured)
        parts.append(f"{clock(cue.start_ms)} --> {clock(cue.end_ms)}{settings}\n{voice}{text}\n\n")
    return "".join(parts)


def _payload(lines: list[str]) -> Iterator[str]:
    """Without comments and the next cue's name. Text after a stray blank line is kept."""
    paragraphs = [list(group) for filled, group in groupby(lines, key=lambda line: bool(line.strip())) if filled]
    opens = bool(lines and lines[0].strip())
    if lines and lines[-1].strip() and len(paragraphs) > opens and (len(paragraphs) > 1 or lines[0] == ""):
        paragraphs[-1].pop()
    for index, paragraph in enumerate(filter(None, paragraphs)):
        if (index == 0 and opens) or not _NOT_A_CUE.match(paragraph[0]):
            yield from paragraph


def _position(settings: str) -> int:
    position = BOTTOM_CENTRE
    if line := _LINE.search(settings):
        percent = float(line[1]) if line[2] else 100 if line[1].startswith("-") else float(line[1]) * 6
        position += 6 if percent < 33 else 3 if percent < 66 else 0
    if align := _ALIGN.search(settings):
        position += -1 if align[1] == "left" else 1
    return position


def _escape(text: str) -> str:
    return html.escape(text, quote=False)


def _coloured(text: str, colour: str) -> str:
    return f"<c.{_CLASSES[colour]}>{text}</c>" if colour in _CLASSES else text
