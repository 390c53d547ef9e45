"""Language codes (ISO 639-1 where there is one), their names and their scripts."""

from functools import cache
from pathlib import Path

import regex

from captioner.domain.errors import UsageError

_ROWS = [row.split("\t") for row in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()]
NAMES = {code: name for code, name, _ in _ROWS}
_SCRIPTS = {code: scripts.split() for code, _, scripts in _ROWS}
_CODES = {name.lower(): code for code, name in NAMES.items()} | {"jw": "jv", "nb": "no", "iw": "he", "fil": "tl"}


def language_code(text: str) -> str:
    """The code for 'te', 'TE', 'te-IN' or 'Telugu'."""
    code = text.strip().lower().replace("_", "-").split("-")[0]
    code = _CODES.get(code, code)
    if code not in NAMES:
        raise UsageError(f"'{text}' is not a language that Captioner knows. Give a code such as en, de or te.")
    return code


def language_name(code: str) -> str:
    return NAMES.get(code, code)


@cache
def foreign_letters(language: str) -> "regex.Pattern[str]":
    """Matches a letter or mark of a script that the language is not written in."""
    own = "".join(rf"\p{{{script}}}" for script in (*_SCRIPTS.get(language, ["Latin"]), "Common", "Inherited"))
    return regex.compile(rf"(?=[\p{{L}}\p{{M}}])[^{own}]")


def in_wrong_script(text: str, language: str) -> bool:
    """Whether most letters are foreign. A borrowed name or term is not enough."""
    return 2 * len(foreign_letters(language).findall(text)) > sum(map(str.isalpha, text))
