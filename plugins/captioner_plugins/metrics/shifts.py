"""TER's greedy search for block moves, with the same result as sacrebleu's.

sacrebleu fills a table within a beam for every move that it tries. The plain edit distance is a lower bound of that and
far cheaper, so moves are ranked by it and only the leaders are aligned. An alignment that stays inside the beam is the
one that sacrebleu would find; sacrebleu itself is asked for any that does not.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import lib_ter

from captioner.domain.edits import numbered

_BEAM: int = lib_ter._BEAM_WIDTH
_LONGEST_BLOCK: int = lib_ter._MAX_SHIFT_SIZE
_FARTHEST: int = lib_ter._MAX_SHIFT_DIST
_MOST_MOVES: int = lib_ter._MAX_SHIFT_CANDIDATES


class _Alignment(NamedTuple):
    distance: int
    after: list[int]  # after[j + 1] is the place in the output just past reference word j; after[0] is 0
    wrong_given: list[bool]
    wrong_wanted: list[bool]


def count_edits(hypothesis: Sequence[str], reference: Sequence[str]) -> int:
    """Block moves plus the word edits that remain."""
    if not hypothesis or not reference:
        return len(hypothesis) + len(reference)
    given, wanted = ("".join(map(chr, words)) for words in numbered(hypothesis, reference))
    search = _Search(wanted)
    alignment, made, tried = search.align(given), 0, 0
    while alignment.distance:
        moves = list(search.moves(given, alignment, _MOST_MOVES - tried))
        tried += len(moves)
        if tried >= _MOST_MOVES or not (best := search.best(given, set(moves), alignment.distance)):
            break
        given, alignment = best
        made += 1
    return made + alignment.distance


class _Search:
    """Texts are strings with one character for each word."""

    def __init__(self, wanted: str) -> None:
        self._wanted = wanted
        self._places: dict[str, list[int]] = {}
        self._masks: dict[str, int] = {}
        for place, word in enumerate(wanted):
            self._places.setdefault(word, []).append(place)
            self._masks[word] = self._masks.get(word, 0) | 1 << place

    def moves(self, given: str, alignment: _Alignment, limit: int) -> Iterator[tuple[int, int, int]]:
        """The start, length and target of each block that is wrong where it is and matches a wrong place."""
        wanted, (_, after, wrong_given, wrong_wanted) = self._wanted, alignment
        for start, word in enumerate(given):
            for place in self._places.get(word, ()):
                if abs(place - start) > _FARTHEST:
                    continue
                misplaced = needed = False
                for last in range(min(_LONGEST_BLOCK, len(given) - start, len(wanted) - place)):
                    if given[start + last] != wanted[place + last]:
                        break
                    misplaced = misplaced or wrong_given[start + last]
                    needed = needed or wrong_wanted[place + last]
                    if misplaced and needed and not start < after[place + 1] <= start + last + 1:
                        for target in dict.fromkeys(after[place : place + last + 2]):
                            yield start, last + 1, target
                            limit -= 1
                        if limit <= 0:
                            return

    def best(self, given: str, moves: set[tuple[int, int, int]], distance: int) -> tuple[str, _Alignment] | None:
        """The best move's outcome, if it is below `distance`. Ties go to the longest block, then the earliest."""
        hopeful = []
        for start, length, target in moves:
            rest = given[:start] + given[start + length :]
            cut = target - length if target > start + length else target
            moved = rest[:cut] + given[start : start + length] + rest[cut:]
            if (bound := Levenshtein.distance(moved, self._wanted)) < distance:
                hopeful.append((bound, (-length, start, target), moved))
        best = None
        to_beat: tuple[int, tuple[int, ...]] = (distance, ())
        for bound, rank, moved in sorted(hopeful):
            if (bound, rank) > to_beat:
                break
            alignment = self.align(moved)
            if (alignment.distance, rank) < to_beat:
                best, to_beat = (moved, alignment), (alignment.distance, rank)
        return best

    def align(self, given: str) -> _Alignment:
        """Myers' bit-parallel table, walked back with Tercom's preference: diagonal, extra word, missing word."""
        wanted = self._wanted
        full = (1 << len(wanted)) - 1
        rising, falling, rows = full, 0, [(0, 0)]
        for word in given:
            seen = self._masks.get(word, 0) | falling
            level = (((seen & rising) + rising) ^ rising) | seen
            more = falling | ~(level | rising)
            rows.append((level, more))
            more = more << 1 | 1
            rising, falling = ((rising & level) << 1 | ~(level | more)) & full, more & level & full

        i, j, distance, slope = len(given), len(wanted), 0, len(wanted) / len(given)
        after, wrong_given, wrong_wanted = [0] * (j + 1), [True] * i, [True] * j
        while i:
            if not -_BEAM <= j - int(i * slope) < _BEAM:
                return self._align_in_beam(given)
            if j and given[i - 1] == wanted[j - 1]:
                after[j] = i
                i, j = i - 1, j - 1
                wrong_given[i] = wrong_wanted[j] = False
                continue
            distance += 1
            level, more = rows[i]
            if j and not level >> (j - 1) & 1:
                after[j] = i
                i, j = i - 1, j - 1
            elif not j or more >> (j - 1) & 1:
                i -= 1
            else:
                after[j] = i
                j -= 1
        return _Alignment(distance + j, after, wrong_given, wrong_wanted)

    @cached_property
    def _beam(self) -> Any:
        return lib_ter.BeamEditDistance(self._wanted)

    def _align_in_beam(self, given: str) -> _Alignment:
        distance, trace = self._beam(given)
        places, wrong_wanted, wrong_given = lib_ter.trace_to_alignment(lib_ter._flip_trace(trace))
        return _Alignment(distance, [0, *(place + 1 for place in places.values())], wrong_given, wrong_wanted)
