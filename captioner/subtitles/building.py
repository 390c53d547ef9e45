"""From a transcript to cues."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.transcript import Transcript
from captioner.subtitles.breaking import break_into_cues
from captioner.subtitles.counting import language_by_script
from captioner.subtitles.lines import wrap
from captioner.subtitles.profiles import Limits, Profile, ProfileChoice, load_profile
from captioner.subtitles.timing import round_up, timed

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
    return built_by(transcript, Rules(transcript, profile), halved)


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


def built_by(transcript: Transcript, rules: Rules, halved: bool) -> Subtitles:
    cues: list[Cue] = []
    for language, group in groupby(transcript.segments, key=lambda segment: segment.language or rules.language):
        segments, limits = list(group), rules.of(language)
        if not any(segment.translation for segment in segments):
            cues += break_into_cues(segments, limits)
        elif halved:
            cues += break_into_cues(segments, halved_limits(limits), halved_limits(rules.translated))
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


def halved_limits(limits: Limits) -> Limits:
    return replace(limits, max_lines=max(limits.max_lines // 2, 1))
