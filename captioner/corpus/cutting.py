"""From a transcript's segments to clips: whole sentences where they fit, never more than one turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from captioner.domain.text import ends_sentence, join_words, split_words
from captioner.domain.transcript import Segment

_MARGIN_MS = 250
_SHORT_MS = 1_500  # a sentence shorter than this joins the next
_PAUSE_MS = 1_000
_TOUCHING_MS = 150  # another voice this near is probably heard in the clip


@dataclass(frozen=True)
class Cut:
    segment: Segment  # its times include the margins
    shared: bool  # another speaker is heard in it


def cut_into_clips(segments: Sequence[Segment], max_ms: int, end_ms: int | None) -> list[Cut]:
    spoken = sorted((each for each in segments if any(map(str.isalnum, each.text))), key=lambda each: each.start_ms)
    room_ms = max_ms - 2 * _MARGIN_MS
    clips = _joined([part for segment in spoken for part in _halved(segment, room_ms)], room_ms)
    cuts = []
    for before, clip, after in zip([None, *clips], clips, [*clips[1:], None], strict=False):
        gaps = [
            (clip.start_ms - before.end_ms, before.speaker) if before else (2 * clip.start_ms, clip.speaker),
            (after.start_ms - clip.end_ms, after.speaker) if after else (2 * _MARGIN_MS, clip.speaker),
        ]
        lead, tail = (min(max(gap // 2, 0), _MARGIN_MS) for gap, _ in gaps)
        end = min(clip.end_ms + tail, end_ms or clip.end_ms + tail)
        shared = any(gap < _TOUCHING_MS and speaker != clip.speaker for gap, speaker in gaps)
        cuts.append(Cut(replace(clip, start_ms=clip.start_ms - lead, end_ms=end), shared))
    return cuts


def _halved(segment: Segment, room_ms: int) -> Iterator[Segment]:
    """At the clearest pause near the middle. A translation cannot be cut, nor can text without word times."""
    words = segment.words
    length = segment.end_ms - segment.start_ms
    timed = len(words) > 1 and split_words(join_words(word.text for word in words)) == split_words(segment.text)
    if length <= room_ms or segment.translation or not timed:
        yield segment
        return

    def merit(at: int) -> float:
        off_centre = abs(2 * (words[at].start_ms - segment.start_ms) / length - 1)
        pause = min(words[at].start_ms - words[at - 1].end_ms, 600)
        return pause + 300 * (not words[at - 1].text[-1].isalnum()) - 900 * off_centre**2

    at = max(range(1, len(words)), key=merit)
    for half in (words[:at], words[at:]):
        yield from _halved(Segment.of(half, segment.language, segment.speaker), room_ms)


def _joined(segments: Sequence[Segment], room_ms: int) -> list[Segment]:
    clips: list[Segment] = []
    for segment in segments:
        if clips and _runs_on(last := clips[-1], segment) and segment.end_ms - last.start_ms <= room_ms:
            clips[-1] = replace(
                last,
                end_ms=max(last.end_ms, segment.end_ms),
                text=join_words([last.text, segment.text]),
                words=last.words + segment.words,
                translation=join_words([last.translation or "", segment.translation or ""]) or None,
            )
        else:
            clips.append(segment)
    return clips


def _runs_on(last: Segment, segment: Segment) -> bool:
    alike = (last.speaker, last.language, not last.translation) == (
        segment.speaker,
        segment.language,
        not segment.translation,
    )
    unfinished = not ends_sentence(last.text.split()[-1]) or last.end_ms - last.start_ms < _SHORT_MS
    return alike and unfinished and segment.start_ms - last.end_ms < _PAUSE_MS
