"""How much a break between two words would disturb a reader: 0 at a sentence's end, about 10 inside a phrase."""

import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from captioner.domain.text import ends_sentence, is_unspaced
from captioner.subtitles.unspaced import joints
from captioner_resources import FOLDER

SENTENCE, CLAUSE, COMMA, CONJUNCTION, PREPOSITION, PLAIN, BOUND, NEVER = 0.0, 1.0, 2.0, 3.5, 5.0, 8.0, 25.0, 200.0
NO_BREAK = ("\xa0", "\u2007", "\u202f")

_IN_PHRASE, _CLOSE, _IN_WORD = 12.0, 15.0, 60.0
_CLOSED = r"[\p{Pe}\p{Pf}\"']*$"
_CLAUSE_END = regex.compile(rf"(?:[;:；：—–\p{{Pe}}]|--){_CLOSED}")
_COMMA_END = regex.compile(rf"[,，、،]{_CLOSED}")
_NEVER_FIRST = regex.compile(
    r"[\p{Pe}\p{Pf}.,;:!?%…।॥]+$|[\p{Pe}、。，．！？：；・ーゝゞ々ぁぃぅぇぉっゃゅょァィゥェォッャュョะาำๆ]"
)
_NEVER_LAST = regex.compile(r"(?:^[\p{Pi}¿¡\-]|[\p{Ps}เแโใไ])$")
_HIRAGANA = regex.compile(r"\p{Hiragana}")
_HAN = regex.compile(r"\p{Han}")
_KATAKANA = regex.compile(r"[\p{Katakana}ー]")


class _Traits(NamedTuple):
    after: float | None  # the cost of a break after it, if the word alone decides that
    before: float
    capital: bool


def break_costs(texts: Sequence[str], spaces: Sequence[str], language: str | None) -> list[float]:
    """Between each pair of `texts`, in the light of the words around them. `spaces` come before the texts."""
    places, lists = list(joints(texts, spaces, language)), _word_lists(language)
    pairing, endings = lists["pairing"], tuple(lists["adjective_endings"])
    costs = [
        NEVER if space in NO_BREAK else break_cost(before, after, bool(space), language) + _IN_WORD * inside_word
        for before, after, space, inside_word in places
    ]
    around = [SENTENCE, *costs, SENTENCE, SENTENCE]
    for at, place in enumerate(places):
        if costs[at] == PLAIN and (around[at] == BOUND or place.before.endswith(endings)):  # the thick / forest
            costs[at] = _IN_PHRASE
        elif costs[at] == CONJUNCTION and place.after in pairing:
            second = places[min(at + 1, len(places) - 1)].after
            if _traits(second, language).before == PLAIN:  # here / and there
                costs[at] = _IN_PHRASE if around[at + 3] <= PREPOSITION else PLAIN - 1
    return costs


def break_cost(before: str, after: str, spaced: bool, language: str | None) -> float:
    left, right = _traits(before, language), _traits(after, language)
    if NEVER in (left.after, right.before):
        return NEVER
    if left.after == BOUND and right.before == CONJUNCTION != left.before:  # "her" and "is" can also end a phrase
        return PLAIN
    if left.after is not None:
        return left.after
    if not spaced:
        # The models cut a Chinese word that they do not know into single characters.
        lone = (_HAN.fullmatch(before) and left.before == PLAIN) or (_HAN.fullmatch(after) and right.before == PLAIN)
        return BOUND if lone else _inside_run(before[-1], after[0], right.before)
    if is_unspaced(before[-1]) and is_unspaced(after[0]):  # there a space marks a clause
        return COMMA
    if (left.capital and right.capital and language != "de") or before[-1].isdigit():  # a name; a number and its unit
        return _CLOSE
    return right.before


def _inside_run(before: str, after: str, by_word: float) -> float:
    if not (is_unspaced(before) or is_unspaced(after)) or (_KATAKANA.match(before) and _KATAKANA.match(after)):
        return 2 * BOUND
    if _HIRAGANA.match(after) or before == "の":  # endings and particles follow their word, and の binds to the next
        return BOUND
    return PREPOSITION if _HIRAGANA.match(before) else by_word + 2


@lru_cache(maxsize=50_000)
def _traits(word: str, language: str | None) -> _Traits:
    lists, bare = _word_lists(language), word.lower().replace("’", "'").lstrip("\"'“‘«(")
    after = None
    if not word.isalpha():
        ends = ((_NEVER_LAST.search, NEVER), (ends_sentence, SENTENCE), (_CLAUSE_END.search, CLAUSE))
        after = next((cost for test, cost in (*ends, (_COMMA_END.search, COMMA)) if test(word)), None)
    if after is None and (
        bare.endswith((".", "'s")) or any(bare in lists[k] for k in ("leads", "conjunctions", "prepositions"))
    ):
        after = BOUND
    bare = bare.rstrip(".,;:!?\"'”»)।。，")
    kinds = (("trails", _CLOSE), ("conjunctions", CONJUNCTION), ("prepositions", PREPOSITION), ("leads", PLAIN - 1))
    before = NEVER if _NEVER_FIRST.match(word) else next((cost for k, cost in kinds if bare in lists[k]), PLAIN)
    return _Traits(after, before, word[:1].isupper() and bare not in lists["leads"])


@cache
def _word_lists(language: str | None) -> dict[str, frozenset[str]]:
    lists = tomllib.loads((FOLDER / "grammar.toml").read_text(encoding="utf-8")).get(language or "en", {})
    kinds = ("conjunctions", "pairing", "prepositions", "leads", "trails", "adjective_endings")
    return {kind: frozenset(lists.get(kind, "").split()) for kind in kinds}
