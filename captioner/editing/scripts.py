"""Reading a script, and making its timed words into cues."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import Any

from captioner.domain.cues import Cue, Subtitles, unwrapped
from captioner.domain.errors import CaptionerError
from captioner.domain.text import ends_sentence, split_words
from captioner.domain.transcript import Segment, Transcript, Word, spread_words
from captioner.editing.timing import GUESSED, Timing
from captioner.editing.words import places
from captioner.storage.documents import SUFFIX
from captioner.storage.files import read_text
from captioner.subtitles.breaking import break_into_cues
from captioner.subtitles.building import Rules
from captioner.subtitles.formats.common import clean
from captioner.subtitles.profiles import Limits, ProfileChoice
from captioner.subtitles.reading import READABLE, read_subtitles
from captioner.subtitles.timing import timed

MAX_WORDS = 500_000
_MAX_BYTES = 20_000_000
_AT_ONCE = 200_000  # characters; words are counted in parts, so that too many are seen early
_LEAST_MS = 20  # for a cue that is not spoken: every format can hold it


class Script:
    """Plain text, which is cut into new cues, or a subtitle file, whose cues are kept and only timed."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() in (".doc", ".docx", ".odt", ".pdf", ".rtf", ".pages"):
            raise CaptionerError(f"{path} is not plain text. Save it as a .txt file.")
        self._read = read_subtitles(path) if path.suffix.lower() in (*READABLE, SUFFIX) else None
        self.cues = self._read.cues if self._read else ()
        text = "\n".join(cue.text for cue in self.cues) if self._read else read_text(path, _MAX_BYTES)
        counts = (len(split_words(text[at : at + _AT_ONCE])) for at in range(0, len(text), _AT_ONCE))
        if any(count > MAX_WORDS for count in accumulate(counts)):
            raise CaptionerError(f"{path} has more than {MAX_WORDS:,} words. Align it in parts.")
        if not any(map(str.isalnum, text)):
            raise CaptionerError(f"{path} has no words. Choose the file that holds the script.")
        self.parts = [cue.text for cue in self.cues] if self._read else list(_paragraphs(text))
        each = [split_words(part) for part in self.parts]
        self.words = [word for words in each for word in words]
        self.firsts = list(accumulate(map(len, each), initial=0))
        self.boundaries = {*self.firsts, *(at for at, word in enumerate(self.words, 1) if ends_sentence(word))}

    def subtitles(self, timing: Timing, heard: Transcript, profile: ProfileChoice = None) -> Subtitles:
        rules = Rules(heard, profile)
        limits, unspoken = rules.of(None), {index for passage in timing.unspoken for index in passage}
        runs: list[tuple[bool, list[Cue]]] = []
        if self.cues:
            for spoken, pairs in groupby(self._retimed(timing.words, unspoken), key=lambda pair: pair[0]):
                runs.append((spoken, [cue for _, cue in pairs]))
        else:
            for spoken, segments in groupby(self._segments(timing.words, unspoken), key=lambda pair: pair[0]):
                runs.append((spoken, break_into_cues([segment for _, segment in segments], limits)))
        said = [cue for spoken, cues in runs if spoken for cue in cues]
        waiting = timed(said, [limits] * len(said), heard.duration_ms)[::-1]
        result: list[Cue] = []
        for spoken, cues in runs:
            if spoken:
                result += [waiting.pop() for _ in cues]
            else:
                _squeeze(result, cues, waiting[-1].start_ms if waiting else heard.duration_ms, limits)
        details: dict[str, Any] = {name: getattr(heard, name) for name in ("language", "duration_ms", "frame_rate")}
        return replace(self._read or Subtitles(), cues=tuple(result), **details)

    def _retimed(self, words: Sequence[Word], unspoken: set[int]) -> Iterator[tuple[bool, Cue]]:
        for cue, (first, stop) in zip(self.cues, pairwise(self.firsts), strict=True):
            said = [words[index] for index in range(first, stop) if index not in unspoken]
            timed_cue = replace(cue, words=tuple(words[first:stop]))
            yield (
                (True, replace(timed_cue, start_ms=said[0].start_ms, end_ms=said[-1].end_ms)) if said else (False, cue)
            )

    def _segments(self, words: Sequence[Word], unspoken: set[int]) -> Iterator[tuple[bool, Segment]]:
        clock = 0  # unspoken words are cut into cues as if they were read at an easy pace
        for part, first in zip(self.parts, self.firsts, strict=False):
            for spoken, group in groupby(enumerate(places(part), first), key=lambda pair: pair[0] not in unspoken):
                indices, found = zip(*group, strict=True)
                text, own = part[found[0][0] : found[-1][1]], tuple(words[indices[0] : indices[-1] + 1])
                if not spoken:
                    own = spread_words([word.text for word in own], clock, clock := clock + 70 * len(text))
                yield spoken, Segment(own[0].start_ms, own[-1].end_ms, text, own)


def _paragraphs(text: str) -> Iterator[str]:
    """A line's end is the writer's own, unless the next word would not have fitted on it."""
    lines = [" ".join(clean(line).split()) for line in re.sub(r"\n\s*\n", "\n\n", text).split("\n")]
    width, held = max(map(len, lines)), []
    for line, following in pairwise([*lines, ""]):
        held.append(line)
        if not following or len(line) + 1 + len(following.split()[0]) <= width * 0.95:
            yield from filter(None, [unwrapped("\n".join(held))])
            held = []


def _squeeze(result: list[Cue], cues: Sequence[Cue], until_ms: int | None, limits: Limits) -> None:
    """Add cues that are not spoken in the time before the next one that is. No spoken cue's start moves."""
    end = until_ms - int(limits.gap_ms) if until_ms is not None else result[-1].end_ms + 2000 * len(cues)
    start = 0
    if result:
        last = result[-1]
        start = min(max(last.words[-1].end_ms, last.start_ms), last.end_ms, end - _LEAST_MS * len(cues))
        start = max(start, last.start_ms + min(last.duration_ms, _LEAST_MS * 10))
        result[-1] = replace(last, end_ms=min(last.end_ms, start))
    each = min(max(end - start, 0) / len(cues), limits.max_duration_ms)
    for number, cue in enumerate(cues):
        begins = start + int(number * each)
        ends = max(start + int((number + 1) * each), begins + 1)
        words = (replace(word, probability=GUESSED) for word in spread_words(split_words(cue.text), begins, ends))
        result.append(replace(cue, start_ms=begins, end_ms=ends, words=tuple(words)))
