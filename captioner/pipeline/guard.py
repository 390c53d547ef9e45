"""Notices a pass that lost speech, looped, strayed into another script or was cut off, and decodes it again."""

from collections.abc import Sequence
from datetime import timedelta
from statistics import geometric_mean

import numpy as np

from captioner.audio.speech import FRAME_MS
from captioner.domain.events import Notice, emit
from captioner.domain.languages import foreign_letters, in_wrong_script, language_name
from captioner.domain.transcript import Word, text_of, without_overlap
from captioner.extension import Recognition
from captioner.pipeline.engine import Engine
from captioner.pipeline.stretches import Stretch

_SURE_SPEECH = 0.7
_CLEAR_SPEECH, _CLEAR_FRAMES, _SURE_WORDS = 0.8, 14, 0.7
_CERTAIN, _NOTE_FRAMES = 0.97, 7  # a note of music can be clear for this long, but is seldom certain
_LOST_MS = 800  # this much speech with no word near it counts as lost
_WORD_REACH_MS = 200
_LONGEST_WORD_MS = 1500
_SHORTEST_HALF_MS = 1200
_LOOP_WORDS, _LOOP_TURNS = 12, 4


def lost_speech(stretch: Stretch, words: Sequence[Word], at_least_ms: int = _LOST_MS) -> list[tuple[int, int]]:
    """The start and end of each gap between words that holds speech."""
    ends = [stretch.start_ms, *(min(word.end_ms, word.start_ms + _LONGEST_WORD_MS) for word in words)]
    starts = [*(word.start_ms for word in words), stretch.end_ms]
    voiced = stretch.times[stretch.speech >= _SURE_SPEECH]
    reach = _WORD_REACH_MS if words else 0
    counts = np.searchsorted(voiced, np.array(starts) - reach) - np.searchsorted(voiced, np.array(ends) + reach)
    return [(ends[at], starts[at]) for at in np.flatnonzero(counts * FRAME_MS >= at_least_ms)]


def believable(words: Sequence[Word], sound: Stretch) -> bool:
    """A noise can pass for speech for a moment. The less sure the detector is, the surer the recogniser must be."""
    doubts = np.flatnonzero(np.concatenate([[True], sound.speech < _CLEAR_SPEECH, [True]]))
    run = np.diff(doubts).max() - 1
    evidence = (run if np.any(sound.speech >= _CERTAIN) else max(run - _NOTE_FRAMES, -1)) / _CLEAR_FRAMES
    known = [max(word.probability, 1e-3) for word in words if word.probability is not None]
    return not known or bool(geometric_mean(known) >= _SURE_WORDS * (1 - evidence))


def without_loops(words: Sequence[Word]) -> list[Word]:
    """A phrase that comes again and again, more than anyone would say it, is kept once."""
    keys = ["".join(filter(str.isalnum, word.text)).lower() for word in words]
    kept: list[Word] = []
    at = 0
    while at < len(words):
        period, length = _loop_at(keys, at)
        kept += words[at : at + period]
        at += length
    return kept


def _loop_at(keys: Sequence[str], at: int) -> tuple[int, int]:
    for period in range(1, (len(keys) - at) // _LOOP_TURNS + 1):
        end = at + period
        while end < len(keys) and keys[end] == keys[end - period]:
            end += 1
        if end - at >= max(_LOOP_WORDS, _LOOP_TURNS * period):
            return period, end - at
    return 1, 1


def is_spoilt(result: Recognition, language: str | None) -> bool:
    """Cut off at the token limit, looping, or in the wrong script for the written `language`."""
    return (
        result.truncated
        or len(without_loops(result.words)) < len(result.words)
        or (language is not None and in_wrong_script(text_of(result.words), language))
    )


def mended(engine: Engine, stretch: Stretch, result: Recognition, language: str | None, tries: int = 2) -> list[Word]:
    """The words of `result`, with whatever went wrong decoded again with other edges."""
    written = engine.written_language(language)
    if is_spoilt(result, written):
        if stretch.length_ms >= 2 * _SHORTEST_HALF_MS and (tries > 0 or (result.truncated and tries > -2)):
            return _in_halves(engine, stretch, language, tries - 1)
        return _in_own_script(without_loops(result.words), written)
    words = list(result.words)
    if tries <= 0:
        return words
    if not words:
        if lost_speech(stretch, words, 250):
            return _again(engine, stretch, language, tries - 1)
        return words
    # A translation's words follow the speech only loosely.
    for start, end in lost_speech(stretch, words, _LOST_MS if written == language else 3 * _LOST_MS):
        found = _again(engine, _widened(stretch, start, end), language, tries - 1)
        words += [
            word for word in found if start <= (word.start_ms + word.end_ms) // 2 < end and _is_new(word, result.words)
        ]
    return list(without_overlap(sorted(words, key=lambda word: word.start_ms + word.end_ms)))


def _in_own_script(words: list[Word], language: str | None) -> list[Word]:
    """Words in another script are no use to the reader, but those in Latin letters can be sounded out."""
    if language is None or not in_wrong_script(text_of(words), language):
        return words
    when, name = timedelta(seconds=words[0].start_ms // 1000), language_name(language)
    emit(Notice(f"Near {when} the model could not write {name} in its own script. Choose a model made for it."))
    return [word for word in words if all(map(str.isascii, foreign_letters(language).findall(word.text)))]


def _again(engine: Engine, stretch: Stretch, language: str | None, tries: int) -> list[Word]:
    (result,) = engine.recognise([stretch.padded(tries * 300 + 200)], language, careful=True)
    if not result.words and stretch.length_ms >= 2 * _SHORTEST_HALF_MS:
        return _in_halves(engine, stretch, language, tries)
    return mended(engine, stretch, result, language, tries)


def _in_halves(engine: Engine, stretch: Stretch, language: str | None, tries: int) -> list[Word]:
    cut = stretch.best_cut(stretch.length_ms // 4, stretch.length_ms * 3 // 4)
    halves = [stretch[:cut], stretch[cut:]]
    results = zip(halves, engine.recognise(halves, language, careful=True), strict=True)
    return [word for half, result in results for word in mended(engine, half, result, language, tries)]


def _widened(stretch: Stretch, start_ms: int, end_ms: int) -> Stretch:
    """A gap, with its edges moved out to the nearest pauses if there are any close by."""
    first, last = stretch.frame_at(start_ms), stretch.frame_at(end_ms)
    pauses = [frame for frame, _ in stretch.pauses()]
    slack, reach = _WORD_REACH_MS // FRAME_MS, 3000 // FRAME_MS
    first = max((frame for frame in (0, *pauses) if first - reach <= frame <= first + slack), default=first)
    last = min((frame for frame in (*pauses, len(stretch)) if last - slack <= frame <= last + reach), default=last)
    return stretch[first:last]


def _is_new(word: Word, known: Sequence[Word]) -> bool:
    """Two passes time the same word a little differently."""
    key = word.text.lower().strip(".,?!")
    return not any(
        abs(other.start_ms - word.start_ms) < 400 and other.text.lower().strip(".,?!") == key for other in known
    )
