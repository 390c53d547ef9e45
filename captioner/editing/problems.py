"""Where a cue breaks the profile's rules, and what would mend it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import tee
from math import ceil, inf

from captioner.domain.cues import Cue
from captioner.editing.cutting import merged, rewrapped, split
from captioner.editing.display import Display
from captioner.editing.words import spans
from captioner.storage.documents import Document
from captioner.subtitles.checks import check_cue
from captioner.subtitles.fixes import fix_cues
from captioner.subtitles.timing import round_up

_LOOK_AHEAD = 20  # cues, for the next one in the same place on screen
_ADVICE = {
    "line-length": "Shorten it.",
    "lines": "Shorten it.",
    "empty": "Type some.",
    "untranslated": "Type one, or translate again.",
}


@dataclass(frozen=True)
class Fix:
    """The cues from `start` up to `stop` become `cues`."""

    label: str
    start: int
    stop: int
    cues: tuple[Cue, ...]


@dataclass(frozen=True)
class Problem:
    """Where no change of timing or layout helps, there is no `fix`, and the message ends with advice."""

    rule: str
    message: str
    fix: Fix | None = None


def broken_rules(display: Display, index: int) -> dict[str, str]:
    """A message for each rule that the cue breaks, as the viewer sees it."""
    return _broken(display, index, index + 1, display.cues[index : index + 1])


def problems(display: Display, index: int) -> list[Problem]:
    """A fix is offered only if it mends its rule and breaks no other."""
    broken, found = broken_rules(display, index), []
    checked = ((fix, _broken(display, fix.start, fix.stop, fix.cues)) for fix in _fixes(display, index))
    for (rule, message), fixes in zip(broken.items(), tee(checked, len(broken)), strict=True):
        # Text that does not fit must be split even if that leaves too little time to read it.
        allowed = {*broken, "reading-speed", "too-short"} if rule in ("line-length", "lines") else set(broken)
        mending = (fix for fix, left in fixes if rule not in left and left.keys() <= allowed)
        fix = None if rule == "untranslated" else next(mending, None)
        found.append(Problem(rule, message if fix else f"{message} {_advice(display, index, rule)}", fix))
    return found


def all_fixed(document: Document) -> tuple[Cue, ...]:
    """What `check --fix` does, and then the fixes for what only a translation or a speaker's name brings about."""
    display = Display(document)
    profile, cues = display.rules.profile, fix_cues(display.subtitles, display.rules.profile).cues
    display = Display(replace(document, cues=cues), profile)
    for index in reversed(range(len(cues))) if display.show != "original" or document.labels else ():
        if fix := next((problem.fix for problem in problems(display, index) if problem.fix), None):
            display.cues = cues = cues[: fix.start] + fix.cues + cues[fix.stop :]
    return cues


def _broken(display: Display, start: int, stop: int, cues: Sequence[Cue]) -> dict[str, str]:
    """If `cues` stood in the place of those from `start` up to `stop`."""
    found: dict[str, str] = {}
    previous, later = display.cues[start - 1] if start else None, (*cues, *display.cues[stop : stop + _LOOK_AHEAD])
    for at, cue in enumerate(cues, 1):
        following = next((other for other in later[at:] if other.position == cue.position), None)
        for side in display.sides(cue, previous):
            for rule, message in check_cue(side, following, display.rules.of(side.language)):
                found.setdefault(rule, message if side.text == cue.text else _about(side, cue) + message)
        if display.show != "original" and not cue.translation and _wants_translation(display, cue):
            found.setdefault("untranslated", "It has no translation, so viewers see the original.")
        previous = cue
    return found


def _wants_translation(display: Display, cue: Cue) -> bool:
    is_foreign = cue.language is None or cue.language != display.document.translated_to
    return is_foreign and any(map(str.isalpha, cue.text))


def _about(side: Cue, cue: Cue) -> str:
    return "Translation: " if side.text == cue.translation else "As shown: "


def _needed_ms(display: Display, index: int) -> int:
    sides = display.sides(display.cues[index], display.cues[index - 1] if index else None)
    return max(display.rules.of(side.language).reading_ms(side.text) for side in sides)


def _fixes(display: Display, index: int) -> Iterator[Fix]:
    """The gentlest first."""
    cues, rules = display.cues, display.rules
    cue, limits = cues[index], rules.of(cues[index].language)

    def fix(label: str, *new: Cue) -> Fix:
        return Fix(label, index, index + 1, new)

    if not cue.text and not cue.translation:
        yield fix("Delete it")
    yield fix("Break the lines again", rewrapped(cue, rules))
    gap = ceil(limits.gap_ms)
    later = (other.start_ms for other in cues[index + 1 : index + _LOOK_AHEAD] if other.position == cue.position)
    latest = next(later, inf) - gap
    if cue.start_ms < latest < cue.end_ms:
        yield fix("End it earlier", replace(cue, end_ms=int(latest)))
    wanted = round_up(max(_needed_ms(display, index), limits.min_duration_ms))
    if cue.duration_ms < wanted:
        end = int(min(cue.start_ms + wanted, max(latest, cue.end_ms)))
        earliest = max(cues[index - 1].end_ms + gap if index else 0, cue.start_ms - 500)
        start = min(max(end - wanted, earliest), cue.start_ms)
        yield fix("Show it longer", replace(cue, start_ms=start, end_ms=end))
    mended = fix_cues(replace(display.subtitles, cues=(cue,)), rules.profile).cues
    if len(mended) > 1 and cue.end_ms > mended[-1].start_ms:
        yield fix("Split it", *mended[:-1], replace(mended[-1], end_ms=min(mended[-1].end_ms, cue.end_ms)))
    elif cue.duration_ms > limits.max_duration_ms:
        yield fix("End it earlier", replace(cue, end_ms=cue.start_ms + limits.max_duration_ms))
    if (count := len(spans(cue))) > 1 and cue.duration_ms > 1:
        yield fix("Split it", *split(cue, count // 2, rules))
    for label, first in (("Merge with the next", index), ("Merge with the previous", index - 1)):
        pair = cues[first : first + 2] if first >= 0 else ()
        if len(pair) == 2 and pair[1].start_ms - pair[0].end_ms < 1000 and pair[0].position == pair[1].position:
            yield Fix(label, first, first + 2, (merged(pair, rules),))


def _advice(display: Display, index: int, rule: str) -> str:
    if rule == "reading-speed":
        share = 1 - display.cues[index].duration_ms / _needed_ms(display, index)
        return f"Shorten the text by {ceil(share * 100)}%."
    return _ADVICE.get(rule, "Move its neighbour.")
