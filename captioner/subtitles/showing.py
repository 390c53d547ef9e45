"""What a viewer sees: the original, the translation or both, with speakers' names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.errors import UsageError
from captioner.domain.text import split_words
from captioner.domain.transcript import Segment, Word
from captioner.subtitles.building import Content, Rules, built_by, halved_limits, recut
from captioner.subtitles.overlay import laid_over, timed_words
from captioner.subtitles.profiles import ProfileChoice

SHOWS = ("original", "translation", "both")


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
        built = built_by(replace(content, segments=tuple(segments)), rules, halved=show == "both")
        cues = [_stacked(cue) for cue in built.cues]
    language = content.translated_to if show == "translation" else content.language
    return Subtitles(tuple(cues), language, None, content.duration_ms, content.frame_rate)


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
            result += map(_stacked, recut(side, halved_limits(limits), halved_limits(rules.translated)))
        else:
            result += [side] if side.text == cue.text or limits.fits(side.text) else recut(side, limits)
    return result
