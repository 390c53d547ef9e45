"""SubRip. It has no escapes, so text that looks like markup gets an invisible guard."""

import html
import re

from captioner.domain.cues import BOTTOM_CENTRE, Cue, Subtitles
from captioner.subtitles.formats.common import GUARD, FormatError, clean, clock, cue_of
from captioner.subtitles.formats.tagged import blocks, parse_runs, write_runs

_TAG = re.compile(
    r"< ?(/?) ?(i|b|u|s|br|font|bold|italic|underline)(?=[ />])((?: ?/| [^<>=\n]{1,30}=[^<>\n]{0,200})?) ?>"
    r"|\{\\[^{}\n]{0,200}\}",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_SPECIAL = re.compile(rf"[<{{&{GUARD}]")
_BLANK = r"[ \t\xa0\ufeff\u200e\u200f\u202a-\u202e]"
# Times as word processors and translation sites leave them. Both clocks must be whole, or text could pass for times.
_CLOCK = r"(\d\d?)[:：] ?(\d\d)[:：] ?(\d\d)[:：.,，،] ?(\d{3})"
_ARROW = rf"{_BLANK}*(?:[-\u2010-\u2015]{{1,3}} ?>?|[→⟶\uf0e0]){_BLANK}*"
_TIMES = re.compile(rf"^{_BLANK}*(?:\d{{1,6}} )?{_CLOCK}{_ARROW}{_CLOCK}(?!\d)", re.MULTILINE)
_COUNTER = re.compile(rf"{_BLANK}*\d+\.?{_BLANK}*")
_SETTING = re.compile(rf"\b[A-Za-z]\w{{0,10}}:\S+|^{_BLANK}+$")  # such as X1:40
_POSITION = re.compile(r"\{\\an([1-9])")
_MARKUP = re.compile(r"<(?=[ /]*[^\W\d_])|\{(?=\\|[A-Za-z]:)|&(?=#?\w{1,8};)|-(?=>)|\\(?=[Nnh])")
_GUARDED = re.compile(rf"(?<=[<{{&\\-]){GUARD}|^{GUARD}", re.MULTILINE)


def read(text: str) -> Subtitles:
    cues = []
    for start, end, rest, lines in blocks(_TIMES.sub(_tidied, text)):
        if rest and (words := _SETTING.sub("", rest).strip()):
            lines.insert(0, words)
        while len(lines) > 1 and not lines[-1].strip() and lines[-2].strip().isdecimal() and lines[-3:-2] == [""]:
            lines.pop()  # a blank line between the next counter and its times
        body = "\n".join(lines[:-1] if _ends_with_counter(lines) else lines).strip()
        if not _SPECIAL.search(body):
            cues.append(Cue(start, end, clean(body)))
            continue
        position = _POSITION.search(body)
        runs = parse_runs(body, _TAG, _unescape)
        cues.append(cue_of(start, end, runs, position=int(position[1]) if position else BOTTOM_CENTRE))
    if not cues:
        raise FormatError("it has no line of times, such as 00:00:01,000 --> 00:00:02,000")
    return Subtitles(tuple(cues))


def write(subtitles: Subtitles) -> str:
    parts = []
    for number, cue in enumerate(subtitles.cues, 1):
        position = "" if cue.position == BOTTOM_CENTRE else rf"{{\an{cue.position}}}"
        text = write_runs(cue, _escape, lambda text, colour: f'<font color="{colour}">{text}</font>')
        parts.append(f"{number}\n{clock(cue.start_ms, ',')} --> {clock(cue.end_ms, ',')}\n{position}{text}\n\n")
    return "".join(parts)


def _tidied(times: re.Match[str]) -> str:
    return "{}:{}:{},{} --> {}:{}:{},{}".format(*times.groups())


def _ends_with_counter(lines: list[str]) -> bool:
    return len(lines) > 1 and _COUNTER.fullmatch(lines[-1]) is not None


def _escape(text: str) -> str:
    text = _MARKUP.sub(lambda match: match[0] + GUARD, text)
    return _TIMES.sub(lambda times: GUARD + times[0], text)


def _unescape(text: str) -> str:
    text = _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text
    return _GUARDED.sub("", text) if GUARD in text else text
