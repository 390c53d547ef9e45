"""Delays and flicker of live captions, judged from outside by what was on show and when."""

import re
from itertools import pairwise
from typing import NamedTuple

import jiwer
import numpy as np
from rapidfuzz.distance import Indel, Levenshtein
from whisper_normalizer.english import EnglishTextNormalizer

from captioner.audio.media import load_audio
from captioner.domain.sound import SAMPLE_RATE

SENTENCE_PAUSE_S = 0.45
FRAME_S = 1 / 60  # nobody sees a briefer state, such as the one between a final and the next partial


class Shown(NamedTuple):
    at_s: float
    final: str  # all of it so far
    partial: str


class Speech(NamedTuple):
    audio: np.ndarray
    words: list[str]
    ends_s: list[float]


def excerpts(folder, names, seconds):
    """The start of each recording, up to the last long pause within `seconds`, one after the other."""
    parts, words, ends = [], [], []
    for name in names:
        rows = [line.split("\t") for line in (folder / f"{name}.words.tsv").read_text().splitlines()[1:]]
        timed = [(float(start), float(end), word) for start, end, word in rows]
        starts = [*(start for start, _, _ in timed[1:]), timed[-1][1] + 1]
        cuts = [at for at, (_, end, _) in enumerate(timed) if starts[at] - end >= SENTENCE_PAUSE_S]
        last = max((at for at in cuts if timed[at][1] <= seconds), default=cuts[0])
        offset = sum(map(len, parts)) / SAMPLE_RATE
        parts.append(load_audio(folder / f"{name}.opus", end_ms=round(500 * (timed[last][1] + starts[last]))))
        words += [word for _, _, word in timed[: last + 1]]
        ends += [offset + end for _, end, _ in timed[: last + 1]]
    return Speech(np.concatenate([*parts, np.zeros(2 * SAMPLE_RATE, np.float32)]), words, ends)


def word_error_rate(speech, text):
    normalise = EnglishTextNormalizer()
    return 100 * jiwer.wer(normalise(" ".join(speech.words)), normalise(text))


def measure(speech, history):
    """Median and 95th percentile of both delays, over the words that end up right, and words rewritten for each."""
    ended = _keys(history[-1].final)
    shown_at, final_at, before, settled, rewritten = {}, {}, [], 0, 0
    seen = [state for state, following in pairwise(history) if following.at_s - state.at_s >= FRAME_S]
    for state in [*seen, history[-1]]:
        final = _keys(state.final)
        now = final + _keys(state.partial)
        for _, at in _hits(now[settled:], ended[settled : len(now) + 2]):
            shown_at.setdefault(settled + at, state.at_s)
        for at in range(settled, len(final)):
            shown_at.setdefault(at, state.at_s)
            final_at.setdefault(at, state.at_s)
        rewritten += sum(edit.tag == "delete" for edit in Indel.editops(before[settled:], now[settled:]))
        before, settled = now, len(final)
    right = list(_hits(ended, [word.lower().replace("'", "") for word in speech.words]))
    delays = {
        name: np.percentile([times[at] - speech.ends_s[spoken] for at, spoken in right], [50, 95])
        for name, times in (("shown", shown_at), ("final", final_at))
    }
    return delays | {"wer": word_error_rate(speech, history[-1].final), "flicker": rewritten / len(ended)}


def _keys(text):
    return re.findall(r"\w+", text.lower().replace("'", "").replace("’", ""))


def _hits(words, others):
    for block in Levenshtein.opcodes(words, others):
        if block.tag == "equal":
            yield from zip(range(block.src_start, block.src_end), range(block.dest_start, block.dest_end), strict=True)
