"""Mending cues that break a profile's rules. No word is changed or lost, and cues that are fine stay as they are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from math import inf

from captioner.domain.cues import Cue, Run, Subtitles
from captioner.subtitles.building import Rules, recut
from captioner.subtitles.lines import wrap
from captioner.subtitles.profiles import Limits, ProfileChoice
from captioner.subtitles.timing import round_up

_EARLIEST_MS = 250  # how far a start may move back
_DASHES = ("-", "–", "—")


def fix_cues(subtitles: Subtitles, profile: ProfileChoice = None) -> Subtitles:
    rules, fixed = Rules(subtitles, profile), []
    ordered = sorted((cue for cue in subtitles.cues if cue.text.strip()), key=lambda cue: (cue.position, cue.start_ms))
    for _, group in groupby(ordered, key=lambda cue: cue.position):
        # Times are mended first so that a cue that must be split has all the time there is to share.
        cues = _retimed(_merged(list(group), rules), rules, trim=False)
        cues = [part for cue in cues for part in _fitted(cue, rules.of(cue.language), rules.translated)]
        fixed += _retimed(sorted(cues, key=lambda cue: cue.start_ms), rules, trim=True)
    return replace(subtitles, cues=tuple(sorted(fixed, key=lambda cue: cue.start_ms)))


def _merged(cues: Sequence[Cue], rules: Rules) -> list[Cue]:
    """Joins a cue to the next where that starts too soon for it to be seen, if the two fit in one."""
    result: list[Cue] = []
    for cue in cues:
        limits = rules.of(cue.language)
        if result and cue.start_ms - (last := result[-1]).start_ms < limits.min_duration_ms + int(limits.gap_ms):
            earliest = result[-2].end_ms + limits.gap_ms if len(result) > 1 else 0
            room = cue.start_ms - limits.gap_ms - max(earliest, last.start_ms - _EARLIEST_MS)
            text = f"{last.text}\n{cue.text}"
            if room < limits.min_duration_ms and last.speaker == cue.speaker and limits.fits(text):
                result[-1] = replace(
                    last,
                    end_ms=max(last.end_ms, cue.end_ms),
                    text=text,
                    words=last.words + cue.words,
                    translation="\n".join(filter(None, (last.translation, cue.translation))) or None,
                    runs=(*last.styled(), Run("\n"), *cue.styled()) if last.runs or cue.runs else (),
                )
                continue
        result.append(cue)
    return result


def _fitted(cue: Cue, limits: Limits, translated: Limits) -> Iterator[Cue]:
    # A cue that stays up too long is split if it takes that long to say, and is otherwise trimmed later.
    spoken_ms = cue.words[-1].end_ms - cue.words[0].start_ms if cue.words else 2 * limits.reading_ms(cue.text)
    overlong = min(cue.duration_ms, spoken_ms) > limits.max_duration_ms
    if limits.fits(cue.text) and not overlong:
        yield cue
    elif len(cue.lines) > 1 and cue.lines[-1].startswith(_DASHES) and not cue.translation:
        for turn in _turns(cue, limits):
            yield from recut(turn, limits)
    elif not overlong and limits.fits(text := wrap(cue.text, limits)):
        yield replace(cue, text=text)
    else:
        yield from recut(cue, limits, translated if cue.translation else None)


def _turns(cue: Cue, limits: Limits) -> Iterator[Cue]:
    """A cue of several speakers as one for each, so that no line mixes them."""
    texts = [cue.lines[0]]
    for line in cue.lines[1:]:
        texts[-1:] = [texts[-1], line] if line.startswith(_DASHES) else [f"{texts[-1]}\n{line}"]
    gap, start = round_up(limits.gap_ms), cue.start_ms
    each = min(limits.min_duration_ms + gap, (cue.duration_ms + gap) // len(texts))
    spare, total = cue.duration_ms + gap - each * len(texts), sum(map(len, texts))
    for text, runs in zip(texts, cue.runs_of(texts), strict=True):
        length = each + spare * len(text) // total
        yield replace(cue, start_ms=start, end_ms=start + max(length - gap, 1), text=text, words=(), runs=runs)
        start += length


def _retimed(cues: Sequence[Cue], rules: Rules, trim: bool) -> list[Cue]:
    result: list[Cue] = []
    for index, cue in enumerate(cues):
        limits = rules.of(cue.language)
        gap, least = round_up(limits.gap_ms), round_up(limits.min_duration_ms)
        following = cues[index + 1].start_ms if index + 1 < len(cues) else inf
        start, end = cue.start_ms, cue.end_ms
        if following - end < int(limits.gap_ms) or end <= start:
            if following - gap - start < max(min(least, cue.duration_ms) / 2, 1):
                following = inf  # cutting it short would hide it, so the overlap stays
            else:
                end = int(min(end, following - gap))
        needed = min(max(limits.reading_ms(cue.text), limits.min_duration_ms), limits.max_duration_ms)
        if end - start < needed:
            wanted = min(round_up(needed), limits.max_duration_ms)
            end = int(max(end, min(start + wanted, following - gap)))
            earliest = max(result[-1].end_ms + gap if result else 0, start - _EARLIEST_MS)
            reachable = [end - length for length in (wanted, least) if earliest <= end - length < start]
            start = reachable[0] if reachable and trim else start
        result.append(replace(cue, start_ms=start, end_ms=min(end, start + limits.max_duration_ms) if trim else end))
    return result
