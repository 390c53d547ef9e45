"""Cuts a segment into pieces short enough to have one speaker, and says how likely a change is between two."""

from collections.abc import Iterator, Sequence

from captioner.domain.text import ends_sentence
from captioner.extension import Word

_LONGEST_MS = 2_200
_SURE_PAUSE_MS = 500


def pieces_of(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start, end = words[0].start_ms, words[-1].end_ms

    def merit(at: int) -> float:
        off_centre = abs(2 * (words[at].start_ms - start) / max(end - start, 1) - 1)
        return openness(words[at - 1], words[at]) - 0.6 * off_centre**2

    cuts = list(range(1, len(words)))
    if end - start <= _LONGEST_MS:
        cuts = [at for at in cuts if words[at].start_ms - words[at - 1].end_ms >= _SURE_PAUSE_MS]
    if not cuts:
        yield words
        return
    cut = max(cuts, key=merit)
    yield from pieces_of(words[:cut])
    yield from pieces_of(words[cut:])


def openness(before: Word, after: Word) -> float:
    """From 0, in the flow of a phrase, to 1, in a pause after a sentence."""
    pause = min(max(after.start_ms - before.end_ms, 0) / _SURE_PAUSE_MS, 1)
    mark = 0.6 if ends_sentence(before.text) else 0 if before.text[-1:].isalnum() else 0.15
    return min(0.7 * pause + mark, 1)
