"""Choosing where cues begin: the cheapest way through a whole passage, found in time linear in its length."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import inf

from captioner.domain.cues import Cue
from captioner.domain.text import split_words
from captioner.domain.transcript import Segment, Word, spread_words
from captioner.subtitles.grammar import COMMA, CONJUNCTION, NEVER, SENTENCE
from captioner.subtitles.lines import Passage, Piece, pieces_of
from captioner.subtitles.overlay import laid_over, timed_words
from captioner.subtitles.profiles import Limits
from captioner.subtitles.timing import LINGER_MS, SLACK_MS

# Costs, on the scale of grammar.break_cost.
_CUE = 3.0
_SCRAP = 5.0  # of a cue with next to no text
_TOO_FAST = 9.0
_TOO_SHORT = 20.0
_SENTENCE_INSIDE = 2.5
_SENTENCE_AND_A_PART = 5.0  # of a cue that joins a sentence to a part of another
_CLAUSE_AND_A_PART = 2.5
_DIALOGUE = 18.0  # two speakers share a cue only to save one from flashing by
_LONGEST_PAUSE_MS = 2000  # no cue stays up through a longer pause, or steps back further
_MOST_PIECES = 200


def break_into_cues(segments: Sequence[Segment], limits: Limits, translated: Limits | None = None) -> list[Cue]:
    """Cues that run from their first word's start to their last word's end. With `translated`, translations fit too."""
    speech = _Speech(segments, limits, translated)
    return [speech.cue(start, end) for start, end in pairwise(speech.cheapest_breaks())]


class _Speech:
    def __init__(self, segments: Sequence[Segment], limits: Limits, translated: Limits | None) -> None:
        self.limits, self.room = limits, (limits.line_length + 1) * limits.max_lines
        self.words: list[Word] = []  # one for each piece
        self.speakers: list[str | None] = []
        self.shares = [0]  # how many pieces of the translation come before each piece
        pieces: list[Piece] = []
        others: list[Piece] = []
        firsts = []
        for segment in segments:
            words = timed_words(segment)
            own = list(pieces_of([word.text for word in words], segment.text, limits))
            timed = list(_piece_times(own, words))
            firsts.append(len(pieces))
            pieces += own
            self.words += timed
            self.speakers += [segment.speaker] * len(own)
            if translated and own:
                text = segment.translation or ""
                theirs = list(pieces_of(split_words(text), text, translated))
                middles = [(w.start_ms + w.end_ms) / 2 for w in laid_over([piece.text for piece in theirs], timed)]
                self.shares += [len(others) + bisect_left(middles, word.start_ms) for word in timed[1:]]
                others += theirs
                self.shares.append(len(others))
        self.passage = Passage(pieces, limits)
        self.translation = Passage(others, translated) if translated else None
        self.turns = [False, *(a != b for a, b in pairwise(self.speakers)), False]
        self.pauses = [0, *(b.start_ms - a.end_ms for a, b in pairwise(self.words)), 0]
        for first in firsts:  # where there is no punctuation, a segment's end is the best sign of a sentence's
            if self.passage.costs[first] < NEVER:
                self.passage.costs[first] *= 0.6

    def cheapest_breaks(self) -> list[int]:
        breaking, joining = self._boundary_costs()
        pace_cost = self._pace()
        floors, previous = [0.0], [0]  # the cheapest way to each piece, less what joining up to it costs
        for end, first, turn in self._reaches():
            least, choice = inf, end - 1
            for start in sorted(range(first, end), key=floors.__getitem__):  # the other costs are dear, and only add
                if (cost := floors[start]) >= least:
                    break
                cost += pace_cost(start, end, turn > start)
                if cost < least and (cost := cost + self._layout_cost(start, end, turn if turn > start else 0)) < least:
                    least, choice = cost, start
            floors.append(least + _CUE + breaking[end] - joining[end])
            previous.append(choice)
        breaks = [len(self.words)]
        while breaks[-1]:
            breaks.append(previous[breaks[-1]])
        return breaks[::-1]

    def cue(self, start: int, end: int) -> Cue:
        turn = next((at for at in range(start + 1, end) if self.turns[at]), 0)
        words = tuple(self.words[start:end])
        text = _dialogue(self.passage, start, turn, end) if turn else self.passage.text(start, end)
        translation = None
        if self.translation:
            first, middle, last = self.shares[start], self.shares[turn], self.shares[end]
            both = turn and first < middle < last
            translation = (
                _dialogue(self.translation, first, middle, last) if both else self.translation.text(first, last)
            )
        speaker = None if turn else self.speakers[start]
        return Cue(words[0].start_ms, words[-1].end_ms, text, words, speaker, translation or None, self.limits.language)

    def _reaches(self) -> Iterator[tuple[int, int, int]]:
        """Each end of a cue, with the earliest start that it can have and the last change of speaker before it."""
        starts, ends, first, turn = self.passage.starts, self.passage.ends, 0, 0
        for last in range(len(self.words)):
            if self.turns[last]:
                first, turn = max(first, turn), last
            if abs(self.pauses[last]) > _LONGEST_PAUSE_MS:
                first = last
            while first < last and (ends[last + 1] - starts[first] > self.room or last - first >= _MOST_PIECES):
                first += 1
            yield last + 1, first, turn

    def _pace(self) -> Callable[[int, int, bool], float]:
        """What a cue costs for its length, its sentences and its time on screen."""
        limits, passage, room = self.limits, self.passage, self.room
        grammar, starts, ends, scrap = passage.costs, passage.starts, passage.ends, limits.line_length / 2.5
        shortest, longest = limits.min_duration_ms, limits.max_duration_ms
        per_character = 1000 / limits.characters_per_second if limits.characters_per_second else 0
        per_word = 60_000 / limits.words_per_minute if limits.words_per_minute else 0
        spaces = [0, *accumulate(len(piece.space) or 0.5 for piece in passage.pieces)]
        sentences = list(accumulate(cost == SENTENCE for cost in grammar))
        clauses = list(accumulate(cost <= COMMA for cost in grammar))
        begun, ended = [word.start_ms for word in self.words], [0, *(word.end_ms for word in self.words)]
        earliest = [time - min(max(pause, 0), SLACK_MS) for time, pause in zip(begun, self.pauses, strict=False)]
        gap = limits.gap_ms
        latest = [min(time - gap, spoken + LINGER_MS) for time, spoken in zip([*begun, inf], ended, strict=True)]

        def pace_cost(start: int, end: int, dialogue: bool) -> float:
            if ended[end] - begun[start] > longest and start < end - 1:
                return inf
            length, shown = ends[end] - starts[start], min(latest[end] - earliest[start], longest)
            cost = _SCRAP * (1 - length / scrap) if length < scrap else 0.0
            if sentences[end - 1] > sentences[start] and not dialogue:
                cost += _SENTENCE_AND_A_PART * ((grammar[start] > SENTENCE) + (grammar[end] > SENTENCE))
            elif clauses[end - 1] > clauses[start] and not dialogue:
                cost += _CLAUSE_AND_A_PART * ((grammar[start] > CONJUNCTION) + (grammar[end] > CONJUNCTION))
            if shown < shortest:
                cost += _TOO_SHORT * (2 - max(shown, 0) / shortest)
            needed = max(length * per_character, (spaces[end] - spaces[start]) * per_word)
            if needed > shown:  # by length, or else fewer and fuller cues would seem to mend fast speech
                cost += _TOO_FAST * (min((needed - shown) / SLACK_MS, 1) * (0.5 + length / room) + 1 - shown / needed)
            return cost

        return pace_cost

    def _boundary_costs(self) -> tuple[list[float], list[float]]:
        """Of breaking ahead of each piece, and of not breaking there."""
        breaking, joining = [], []
        for at, (cost, pause, turn) in enumerate(zip(self.passage.costs, self.pauses, self.turns, strict=False)):
            if self.translation:
                cost = (cost + self.translation.costs[self.shares[at]]) * 0.7
            breaking.append(0.0 if turn else cost * (1 - 0.6 * min(max(pause - 100, 0) / 600, 1)))
            joining.append(max(pause - 400, 0) / 100 + (_DIALOGUE if turn else _SENTENCE_INSIDE * (cost == SENTENCE)))
        return breaking, joining

    def _layout_cost(self, start: int, end: int, turn: int) -> float:
        cost = _cost_on(self.passage, start, turn or None, end)
        if self.translation and cost < inf:
            first, last = self.shares[start], self.shares[end]
            theirs = _cost_on(self.translation, first, self.shares[turn] if turn else None, last)
            cost += min(theirs, NEVER) if end - start == 1 else theirs
        return cost


def _cost_on(passage: Passage, start: int, turn: int | None, end: int) -> float:
    if turn is None:
        return passage.layout(start, end, passage.limits.max_lines)[0]
    return 0.0 if passage.limits.fits(_dialogue(passage, start, turn, end)) else inf


def _dialogue(passage: Passage, start: int, turn: int, end: int) -> str:
    first, second = passage.limits.dashes
    return f"{first}{passage.line(start, turn)}\n{second}{passage.line(turn, end)}"


def _piece_times(pieces: Sequence[Piece], words: Sequence[Word]) -> Iterator[Word]:
    if len(pieces) == len(words):
        yield from words
        return
    parts: list[list[str]] = [[] for _ in words]
    for piece in pieces:
        parts[piece.word].append(piece.text)
    for word, texts in zip(words, parts, strict=True):
        yield from [word] if len(texts) == 1 else spread_words(texts, word.start_ms, word.end_ms)
