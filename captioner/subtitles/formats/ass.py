"""Advanced SubStation Alpha, and the older SSA."""

import re
from collections.abc import Iterator
from functools import lru_cache

from captioner.domain.cues import BOTTOM_CENTRE, Cue, Run, Style, Subtitles
from captioner.subtitles.formats.common import CLOCK, GUARD, FormatError, clock, cue_of, one_line, parse_clock

_EVENT_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_HEADER = """[Script Info]
ScriptType: v4.00+
PlayResX: 1920
PlayResY: 1080
WrapStyle: 0
ScaledBorderAndShadow: yes

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, \
Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, MarginR, \
MarginV, Encoding
Style: Default,Arial,60,&H00FFFFFF,&H000000FF,&H00000000,&H80000000,0,0,0,0,100,100,0,0,1,3,1,2,80,80,60,1

"""
_EVENTS = f"[Events]\nFormat: {_EVENT_FIELDS}\n"
_FIELDS = _EVENT_FIELDS.lower().split(", ")
_PLAIN_EVENT = dict(zip(_FIELDS, ["0", "", "", "Default", "", "0", "0", "0", "", ""], strict=True))
_TIME = re.compile(CLOCK)
_BLOCK = re.compile(r"(?<!\\)\{([^{}]*)\}")
_OVERRIDE = re.compile(r"\\(?:([ibup])(\d{1,3})|(1?c)(?:&H([0-9a-fA-F]{1,8})&?|(?![a-z]))|(r))")
_POSITION = re.compile(r"(?<!\\)\{[^{}]{0,500}?\\an([1-9])")
_ESCAPE = re.compile(rf"\\([Nnh{{}}{GUARD}])")
_COMMAND = re.compile(rf"\\(?=[Nnh{{}}\n{GUARD}]|$)")
_ESCAPED = {"N": "\n", "n": "\n", "h": "\xa0", "{": "{", "}": "}", GUARD: "\\"}
_FLAGS = {"i": "italic", "b": "bold", "u": "underline"}
_SSA_POSITIONS = {"5": "7", "6": "8", "7": "9", "9": "4", "10": "5", "11": "6"}


def read(text: str) -> Subtitles:
    section, cues = "", []
    fields = {"[events]": _FIELDS}
    styles: dict[str, tuple[Style, int]] = {}
    header, wordless = [], []
    for number, line in enumerate(text.split("\n"), 1):
        kind, _, rest = line.strip().partition(":")
        kind = kind.lower()
        if kind.startswith("[") and kind.endswith("]"):
            section = kind
        elif kind == "format":
            fields[section] = _names(rest)
        elif kind == "style" and section in fields:
            row = _row(fields[section], rest)
            styles[row.get("name", "")] = _style(row, old="+" not in section)
        elif kind == "dialogue":
            row = _row(fields["[events]"], rest)
            if "text" not in row or not all(_TIME.fullmatch(row.get(key, "")) for key in ("start", "end")):
                raise FormatError(f"the dialogue on line {number} cannot be read")
            cues.append(_cue(row, *styles.get(row.get("style", "").lstrip("*"), (Style(), BOTTOM_CENTRE))))
            wordless += [] if cues[-1].text else [f"Dialogue: {cues[-1].native}\n"]
            continue
        elif kind == "comment" and section == "[events]":
            wordless.append(f"Comment: {_in_order(_row(fields[section], rest))}\n")
        if section != "[events]":
            header.append(f"{line}\n")
    if not cues and "[events]" not in text.lower():
        raise FormatError("it has no [Events] section")
    native = ("ass", "".join([*header, _EVENTS, *wordless])) if "[v4+ styles]" in fields else ("", "")
    return Subtitles(tuple(cues), native=native)


def write(subtitles: Subtitles) -> str:
    """Cues that were read from ASS keep their styles, margins and effects."""
    own = subtitles.native[0] == "ass"
    parts = [subtitles.native[1] if own else _HEADER + _EVENTS]
    for cue in subtitles.cues:
        row = _row(_FIELDS, cue.native) if own and cue.native else dict(_PLAIN_EVENT)
        text, layout = _text_and_layout(row["text"])
        if text != cue.text:
            position = "" if cue.position == BOTTOM_CENTRE else rf"{{\an{cue.position}}}"
            row["text"] = layout + position + "".join(map(_written, cue.styled()))
        start = round(cue.start_ms, -1)
        row["start"], row["end"] = _clock(start), _clock(max(round(cue.end_ms, -1), start + 10))
        row["name"] = one_line(cue.speaker).replace(",", ";") if cue.speaker else ""
        parts.append(f"Dialogue: {','.join(row.values())}\n")
    return "".join(parts)


@lru_cache(maxsize=1)  # the parts of a split cue come one after another
def _text_and_layout(marked: str) -> tuple[str, str]:
    """An event's plain text, and those of its opening tags that its runs do not hold."""
    opening = _BLOCK.match(marked)
    tags = _OVERRIDE.sub("", opening[1]) if opening else ""
    return cue_of(0, 0, _runs(marked, Style())).text, f"{{{tags}}}" if tags else ""


def _row(fields: list[str], text: str) -> dict[str, str]:
    return dict(zip(fields, map(str.strip, text.split(",", len(fields) - 1)), strict=False))


def _in_order(row: dict[str, str]) -> str:
    return ",".join(row.get(name, "0") for name in _FIELDS)


def _clock(time_ms: int) -> str:
    return clock(time_ms).removeprefix("0")[:-1]


def _written(run: Run) -> str:
    text = _COMMAND.sub(lambda match: match[0] + GUARD, run.text)
    text = text.replace("{", r"\{").replace("}", r"\}").replace("\n", r"\N")
    if run.style == Style():
        return text
    tags = [(rf"\{tag}1", rf"\{tag}0") for tag, name in _FLAGS.items() if getattr(run.style, name)]
    if colour := run.style.colour:
        tags.append((rf"\c&H{(colour[5:7] + colour[3:5] + colour[1:3]).upper()}&", r"\c"))
    return f"{{{''.join(on for on, _ in tags)}}}{text}{{{''.join(off for _, off in tags)}}}"


def _names(text: str) -> list[str]:
    return [name.strip().lower() for name in text.split(",")]


def _style(row: dict[str, str], old: bool) -> tuple[Style, int]:
    italic, bold, underline = (row.get(name, "0") != "0" for name in _FLAGS.values())
    position = row.get("alignment", "")
    position = _SSA_POSITIONS.get(position, position) if old else position
    return Style(italic, bold, underline), int(position) if re.fullmatch("[1-9]", position) else BOTTOM_CENTRE


def _cue(row: dict[str, str], style: Style, position: int) -> Cue:
    moved = _POSITION.search(row["text"])
    times = parse_clock(row["start"]), parse_clock(row["end"])
    speaker, native = row.get("name") or row.get("actor"), _in_order(row)
    return cue_of(*times, _runs(row["text"], style), speaker, int(moved[1]) if moved else position, native)


def _runs(text: str, base: Style) -> Iterator[Run]:
    style, drawing = base, False
    for index, part in enumerate(_BLOCK.split(text)):
        if index % 2 == 0:
            yield Run("" if drawing else _ESCAPE.sub(lambda match: _ESCAPED[match[1]], part), style)
            continue
        for flag, value, colours, bgr, _ in _OVERRIDE.findall(part):
            if flag == "p":
                drawing = int(value) > 0
            elif flag:
                style = Style(**{**style._asdict(), _FLAGS[flag]: int(value) > 0})
            elif colours:
                six = bgr.zfill(6)[-6:].lower()
                style = style._replace(colour=f"#{six[4:]}{six[2:4]}{six[:2]}" if bgr else None)
            else:
                style = base
