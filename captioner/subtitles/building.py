"""From a transcript to cues, and from cues to what a viewer sees."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.errors import UsageError
from captioner.domain.text import split_words
from captioner.domain.transcript import Segment, Transcript, Word
from captioner.subtitles.breaking import break_into_cues
from captioner.subtitles.counting import language_by_script
from captioner.subtitles.lines import wrap
from captioner.subtitles.overlay import laid_over, timed_words
from captioner.subtitles.profiles import Limits, Profile, ProfileChoice, load_profile
from captioner.subtitles.timing import round_up, timed

SHOWS = ("original", "translation", "both")

Content = Transcript | Subtitles


class Rules:
    """A profile's limits for the cues of one transcript or file, whose language may change along the way."""

    def __init__(self, content: Content, profile: ProfileChoice = None) -> None:
        parts = content.cues if isinstance(content, Subtitles) else content.segments
        self.profile: Profile = load_profile(profile)
        self.frame_rate = content.frame_rate
        self.language = content.language or language_by_script(" ".join(part.text for part in parts[:200]))
        translations = " ".join(part.translation or "" for part in parts[:200])
        self._limits: dict[str, Limits] = {}
        self.translated = self.of(content.translated_to or language_by_script(translations))

    def of(self, language: str | None) -> Limits:
        language = language or self.language
        if language not in self._limits:
            self._limits[language] = self.profile.limits(language, self.frame_rate)
        return self._limits[language]


def build_cues(transcript: Transcript, profile: ProfileChoice = None, halved: bool = False) -> Subtitles:
    """Cues in the spoken language. Each carries its words, its speaker and its share of any translation.

    `halved` leaves half of each cue's lines to the translation.
    """
    return _built(transcript, Rules(transcript, profile), halved)


def chosen_show(content: Content, show: str | None) -> str:
    """A translation is shown alone unless the user chooses otherwise."""
    if show not in (None, *SHOWS):
        raise UsageError(f"'{show}' cannot be shown. Choose one of {', '.join(SHOWS)}.")
    parts = content.cues if isinstance(content, Subtitles) else content.segments
    return (show or "translation") if any(part.translation for part in parts) else "original"


def shown(content: Content, profile: ProfileChoice = None, show: str | None = None, labels: bool = False) -> Subtitles:
    """Cues whose text is all that the viewer sees. With `labels`, a name opens each speaker's turn."""
    show = chosen_show(content, show)
    if isinstance(content, Subtitles) and show == "original" and not labels:
        return content
    rules = Rules(content, profile)
    if isinstance(content, Subtitles):
        cues = _shown_cues(content.cues, rules, show, labels)
    else:
        segments = [_one_side(segment, show, rules) for segment in content.segments if segment.text.strip()]
        if labels:
            names = _labels(segments, rules)
            segments = [_with_label(segment, name, rules) for segment, name in zip(segments, names, strict=True)]
        built = _built(replace(content, segments=tuple(segments)), rules, halved=show == "both")
        cues = [_stacked(cue) for cue in built.cues]
    language = content.translated_to if show == "translation" else content.language
    return Subtitles(tuple(cues), language, None, content.duration_ms, content.frame_rate)


def recut(cue: Cue, limits: Limits, translated: Limits | None = None) -> list[Cue]:
    """One cue as several that fit and share its time. If it is too brief to share, it is only wrapped."""
    parts = break_into_cues([cue.as_segment()], limits, translated)
    gap = round_up(limits.gap_ms)
    if len(parts) < 2 or cue.duration_ms < 2 * len(parts) * (gap + 10):
        translation = cue.translation and translated and wrap(cue.translation, translated)
        return [replace(cue, text=wrap(cue.text, limits), translation=translation or cue.translation)]
    step = min(limits.min_duration_ms + gap, (cue.duration_ms + gap) // len(parts))
    starts = [cue.start_ms]
    for index, part in enumerate(parts[1:], 1):
        starts.append(min(max(part.start_ms, starts[-1] + step), cue.end_ms + gap - step * (len(parts) - index)))
    ends = [*(start - gap for start in starts[1:]), cue.end_ms]
    return [
        replace(
            part,
            start_ms=start,
            end_ms=end,
            words=part.words if cue.words else (),
            runs=runs,
            position=cue.position,
            native=cue.native,
            language=cue.language,
        )
        for part, start, end, runs in zip(parts, starts, ends, cue.runs_of([part.text for part in parts]), strict=True)
    ]


def _built(transcript: Transcript, rules: Rules, halved: bool) -> Subtitles:
    cues: list[Cue] = []
    for language, group in groupby(transcript.segments, key=lambda segment: segment.language or rules.language):
        segments, limits = list(group), rules.of(language)
        if not any(segment.translation for segment in segments):
            cues += break_into_cues(segments, limits)
        elif halved:
            cues += break_into_cues(segments, _half(limits), _half(rules.translated))
        else:
            cues += break_into_cues(segments, limits, rules.translated)
    cues = _interleaved(cues)
    cues = timed(cues, [rules.of(cue.language) for cue in cues], transcript.duration_ms)
    if transcript.language is None and not any(segment.language for segment in transcript.segments):
        cues = [replace(cue, language=None) for cue in cues]  # the guess from the script served only to find limits
    return Subtitles(
        tuple(cues), transcript.language, transcript.translated_to, transcript.duration_ms, transcript.frame_rate
    )


def _interleaved(cues: Sequence[Cue]) -> list[Cue]:
    """In time order where people talk at once. One speaker's cues never change places."""
    latest: dict[str | None, int] = {}
    keys = []
    for cue in cues:
        latest[cue.speaker] = max(cue.start_ms, latest.get(cue.speaker, 0))
        keys.append(latest[cue.speaker])
    return [cue for _, cue in sorted(zip(keys, cues, strict=True), key=lambda pair: pair[0])]


def _half(limits: Limits) -> Limits:
    return replace(limits, max_lines=max(limits.max_lines // 2, 1))


def _stacked(cue: Cue) -> Cue:
    return replace(cue, text=f"{cue.text}\n{cue.translation}", translation=None) if cue.translation else cue


def _one_side(segment: Segment, show: str, rules: Rules) -> Segment:
    if show == "both":
        return segment if segment.translation != segment.text else replace(segment, translation=None)
    if show == "original" or not segment.translation:
        return replace(segment, translation=None)
    words = tuple(laid_over(split_words(segment.translation), timed_words(segment)))
    return replace(segment, text=segment.translation, words=words, language=rules.translated.language, translation=None)


def _labels(parts: Sequence[Segment | Cue], rules: Rules) -> Iterator[str]:
    several, last = len({part.speaker for part in parts} - {None}) > 1, None
    for part in parts:
        opens = several and part.speaker != last
        yield rules.of(part.language).labelled(part.speaker) if opens and part.speaker else ""
        last = part.speaker


def _with_label(segment: Segment, label: str, rules: Rules) -> Segment:
    if not label:
        return segment
    # No cue may end with a label, so it takes no time and is tied to the first word.
    first, *rest = timed_words(segment)
    tied = f"{label} {first.text}"
    texts = [tied] if rules.of(segment.language).fits(tied) else tied.split()
    words = (*(Word(text, first.start_ms, first.end_ms) for text in texts), *rest)
    return replace(segment, text=f"{label} {segment.text}", words=words)


def _shown_cues(cues: Sequence[Cue], rules: Rules, show: str, labels: bool) -> list[Cue]:
    """Cues keep their times, and are cut only where what is shown does not fit."""
    result: list[Cue] = []
    for cue, label in zip(cues, _labels(cues, rules) if labels else [""] * len(cues), strict=True):
        side = cue if show == "both" else replace(cue, translation=None)
        if show == "translation" and cue.translation:
            side = replace(side, text=cue.translation, words=(), language=rules.translated.language)
        if label:
            side = replace(side, text=f"{label} {side.text}")
        limits = rules.of(side.language)
        if side.translation:
            result += map(_stacked, recut(side, _half(limits), _half(rules.translated)))
        else:
            result += [side] if side.text == cue.text or limits.fits(side.text) else recut(side, limits)
    return result
