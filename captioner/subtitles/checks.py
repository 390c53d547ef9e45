"""Finding where cues break a profile's rules."""

from collections.abc import Iterator
from dataclasses import dataclass

from captioner.domain.cues import Cue, Subtitles
from captioner.subtitles.building import Rules
from captioner.subtitles.counting import UNITS
from captioner.subtitles.profiles import Limits, ProfileChoice, load_profile


@dataclass(frozen=True, slots=True)
class Violation:
    """`rule` is one of empty, line-length, lines, too-short, too-long, reading-speed, overlap and gap."""

    index: int  # of the cue, from 0
    start_ms: int
    rule: str
    message: str


def check_cues(subtitles: Subtitles, profile: ProfileChoice = None) -> list[Violation]:
    rules, cues = Rules(subtitles, profile), subtitles.cues
    return [
        Violation(index, cue.start_ms, rule, message)
        for index, (cue, following) in enumerate(zip(cues, successors(cues), strict=True))
        for rule, message in check_cue(cue, None if following is None else cues[following], rules.of(cue.language))
    ]


def verdict(subtitles: Subtitles, profile: ProfileChoice = None) -> str:
    """What `check_cues` finds, in a sentence."""
    found, title, count = check_cues(subtitles, profile), load_profile(profile).title, len(subtitles.cues)
    cues, faulty = f"{count:,} cue{'s' * (count != 1)}", len({each.index for each in found})
    if not found:
        return f"{cues}, within the rules ({title})."
    fault = "too fast to read" if {each.rule for each in found} == {"reading-speed"} else "outside the rules"
    return f"{cues}, of which {faulty:,} {'is' if faulty == 1 else 'are'} {fault} ({title})."


def successors(cues: tuple[Cue, ...] | list[Cue]) -> list[int | None]:
    """For each cue, the next in the same place on screen. A sign at the top may overlap the speech below."""
    latest: dict[int, int] = {}
    found = []
    for index in reversed(range(len(cues))):
        found.append(latest.get(cues[index].position))
        latest[cues[index].position] = index
    return found[::-1]


def check_cue(cue: Cue, following: Cue | None, limits: Limits) -> Iterator[tuple[str, str]]:
    """The rules that one cue breaks, each with a sentence."""
    unit, duration, lines = UNITS[limits.unit], cue.duration_ms, cue.lines
    if not cue.text.strip():
        yield "empty", "It has no text."
    for number, line in enumerate(lines, 1):
        if (length := limits.length(line)) > limits.line_length:
            yield "line-length", f"Line {number} has {length:g} {unit}; the limit is {limits.line_length}."
    if len(lines) > limits.max_lines:
        yield "lines", f"It has {len(lines)} lines; the limit is {limits.max_lines}."
    if duration <= 0:
        yield "too-short", "Its duration is zero or less: it must end after it starts."
    elif duration < limits.min_duration_ms:
        yield "too-short", f"Its duration is {duration} ms; the minimum is {limits.min_duration_ms} ms."
    elif duration > limits.max_duration_ms:
        yield "too-long", f"Its duration is {duration} ms; the maximum is {limits.max_duration_ms} ms."
    if 0 < duration < limits.reading_ms(cue.text):
        speed, limit, per = limits.length(cue.text) * 1000 / duration, limits.characters_per_second, f"{unit} a second"
        if not 0 < limit < speed:
            speed, limit, per = (
                limits.word_count(cue.text) * 60_000 / duration,
                limits.words_per_minute,
                "words a minute",
            )
        yield "reading-speed", f"Its reading speed is {speed:.1f} {per}; the limit is {limit:g}."
    if following and (gap := following.start_ms - cue.end_ms) < int(limits.gap_ms):
        if gap < 0:
            yield "overlap", f"It overlaps the next cue by {-gap} ms."
        else:
            least = f"{limits.gap_frames} frames ({int(limits.gap_ms)} ms)"
            yield "gap", f"The gap to the next cue is {gap} ms; the minimum is {least}."
