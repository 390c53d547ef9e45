"""Where words end in Chinese, Japanese and Thai, which put no spaces between them, by BudouX's models."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from operator import add
from typing import TYPE_CHECKING, NamedTuple

import regex

if TYPE_CHECKING:
    from budoux import Parser

_RUN = regex.compile(r"(?P<thai>\p{Thai}{2,})|[\p{Han}\p{Hiragana}\p{Katakana}ー]{2,}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")


class Joint(NamedTuple):
    before: str
    after: str
    space: str
    inside_word: bool = False


def joints(texts: Sequence[str], spaces: Sequence[str], language: str | None) -> Iterator[Joint]:
    """One between each pair of `texts`; `spaces` come before them. Where a word ends, it has the whole words."""
    spelt = list(map(add, spaces, texts))
    inside: set[int] = set()
    between: dict[int, Joint] = {}
    for run in _RUN.finditer("".join(spelt)):
        model = "th" if run["thai"] else "ja" if language == "ja" or _KANA.search(run[0]) else _chinese(run[0])
        inside.update(range(run.start() + 1, run.end()))
        at = run.start()
        for before, after in pairwise(_parser(model).parse(run[0])):
            at += len(before)
            between[at] = Joint(before, after, "")
    for (before, after), space, at in zip(pairwise(texts), spaces[1:], accumulate(map(len, spelt)), strict=False):
        yield between.get(at) or Joint(before, after, space, at in inside)


def _chinese(text: str) -> str:
    return "zh-hant" if len(text.encode("big5", "ignore")) > len(text.encode("gb2312", "ignore")) else "zh-hans"


@cache
def _parser(model: str) -> "Parser":
    import budoux

    return {
        "ja": budoux.load_default_japanese_parser,
        "th": budoux.load_default_thai_parser,
        "zh-hans": budoux.load_default_simplified_chinese_parser,
        "zh-hant": budoux.load_default_traditional_chinese_parser,
    }[model]()
