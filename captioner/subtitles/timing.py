"""When cues appear and go: close to their words, long enough to read, and never touching."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, inf

from captioner.domain.cues import Cue
from captioner.subtitles.profiles import Limits

SLACK_MS = 120  # how far a start may move from its first word, for the sake of reading speed
LINGER_MS = 1500  # how long a cue may outstay its last word, likewise
_HOLD_MS = 500  # how long it stays after its last word if there is room
_FLICKER_MS = 500  # a shorter gap is closed
_EARLIEST_MS = 500  # how far a start may move back so that a cue does not flash by
_STEP_MS = 10  # times are whole centiseconds, so that every format holds them exactly


def timed(cues: Sequence[Cue], limits: Sequence[Limits], until_ms: int | None = None) -> list[Cue]:
    """Cues that span their speech, as cues that keep the limits of duration and gap. None outlasts `until_ms`."""
    gaps = [round_up(each.gap_ms) for each in limits]
    least = [round_up(each.min_duration_ms) for each in limits]
    most = [_down(each.max_duration_ms) for each in limits]
    needs = [min(round_up(each.reading_ms(cue.text)), top) for cue, each, top in zip(cues, limits, most, strict=True)]
    spoken = [max(_down(cue.start_ms), 0) for cue in cues]
    last = _down(until_ms) + gaps[-1] if cues and until_ms and until_ms > cues[-1].start_ms else inf
    starts: list[float] = [*spoken, last]
    for i in reversed(range(len(cues))):
        starts[i] = max(min(starts[i], starts[i + 1] - gaps[i] - least[i]), spoken[i] - _EARLIEST_MS, 0)
    for i in range(len(cues)):
        starts[i + 1] = max(starts[i + 1], starts[i] + least[i] + gaps[i])

    # A cue that is a little too fast borrows from its neighbours what they can spare.
    for i in range(len(cues)):
        short = needs[i] + gaps[i] - (starts[i + 1] - starts[i])
        if short <= 0:
            continue
        floor = starts[i - 1] + max(needs[i - 1], least[i - 1]) + gaps[i - 1] if i else 0
        earlier = max(starts[i] - max(floor, spoken[i] - SLACK_MS), 0)
        later = 0.0
        if i + 1 < len(cues):
            ceiling = starts[i + 2] - max(needs[i + 1], least[i + 1]) - gaps[i + 1]
            later = max(min(ceiling, spoken[i + 1] + SLACK_MS) - starts[i + 1], 0)
        if earlier + later >= short:
            starts[i] -= min(earlier, short)
            starts[i + 1] += max(short - earlier, 0)

    result = []
    for i, cue in enumerate(cues):
        start, free = starts[i], starts[i + 1] - gaps[i]
        spoken_until = round_up(cue.end_ms)
        end = max(spoken_until + _HOLD_MS, min(start + needs[i], spoken_until + LINGER_MS), start + least[i])
        if i + 1 < len(cues) and starts[i + 1] - min(end, start + most[i]) < _FLICKER_MS:
            # Close the gap, or open it wide if the cue would then last too long.
            end = free if free - start <= most[i] else max(starts[i + 1] - _FLICKER_MS, spoken_until, start + needs[i])
        end = max(min(end, free, start + most[i]), start + least[i])
        result.append(replace(cue, start_ms=int(start), end_ms=int(end)))
    return result


def round_up(time_ms: float) -> int:
    return ceil(time_ms / _STEP_MS) * _STEP_MS


def _down(time_ms: float) -> int:
    return int(time_ms // _STEP_MS) * _STEP_MS
