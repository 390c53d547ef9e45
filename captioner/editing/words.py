"""Changing a cue's text while its words keep their times and its letters their styling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from captioner.domain.cues import Cue, Run, Style
from captioner.domain.text import split_words
from captioner.domain.transcript import Word, spread_words
from captioner.editing.matching import sound_key
from captioner.subtitles.formats.common import clean

DOUBTFUL = 0.8  # words less probable than this are marked
_MS_PER_NEW_WORD = 400
_BARE = regex.compile(r"\w(?:.*\w)?")
_key = lru_cache(10_000)(sound_key)


class Span(NamedTuple):
    """A word and where it stands in its cue's text."""

    start: int
    end: int
    word: Word

    @property
    def bare(self) -> tuple[int, int]:
        """Where it stands without the punctuation around it."""
        match = _BARE.search(self.word.text)
        return (self.start + match.start(), self.start + match.end()) if match else (self.start, self.end)


def is_doubtful(word: Word) -> bool:
    return word.probability is not None and word.probability < DOUBTFUL


def places(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    for word in split_words(text):
        start = text.index(word, end)
        end = start + len(word)
        yield start, end


def spans(cue: Cue) -> list[Span]:
    """A cue without word times gets estimates."""
    return [Span(*place, word) for place, word in zip(places(cue.text), _carried(cue, cue.text), strict=True)]


def with_text(cue: Cue, text: str) -> Cue:
    if (text := clean(text)) == cue.text:
        return cue
    changed = replace(cue, text=text, words=_carried(cue, text) if cue.words else ())
    return with_styles(changed, _carried_styles(cue, text)) if cue.runs else changed


def styles(cue: Cue) -> list[Style]:
    """One for each character."""
    return [run.style for run in cue.styled() for _ in run.text]


def with_styles(cue: Cue, each: Sequence[Style]) -> Cue:
    groups = groupby(zip(cue.text, each, strict=True), key=lambda pair: pair[1])
    return with_runs(cue, [Run("".join(letter for letter, _ in group), style) for style, group in groups])


def with_runs(cue: Cue, runs: Sequence[Run]) -> Cue:
    return replace(cue, runs=tuple(runs) if any(any(run.style) for run in runs) else ())


def as_translated(cue: Cue) -> Cue:
    """The translation as the text. It takes styling that covers the whole cue, or each of as many whole lines."""
    text = cue.translation or ""
    translated = replace(cue, text=text, words=(), translation=None, runs=())
    if not cue.runs:
        return translated
    looks = [{run.style for run in runs if run.text.strip()} for runs in cue.runs_of(cue.lines)]
    if len(looks) != len(lines := text.splitlines(keepends=True)) or any(len(look) != 1 for look in looks):
        looks, lines = [set().union(*looks)], [text]
    runs = [Run(line, look.pop() if len(look) == 1 else Style()) for line, look in zip(lines, looks, strict=True)]
    return with_runs(translated, runs)


def _carried(cue: Cue, text: str) -> tuple[Word, ...]:
    old, texts = cue.words, split_words(text)
    if not old:
        return spread_words(texts, cue.start_ms, max(cue.end_ms, cue.start_ms))
    if len(texts) == len(old) and sum(word.text != text for word, text in zip(old, texts, strict=True)) < 2:
        return tuple(map(_respelt, old, texts))  # most edits, which need no matching
    words: list[Word] = []
    i = j = 0
    keys = [_key(word.text) for word in old], list(map(_key, texts))
    for next_i, next_j, size in Indel.opcodes(*keys).as_matching_blocks():
        gone, new = old[i:next_i], texts[j:next_j]
        if len(gone) == len(new):
            words += (Word(text, word.start_ms, word.end_ms) for text, word in zip(new, gone, strict=True))
        elif gone:
            words += spread_words(new, gone[0].start_ms, gone[-1].end_ms)
        else:
            room = _MS_PER_NEW_WORD * len(new)
            start = old[i - 1].end_ms if i else min(max(cue.start_ms, old[0].start_ms - room), old[0].start_ms)
            end = old[i].start_ms if i < len(old) else cue.end_ms
            words += spread_words(new, start, min(max(start, end), start + room))
        words += map(_respelt, old[next_i : next_i + size], texts[next_j : next_j + size])
        i, j = next_i + size, next_j + size
    return tuple(words)


def _respelt(word: Word, text: str) -> Word:
    """A new letter, capital or accent is a correction, and ends the doubt. New punctuation does not."""
    if word.text == text:
        return word
    same = _BARE.findall(word.text) == _BARE.findall(text)
    return Word(text, word.start_ms, word.end_ms, word.probability if same else None)


def _carried_styles(cue: Cue, text: str) -> list[Style]:
    """A new letter looks like the one that it replaces, or else the one before it."""
    old, new = styles(cue) or [Style()], list[Style]()
    for edit in Indel.opcodes(cue.text, text):
        i, j = edit.src_start, edit.dest_start
        replaces = i < len(old) and (not j or text[j - 1].isspace())
        like = old[i if replaces else max(i - 1, 0)]
        new += old[i : edit.src_end] if edit.tag == "equal" else [like] * (edit.dest_end - j)
    return new
