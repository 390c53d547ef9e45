"""Timed Text Markup Language, in any of its namespaces."""

import re
from collections.abc import Iterator
from math import inf
from typing import Any
from xml.etree import ElementTree as Xml

from captioner.domain.cues import BOTTOM_CENTRE, Cue, Run, Style, Subtitles
from captioner.subtitles.formats.common import FormatError, clock, cue_of, one_line, parse_colour

MAX_DEPTH = 100

_PART = 1 << 18
_NAMESPACE = "http://www.w3.org/ns/ttml"
_CLOCK = re.compile(r"(\d{1,4}):(\d\d?):(\d\d?(?:\.\d+)?)(?::(\d{1,4})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,18}(?:\.\d+)?)(h|ms|m|s|f|t|)")
_ROWS, _COLUMNS = ("after", "center", "before"), ("left", "center", "right")
_OPEN_ENDED_MS = 5000  # for text that the document never takes down

Attributes = dict[str, str]


def read(text: str) -> Subtitles:
    if "<!ENTITY" in text:
        raise FormatError("it declares XML entities, which TTML does not use")
    try:
        root = _parsed(text.lstrip())
    except Xml.ParseError as error:
        raise FormatError(f"its XML is broken ({error})") from None
    if _name(root.tag) != "tt":
        raise FormatError("its root element is not <tt>")
    return _Document(root).subtitles()


def _parsed(text: str) -> Xml.Element:
    """A part at a time, so that deep nesting is refused before it fills the memory."""
    parser: Any = Xml.XMLPullParser(("start", "end"))
    root, depth = Xml.Element("none"), 0  # the root is the last to end
    for at in range(0, len(text) + _PART, _PART):
        if at < len(text):
            parser.feed(text[at : at + _PART])
        else:
            parser.close()
        for event, element in parser.read_events():
            root, depth = element, depth + (1 if event == "start" else -1)
            if depth > MAX_DEPTH:
                raise FormatError(f"its elements are nested more than {MAX_DEPTH} deep")
    return root


def write(subtitles: Subtitles) -> str:
    spaces = {"xmlns": _NAMESPACE, "xmlns:tts": f"{_NAMESPACE}#styling", "xmlns:ttm": f"{_NAMESPACE}#metadata"}
    root = Xml.Element("tt", {**spaces, "xml:lang": subtitles.language or "und"})
    head = Xml.SubElement(root, "head")
    names = dict.fromkeys(cue.speaker for cue in subtitles.cues if cue.speaker)
    agents = {name: f"speaker{number}" for number, name in enumerate(names, 1)}
    metadata, layout = Xml.SubElement(head, "metadata"), Xml.SubElement(head, "layout")
    for name, key in agents.items():
        agent = Xml.SubElement(metadata, "ttm:agent", {"xml:id": key, "type": "person"})
        Xml.SubElement(agent, "ttm:name", type="full").text = one_line(name)
    for position in sorted({BOTTOM_CENTRE, *(cue.position for cue in subtitles.cues)}):
        row, column = divmod(position - 1, 3)
        area = {"xml:id": f"region{position}", "tts:origin": "10% 10%", "tts:extent": "80% 80%"}
        Xml.SubElement(layout, "region", area | {"tts:displayAlign": _ROWS[row], "tts:textAlign": _COLUMNS[column]})
    division = Xml.SubElement(Xml.SubElement(root, "body"), "div")
    Xml.indent(root)
    division.text = "\n      "
    for cue in subtitles.cues:
        times = {"begin": clock(cue.start_ms), "end": clock(cue.end_ms)}
        paragraph = Xml.SubElement(division, "p", times, region=f"region{cue.position}")
        paragraph.tail = division.text
        if cue.speaker:
            paragraph.set("ttm:agent", agents[cue.speaker])
        if cue.language and cue.language != subtitles.language:
            paragraph.set("xml:lang", cue.language)
        for text, style in cue.styled():
            _append(Xml.SubElement(paragraph, "span", _styling(style)) if style != Style() else paragraph, text)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{Xml.tostring(root, encoding="unicode")}\n'


def _append(parent: Xml.Element, text: str) -> None:
    first, *rest = text.split("\n")
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + first
    else:
        parent.text = (parent.text or "") + first
    for line in rest:
        Xml.SubElement(parent, "br").tail = line


def _styling(style: Style) -> Attributes:
    values = ("italic" * style.italic, "bold" * style.bold, "underline" * style.underline, style.colour)
    names = ("tts:fontStyle", "tts:fontWeight", "tts:textDecoration", "tts:color")
    return {name: value for name, value in zip(names, values, strict=True) if value}


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _attributes(element: Xml.Element) -> Attributes:
    return {_name(key): value.strip() for key, value in element.items()}


class _Document:
    def __init__(self, root: Xml.Element) -> None:
        self.root, self.top = root, _attributes(root)
        heads = (element for head in root if _name(head.tag) == "head" for element in head.iter())
        self.named = {key: element for element in heads if (key := _attributes(element).get("id"))}
        try:
            over, under = map(int, re.split("[ :]+", self.top.get("frameRateMultiplier", "1 1")))
            self.frame_rate = float(self.top.get("frameRate", 30)) * over / under
            tick_rate = float(self.top.get("tickRate", self.frame_rate if "frameRate" in self.top else 1))
            self.units = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001, "f": 1 / self.frame_rate, "t": 1 / tick_rate}
            if not (1 <= self.frame_rate < 1e4 and 1 <= tick_rate < 1e12):
                raise ValueError
        except (ValueError, ArithmeticError):
            raise FormatError("its frame rate or tick rate cannot be read") from None
        self.cues: list[Cue] = []

    def subtitles(self) -> Subtitles:
        self._walk(self.root, 0, inf, {})
        frame_rate = self.frame_rate if "frameRate" in self.top else None
        return Subtitles(tuple(self.cues), self.top.get("lang"), frame_rate=frame_rate)

    def _walk(self, element: Xml.Element, origin: float, limit: float, inherited: Attributes) -> float:
        """Collects the cues at and under an element, and returns when it ends."""
        own = _attributes(element)
        start, end = self._span(own, origin, limit)
        looks = inherited | self._looks(element)
        if _name(element.tag) == "p":
            spans = [self._span(a, start, end) for a in map(_attributes, element) if a.keys() & {"begin", "end", "dur"}]
            if spans and not own.keys() & {"end", "dur"}:
                start, end = start if "begin" in own else min(a for a, _ in spans), max(b for _, b in spans)
            end = end if end < inf else start + _OPEN_ENDED_MS / 1000
            if start < limit:
                self.cues.append(self._cue(element, round(start * 1000), round(end * 1000), looks))
            return end
        latest = start
        for child in element:
            if _name(child.tag) in ("body", "div", "p"):
                after = latest if own.get("timeContainer") == "seq" else start
                latest = max(latest, self._walk(child, after, end, looks))
        return end if own.keys() & {"end", "dur"} else latest

    def _cue(self, element: Xml.Element, start_ms: int, end_ms: int, looks: Attributes) -> Cue:
        runs, spaced = [], True
        for text, style in self._runs(element, looks):
            runs.append(Run(text.lstrip(" ") if spaced else text, style))
            spaced = text.endswith(" ") or (spaced and not text)
        agent = self.named.get(looks.get("agent", ""))
        speaker = None if agent is None else "".join(agent.itertext()) or looks["agent"]
        region = self.named.get(looks.get("region", ""))
        place = ({} if region is None else self._looks(region)) | looks
        return cue_of(start_ms, end_ms, runs, speaker, _position(place))

    def _runs(self, element: Xml.Element, looks: Attributes) -> Iterator[Run]:
        colour = parse_colour(looks.get("color", ""))
        style = Style(
            looks.get("fontStyle") in ("italic", "oblique"),
            looks.get("fontWeight") == "bold",
            looks.get("textDecoration") == "underline",
            None if colour == "#ffffff" else colour,
        )

        def run(text: str | None) -> Run:
            return Run(
                (text or "") if looks.get("space") == "preserve" else re.sub(r"[ \t\n]+", " ", text or ""), style
            )

        yield run(element.text)
        for child in element:
            if _name(child.tag) == "br":
                yield Run("\n", style)
            elif _name(child.tag) == "span":
                yield from self._runs(child, looks | self._looks(child))
            yield run(child.tail)

    def _looks(self, element: Xml.Element) -> Attributes:
        """Its attributes, over those of the styles that it names and of the styles that those name."""
        looks = _attributes(element)
        waiting, seen = looks.get("style", "").split(), set[str]()
        while waiting and len(seen) < MAX_DEPTH:
            if (key := waiting.pop()) in self.named and key not in seen:
                seen.add(key)
                style = _attributes(self.named[key])
                looks = style | looks
                waiting += style.get("style", "").split()
        return looks

    def _span(self, own: Attributes, origin: float, limit: float) -> tuple[float, float]:
        start = origin + self._seconds(own.get("begin", "0s"))
        ends = [base + self._seconds(own[key]) for key, base in (("end", origin), ("dur", start)) if key in own]
        return start, min([limit, *ends])

    def _seconds(self, text: str) -> float:
        if match := _CLOCK.fullmatch(text.replace(",", ".")):
            return int(match[1]) * 3600 + int(match[2]) * 60 + float(match[3]) + int(match[4] or 0) / self.frame_rate
        if match := _OFFSET.fullmatch(text):
            return float(match[1]) * self.units[match[2]]
        raise FormatError(f"'{text[:40]}' is not a time")


def _position(looks: Attributes) -> int:
    """From where a region puts its text: only one measured in percent says."""
    row = 0
    origin, extent = (re.search(r"(\d{1,3}(?:\.\d+)?)%$", looks.get(key, "")) for key in ("origin", "extent"))
    if origin and extent:
        down = {"after": 1, "center": 0.5}.get(looks.get("displayAlign", ""), 0)
        height = float(origin[1]) + float(extent[1]) * down
        row = 2 if height < 33 else 1 if height < 66 else 0
    return 3 * row + {"left": 1, "right": 3}.get(looks.get("textAlign", ""), 2)
