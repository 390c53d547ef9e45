"""How long a text is, in the unit that a profile names."""

from unicodedata import east_asian_width

import regex

UNITS = {"cluster": "characters", "code-point": "code points", "full-width": "full-width characters"}

_CLUSTER = regex.compile(r"\X")
# Line ends, direction marks and other invisibles. The joiners of Indic scripts belong to their clusters.
_UNCOUNTED = regex.compile(r"[\n\u200b\u200e\u200f\u061c\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SCRIPT_LANGUAGES = regex.compile(
    r"(?P<ja>[\p{Hiragana}\p{Katakana}])|(?P<zh>\p{Han})|(?P<ko>\p{Hangul})"
    r"|(?P<te>\p{Telugu})|(?P<ta>\p{Tamil})|(?P<hi>\p{Devanagari})|(?P<ru>\p{Cyrillic})|(?P<en>\p{Latin}+)"
)


def clusters(text: str) -> list[str]:
    """What a reader sees as characters: a conjunct with its vowel sign is one."""
    return list(_CLUSTER.findall(text))


def text_length(text: str, unit: str = "cluster") -> float:
    if text.isascii():
        return (len(text) - text.count("\n")) * (0.5 if unit == "full-width" else 1)
    text = _UNCOUNTED.sub("", text)
    if unit == "code-point":
        return len(text)
    if unit == "cluster":
        return len(clusters(text))
    return sum(1 if east_asian_width(cluster[0]) in "WF" else 0.5 for cluster in clusters(text))


def language_by_script(text: str) -> str:
    """The language whose limits suit a text of unknown language."""
    found = [match.lastgroup for match in _SCRIPT_LANGUAGES.finditer(text[:5000])]
    commonest = max(sorted(set(found)), key=found.count, default="en")
    return "ja" if commonest == "zh" and "ja" in found else str(commonest)
