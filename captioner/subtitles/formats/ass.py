"""Advanced SubStation Alpha, and the older SSA."""

import re
from collections.abc import Iterator

from captioner.domain.cues import BOTTOM_CENTRE, Cue, Run, Style, Subtitles
from captioner.subtitles.formats.common import CLOCK, GUARD, FormatError, clock, cue_of, one_line, parse_clock

_EVENT_FIELDS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_HEADER = f"""[Script Info]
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

[Events]
Format: {_EVENT_FIELDS}
"""
_BLOCK = re.compile(r"(?<!\\)\{([^{}]*)\}")
_OVERRIDE = re.compile(r"\\(?:([ibup])(\d{1,3})|(1?c)(?:&H([0-9a-fA-F]{1,8})|(?![a-z]))|(r))")
_POSITION = re.compile(r"(?<!\\)\{[^{}]{0,500}?\\an([1-9])")
_ESCAPE = re.compile(rf"\\([Nnh{{}}{GUARD}])")
_ESCAPED = {"N": "\n", "n": "\n", "h": "\xa0", "{": "{", "}": "}", GUARD: "\\"}
_FLAGS = {"i": "italic", "b": "bold", "u": "underline"}
_SSA_POSITIONS = {"5": "7", "6": "8", "7": "9", "9": "4", "10": "5", "11": "6"}


def read(text: str) -> Subtitles:
    section, cues = "", []
    fields = {"[events]": _names(_EVENT_FIELDS)}
    styles: dict[str, tuple[Style, int]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        kind, _, rest = line.strip().partition(":")
        kind = kind.lower()
        if kind.startswith("[") and kind.endswith("]"):
            section = kind
        elif kind == "format":
            fields[section] = _names(rest)
        elif kind in ("style", "dialogue") and section in fields:
            row = dict(zip(fields[section], map(str.strip, rest.split(",", len(fields[section]) - 1)), strict=False))
            if kind == "style":
                styles[row.get("name", "")] = _style(row, old="+" not in section)
            elif "text" in row and all(re.fullmatch(CLOCK, row.get(key, "")) for key in ("start", "end")):
                cues.append(_cue(row, *styles.get(row.get("style", "").lstrip("*"), (Style(), BOTTOM_CENTRE))))
            else:
                raise FormatError(f"the dialogue on line {number} cannot be read")
    if not cues and "[events]" not in text.lower():
        raise FormatError("it has no [Events] section")
    return Subtitles(tuple(cues))


def write(subtitles: Subtitles) -> str:
    parts = [_HEADER]
    for cue in subtitles.cues:
        start = round(cue.start_ms, -1)
        end = max(round(cue.end_ms, -1), start + 10)
        name = one_line(cue.speaker or "").replace(",", ";")
        position = "" if cue.position == BOTTOM_CENTRE else rf"{{\an{cue.position}}}"
        text = "".join(map(_written, cue.styled()))
        parts.append(f"Dialogue: 0,{_clock(start)},{_clock(end)},Default,{name},0,0,0,,{position}{text}\n")
    return "".join(parts)


def _clock(time_ms: int) -> str:
    return clock(time_ms).removeprefix("0")[:-1]


def _written(run: Run) -> str:
    text = re.sub(r"\\(?=[Nnh{}\n\u2060]|$)", "\\\\" + GUARD, run.text)
    text = text.replace("{", r"\{").replace("}", r"\}").replace("\n", r"\N")
    tags = [(rf"\{tag}1", rf"\{tag}0") for tag, name in _FLAGS.items() if getattr(run.style, name)]
    if colour := run.style.colour:
        tags.append((rf"\c&H{(colour[5:7] + colour[3:5] + colour[1:3]).upper()}&", r"\c"))
    return f"{{{''.join(on for on, _ in tags)}}}{text}{{{''.join(off for _, off in tags)}}}" if tags else text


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
    return cue_of(
        *times, _runs(row["text"], style), row.get("name") or row.get("actor"), int(moved[1]) if moved else position
    )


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
