"""Splitting cues, joining them and flowing their words into new ones."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from captioner.domain.cues import BOTTOM_CENTRE, Cue, Style, Subtitles, unwrapped
from captioner.domain.errors import UsageError
from captioner.domain.text import join_words
from captioner.domain.transcript import Segment
from captioner.editing.words import places, spans, styles, with_styles, with_text
from captioner.subtitles.building import Rules, build_cues
from captioner.subtitles.fixes import fix_cues
from captioner.subtitles.lines import wrap
from captioner.subtitles.profiles import Limits, ProfileChoice
from captioner.subtitles.timing import round_up

_DASHES = ("-", "–", "—")
_HOLD_MS = 500  # how long the first half of a split cue outstays its words


def is_dialogue(text: str) -> bool:
    return any(line.startswith(_DASHES) for line in text.split("\n")[1:])


def wrapped(text: str, limits: Limits) -> str:
    """With the best line breaks. Two speakers keep a line each."""
    return text if not text or is_dialogue(text) else wrap(text, limits)


def rewrapped(cue: Cue, rules: Rules) -> Cue:
    translation = cue.translation and wrapped(cue.translation, rules.translated)
    return replace(with_text(cue, wrapped(cue.text, rules.of(cue.language))), translation=translation)


def split(cue: Cue, word: int, rules: Rules, translated_word: int | None = None) -> tuple[Cue, Cue]:
    """The second cue starts with the word of that index."""
    found = spans(cue)
    if not 0 < word < len(found):
        raise UsageError("A cue is split between two of its words. Put the cursor there first.")
    if cue.duration_ms < 2:
        raise UsageError("This cue is too brief to split. Make it longer first.")
    gap = min(round_up(rules.of(cue.language).gap_ms), cue.duration_ms // 4)
    start = found[word].word.start_ms
    if not cue.start_ms + gap < start < cue.end_ms:
        start = min(max(cue.start_ms + cue.duration_ms * word // len(found), cue.start_ms + gap + 1), cue.end_ms - 1)
    end = min(start - gap, max(found[word - 1].word.end_ms, cue.start_ms) + _HOLD_MS)
    cut, resume = found[word - 1].end, found[word].start
    words = tuple(span.word for span in found) if cue.words else ()
    early, late = _shared_out(cue.translation or "", resume / len(cue.text), translated_word)
    first = replace(cue, end_ms=end, text=cue.text[:cut], words=words[:word], translation=early or None)
    second = replace(cue, start_ms=start, text=cue.text[resume:], words=words[word:], translation=late or None)
    each = styles(cue)
    return rewrapped(with_styles(first, each[:cut]), rules), rewrapped(with_styles(second, each[resume:]), rules)


def _shared_out(translation: str, share: float, word: int | None) -> tuple[str, str]:
    """Cut before `word`, or else near `share` of its length, for choice after punctuation."""

    def distance(at: int) -> float:
        return abs(at / len(translation) - share) - 0.15 * translation[:at].rstrip().endswith(tuple(",.;:?!，。、।"))

    starts = [start for start, _ in places(translation)]
    at = min(starts[1:] if word is None else starts[word : word + 1], key=distance, default=len(translation))
    return translation[:at].strip(), translation[at:].strip()


def merged(cues: Sequence[Cue], rules: Rules) -> Cue:
    """Two cues of different speakers become a dialogue."""
    speakers = {cue.speaker for cue in cues} - {None}
    dialogue = len(cues) == len(speakers) == 2
    lined = dialogue or any(is_dialogue(cue.text) for cue in cues)

    def joined(texts: list[str], limits: Limits) -> str:
        if dialogue and all(texts):
            return "\n".join(dash + unwrapped(text) for dash, text in zip(limits.dashes, texts, strict=True))
        return "\n".join(filter(None, texts)) if lined else wrapped(join_words(map(unwrapped, texts)), limits)

    whole = replace(
        cues[0],
        end_ms=max(cue.end_ms for cue in cues),
        text="\n".join(cue.text for cue in cues),
        words=tuple(span.word for cue in cues for span in spans(cue)) if any(cue.words for cue in cues) else (),
        speaker=speakers.pop() if len(speakers) == 1 else None,
        translation=joined([cue.translation or "" for cue in cues], rules.translated) or None,
    )
    whole = with_styles(whole, [style for cue in cues for style in (*styles(cue), (styles(cue) or [Style()])[-1])][:-1])
    return with_text(whole, joined([cue.text for cue in cues], rules.of(whole.language)))


def reflowed(subtitles: Subtitles, profile: ProfileChoice, both: bool = False) -> tuple[Cue, ...]:
    """The same words in new cues. Dialogues, signs and styled cues keep their shape, and are only mended.

    Where `both` texts are shown, they share the profile's lines.
    """
    cues: list[Cue] = []
    for plain, group in groupby(subtitles.cues, key=_flows):
        part = replace(subtitles, cues=tuple(group))
        if plain:
            transcript = replace(part.as_transcript(), segments=tuple(map(_segment, part.cues)))
            # The new cues stay within the time of the old, which keeps them clear of their neighbours.
            whole = len(part.cues) == len(subtitles.cues)
            transcript = transcript if whole else replace(transcript, duration_ms=part.cues[-1].end_ms)
            part = build_cues(transcript, profile, halved=both)
        cues += (part if plain else fix_cues(part, profile)).cues
    return tuple(cues)


def _flows(cue: Cue) -> bool:
    return bool(cue.text) and not cue.runs and cue.position == BOTTOM_CENTRE and not is_dialogue(cue.text)


def _segment(cue: Cue) -> Segment:
    """Times that were corrected by hand outrank those of the words."""

    def within(time_ms: int) -> int:
        return max(min(time_ms, cue.end_ms), cue.start_ms)

    words = (replace(w, start_ms=within(w.start_ms), end_ms=within(w.end_ms)) for _, _, w in spans(cue))
    return replace(cue.as_segment(), words=tuple(words))
