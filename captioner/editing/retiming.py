"""Moving cues in time."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from math import ceil
from operator import attrgetter

from captioner.domain.cues import Cue
from captioner.domain.errors import UsageError
from captioner.domain.transcript import Word
from captioner.editing.bulk import copies, without_collection
from captioner.subtitles.formats.common import clock
from captioner.subtitles.profiles import Limits

LATEST_MS = 100 * 3_600_000 - 1
FRAME_RATES = (24_000 / 1001, 24.0, 25.0, 30_000 / 1001, 30.0, 48.0, 50.0, 60_000 / 1001, 60.0)
_TIME = re.compile(r"([+-]?)(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,6}(?:[.,]\d*)?|[.,]\d+)\s*s?")


def parse_time(text: str) -> int:
    """Milliseconds from '1:02:03.450', '2:03,45' or '-1.5'."""
    if not (match := _TIME.fullmatch(text.strip().replace("−", "-"))):
        raise UsageError(f"'{text}' is not a time. Write it as 1:02:03.450, or in seconds.")
    sign, hours, minutes, seconds = match.groups()
    total = round(((int(hours or 0) * 60 + int(minutes or 0)) * 60 + float(seconds.replace(",", "."))) * 1000)
    return -total if sign == "-" else total


def short_clock(time_ms: int) -> str:
    return clock(time_ms).removeprefix("00:")


def exact_rate(rate: float) -> float:
    """23.976 stands for 24000/1001."""
    if not 1 <= rate <= 240:
        raise UsageError(f"A frame rate must be from 1 to 240, not {rate:g}.")
    return next((known for known in FRAME_RATES if abs(known - rate) < 0.005), rate)


def retimed(cue: Cue, start_ms: int, end_ms: int) -> Cue:
    """The words stay where they are spoken, unless the cue leaves them altogether."""
    if not 0 <= start_ms < end_ms <= LATEST_MS:
        raise UsageError("A cue must start at zero or later, and end after it starts. Give other times.")
    if cue.words and (end_ms < cue.words[0].start_ms or start_ms > cue.words[-1].end_ms):
        cue = cue.shifted(start_ms - cue.words[0].start_ms)
    return replace(cue, start_ms=start_ms, end_ms=end_ms)


def fitted(cue: Cue, frame_rate: float | None) -> Cue:
    if not cue.words:
        raise UsageError("This cue's words have no times. Recognise it again, or time the file as a script.")
    start = on_frame(cue.words[0].start_ms, frame_rate)
    return retimed(cue, start, max(on_frame(cue.words[-1].end_ms, frame_rate), start + 1))


@without_collection()
def stretched(cues: Sequence[Cue], factor: float, offset_ms: float) -> list[Cue]:
    """Every time, of cues and of words, multiplied by `factor` and then moved."""

    def moved(items: Sequence[Cue] | Sequence[Word], edge: str) -> list[int]:
        old, whole, offset = map(attrgetter(edge), items), round(offset_ms), offset_ms + 0.5
        times = [time + whole for time in old] if factor == 1 else [int(time * factor + offset) for time in old]
        return times if min(times, default=0) >= 0 else [max(time, 0) for time in times]

    starts, ends = moved(cues, "start_ms"), moved(cues, "end_ms")
    if any(end > LATEST_MS or end == 0 < cue.end_ms for cue, end in zip(cues, ends, strict=True)):
        raise UsageError("That would move a cue out of the recording. Check the times, or delete that cue first.")
    old = [word for cue in cues for word in cue.words]
    words = iter(copies(Word, old, start_ms=moved(old, "start_ms"), end_ms=moved(old, "end_ms")))
    ends = [max(end, start + 1) for start, end in zip(starts, ends, strict=True)]
    return copies(Cue, cues, start_ms=starts, end_ms=ends, words=[tuple(islice(words, len(c.words))) for c in cues])


def index_at(cues: Sequence[Cue], time_ms: int) -> int:
    """The last cue that starts no later, or -1."""
    return bisect_right(cues, time_ms, key=lambda cue: cue.start_ms) - 1


def on_frame(time_ms: float, frame_rate: float | None) -> int:
    """The start of the nearest frame. It is rounded down, so that a cue which starts then is on that frame."""
    return int(round(time_ms * frame_rate / 1000) * 1000 / frame_rate + 1e-6) if frame_rate else round(time_ms)


def snapped(
    cues: Sequence[Cue], index: int, time_ms: int, is_end: bool, reach_ms: float, limits: Limits, rate: float | None
) -> int:
    """For an edge of a cue: the least gap to its neighbour or a word's edge, if one is near, and otherwise a frame."""
    near = cues[max(index - 1, 0) : index + 2]
    words = [word.end_ms if is_end else word.start_ms for cue in near for word in cue.words]
    targets = [on_frame(edge, rate) for edge in words if abs(edge - time_ms) <= reach_ms]
    if is_end and index + 1 < len(cues):
        targets.append(cues[index + 1].start_ms - ceil(limits.gap_ms))
    elif not is_end and index > 0:
        targets.append(cues[index - 1].end_ms + ceil(limits.gap_ms))
    best = min(targets, key=lambda target: abs(target - time_ms), default=None)
    return best if best is not None and abs(best - time_ms) <= reach_ms else on_frame(time_ms, rate)
