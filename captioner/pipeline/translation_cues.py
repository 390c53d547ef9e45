"""Translates cues that keep their times. A sentence that runs over several is translated whole and shared out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import regex

from captioner.domain.cues import Cue, unwrapped
from captioner.domain.text import ends_sentence, join_words, split_words
from captioner.pipeline.sentences import may_run_on, sentence_spans, share_out
from captioner.pipeline.translation import Translation

_NEW_VOICE = regex.compile(r"\s*(?:[-–—‐](?!\d)|>>)\s*")
_NOTES = "♪♫ "
_SOUND = regex.compile(r"(\[)([^\[\]]+)(\])|(\()([^()]+)(\))")


@dataclass
class _Turn:
    """What one voice says in a cue, between marks that stay as they are."""

    cue: Cue
    before: str
    words: list[str]
    after: str
    shares: list[str] = field(default_factory=list)
    translated: bool = False


def translate_cues(cues: Sequence[Cue], source: str, translation: Translation) -> list[Cue]:
    """The same cues, each with its translation if there is one. A dialogue keeps a line for each voice."""
    turns = [list(_turns(cue)) for cue in cues]
    sentences = [
        run[start:end]
        for run in _runs([turn for own in turns for turn in own])
        for start, end in sentence_spans([word for _, word in run])
    ]
    texts = [join_words(word for _, word in sentence) for sentence in sentences]
    found = translation.sentences(texts, source, "Translating")
    for sentence, text in zip(sentences, texts, strict=True):
        groups = [list(group) for _, group in groupby(sentence, key=lambda pair: id(pair[0]))]
        parts = [join_words(word for _, word in group) for group in groups]
        if text in found and found[text] != text:
            parts = share_out(found[text], [len(part) + 1 for part in parts])
        for group, part in zip(groups, parts, strict=True):
            group[0][0].shares.append(part)
            group[0][0].translated |= text in found
    return [replace(cue, translation=_joined(own)) for cue, own in zip(cues, turns, strict=True)]


def _joined(turns: Sequence[_Turn]) -> str | None:
    lines = (turn.before + join_words(turn.shares) + turn.after for turn in turns)
    return "\n".join(lines) if any(turn.translated for turn in turns) else None


def _turns(cue: Cue) -> Iterator[_Turn]:
    parts: list[str] = []
    for line in cue.lines:
        if not parts or _NEW_VOICE.match(line) or _SOUND.fullmatch(line) or _SOUND.fullmatch(parts[-1]):
            parts.append(line)
        else:
            parts[-1] += f"\n{line}"
    for part in map(unwrapped, parts):
        voice = _NEW_VOICE.match(part)
        start = len(part) - len(part[voice.end() if voice else 0 :].lstrip(_NOTES))
        end = start + len(part[start:].rstrip(_NOTES))
        if _SOUND.fullmatch(part, start, end):
            start, end = start + 1, end - 1
        yield _Turn(cue, part[:start], split_words(part[start:end]), part[end:])


def _runs(turns: Sequence[_Turn]) -> list[list[tuple[_Turn, str]]]:
    """The words over which a sentence may run."""
    punctuated = any(turn.words and ends_sentence(turn.words[-1]) for turn in turns)
    runs: list[list[tuple[_Turn, str]]] = []
    for at, turn in enumerate(turns):
        if not at or not _runs_on(turns[at - 1], turn, punctuated):
            runs.append([])
        runs[-1] += [(turn, word) for word in turn.words]
    return runs


def _runs_on(first: _Turn, second: _Turn, punctuated: bool) -> bool:
    if first.after or second.before or not first.words or not second.words:
        return False
    if (first.cue.speaker, first.cue.position) != (second.cue.speaker, second.cue.position):
        return False
    # A capital after no punctuation may follow a title or a sign.
    sure = punctuated and not (first.words[-1][-1].isalnum() and second.words[0][0].isupper())
    return second.cue.start_ms > first.cue.start_ms and may_run_on(second.cue.start_ms - first.cue.end_ms, sure)
