"""Whole sentences out of fragments, and a sentence's translation shared out over them again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import regex

from captioner.domain.text import ends_sentence, is_unspaced, join_words, split_words
from captioner.domain.transcript import Segment

LONGEST = 400  # characters; translators drop clauses from anything much longer
_PAUSE_MS = 3_000  # ends even a sentence that seems unfinished
_BARE_PAUSE_MS = 600  # where nothing is punctuated, pauses are the only sign of an end
_CLAUSE_END = regex.compile(r"[\p{Terminal_Punctuation}…–—][\p{Pe}\p{Pf}\"']*$")
_CLAUSE_PULL = 12  # how many characters a cut may move to fall after a clause


class Gatherer:
    """Joins a stream's segments until they make a sentence."""

    def __init__(self) -> None:
        self.held: Segment | None = None
        self._punctuated = False

    def add(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        for segment in segments:
            words = segment.text.split()
            self._punctuated = self._punctuated or any(map(_CLAUSE_END.search, words))
            if self.held and self._continues(self.held, segment):
                text, timed = join_words((self.held.text, segment.text)), self.held.words + segment.words
                segment = replace(self.held, end_ms=max(self.held.end_ms, segment.end_ms), text=text, words=timed)
            elif self.held:
                yield self.held
            self.held = segment
            if segment.translation is not None or (words and ends_sentence(words[-1])):
                yield from self.flush()

    def flush(self) -> list[Segment]:
        held, self.held = self.held, None
        return [held] if held else []

    def _continues(self, held: Segment, segment: Segment) -> bool:
        return (
            (held.speaker, held.language, None) == (segment.speaker, segment.language, segment.translation)
            and bool(held.words) == bool(segment.words)
            and may_run_on(segment.start_ms - held.end_ms, self._punctuated)
            and size(held.text) + size(segment.text) < (LONGEST if self._punctuated else LONGEST // 2)
        )


def may_run_on(pause_ms: int, punctuated: bool) -> bool:
    return pause_ms < (_PAUSE_MS if punctuated else _BARE_PAUSE_MS)


def size(text: str) -> int:
    """Length in characters, where one of an unspaced script says as much as three of others."""
    return len(text) if text.isascii() else len(text) + 2 * sum(map(is_unspaced, text))


def sentence_spans(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence. An overlong one is cut, after a clause if it can be."""
    start = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or (ends_sentence(word) and not words[end][:1].islower()):
            parts = -(-sum(size(word) + 1 for word in words[start:end]) // LONGEST)
            cuts = _cuts(words[start:end], [1] * min(parts, end - start), LONGEST // 4)
            yield from ((start + first, start + last) for first, last in pairwise(cuts))
            start = end


def share_out(text: str, weights: Sequence[int]) -> list[str]:
    """One part of `text` for each weight, cut between words. With too few words, neighbours show the same one."""
    if len(weights) == 1:
        return [text]
    words = split_words(text)
    if len(words) < len(weights):
        return [words[at * len(words) // len(weights)] if words else "" for at in range(len(weights))]
    return [join_words(words[start:end]) for start, end in pairwise(_cuts(words, weights, _CLAUSE_PULL))]


def _cuts(words: Sequence[str], weights: Sequence[int], pull: int) -> list[int]:
    """Edges of as many non-empty runs of `words` as there are weights."""
    ends = [0, *accumulate(size(word) + 1 for word in words)]
    cuts, scale = [0], ends[-1] / sum(weights)
    for done, weight in enumerate(accumulate(weights[:-1]), 1):
        aim, costs = weight * scale, {}
        for at in range(cuts[-1] + 1, len(words) - (len(weights) - done) + 1):
            costs[at] = abs(ends[at] - aim) - (pull if _CLAUSE_END.search(words[at - 1]) else 0)
            if ends[at] > aim + pull:
                break
        cuts.append(min(costs, key=costs.__getitem__))
    return [*cuts, len(words)]
