"""Names a speaker for every word at once, and again when the whole recording has been heard."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from captioner.domain.choices import Choices
from captioner.domain.sound import SAMPLES_PER_MS
from captioner.domain.text import ends_sentence
from captioner.extension import Audio, Enricher, Segment, Word
from captioner_plugins.speakers import clustering
from captioner_plugins.speakers.encoder import VoiceEncoder
from captioner_plugins.speakers.pieces import openness, pieces_of
from captioner_plugins.speakers.weights import WIDTH, Array

_SHORTEST_MS, _LONGEST_MS = 300, 3_000  # of sound for one vector
_NEW_VOICE_WEIGHT = 1.0
_NEW_VOICE_MARGIN = 0.02  # a name that has been shown is not taken back, so a new one needs more proof
_MOST_VOICES = 50


class Speakers(Enricher):
    def __init__(self, same_voice: float, threads: int | None) -> None:
        self._encoder = VoiceEncoder(threads)
        self._same = same_voice
        self._count: int | None = None
        self._voices = np.zeros((0, WIDTH + 1), np.float32)
        self._pieces: list[Array] = []
        self._starts_ms: list[int] = []
        self._openness: list[float] = []
        self._last: tuple[Word, int] | None = None
        self._cuts_ms: set[int] = set()

    def prepare(self, choices: Choices) -> None:
        self._count = choices.speaker_count

    def enrich(self, segment: Segment, audio: Audio) -> Sequence[Segment]:
        runs = list(pieces_of(_words(segment)))
        pieces = self._embed(runs, audio, segment.start_ms)
        word_before, voice_before = self._last or (runs[0][0], None)
        gaps = list(map(openness, [word_before, *(run[-1] for run in runs)], [run[0] for run in runs]))
        labels = self._follow(pieces, gaps, voice_before)
        starts_ms = [run[0].start_ms for run in runs]
        self._pieces.append(pieces.astype(np.float16))
        self._starts_ms += starts_ms
        self._openness += gaps
        self._last = runs[-1][-1], labels[-1]
        parts = list(_split(segment, starts_ms, labels))
        self._cuts_ms.update(part.start_ms for part in parts[1:])
        return parts

    def finish(self, segments: Sequence[Segment]) -> Sequence[Segment]:
        if not self._pieces:
            return segments
        order = np.argsort(self._starts_ms, kind="stable")  # live captions that run late come newest first
        pieces, starts_ms = np.concatenate(self._pieces, dtype=np.float32)[order], sorted(self._starts_ms)
        found = clustering.cluster(pieces, [self._openness[at] for at in order], self._count, self._same).tolist()
        by_arrival = {label: number for number, label in enumerate(dict.fromkeys(found))}
        labels = [by_arrival[label] for label in found]
        return [part for segment in self._rejoined(segments) for part in _split(segment, starts_ms, labels)]

    def _embed(self, runs: Sequence[Sequence[Word]], audio: Audio, origin_ms: int) -> Array:
        clips, weights = [], []
        for run in runs:
            start_ms, length_ms = run[0].start_ms - origin_ms, run[-1].end_ms - run[0].start_ms
            clip = audio[start_ms * SAMPLES_PER_MS :][: np.clip(length_ms, _SHORTEST_MS, _LONGEST_MS) * SAMPLES_PER_MS]
            clips.append(clip if len(clip) else np.zeros(1, np.float32))
            weights.append([np.clip(length_ms / 1000, 0.05, clustering.FULL_WEIGHT)])
        return np.array(weights, np.float32) * np.pad(self._encoder.embed(clips), ((0, 0), (0, 1)), constant_values=1)

    def _follow(self, pieces: Array, gaps: Sequence[float], before: int | None) -> list[int]:
        """Among the voices so far, and any that these pieces clearly add."""
        voices = self._voices
        for phrase in clustering.phrases(clustering.telling(pieces), gaps)[:, None]:
            if not len(voices) or (len(voices) < (self._count or _MOST_VOICES) and self._is_new(phrase, voices)):
                voices = np.concatenate([voices, phrase])
        known, labels = len(self._voices), clustering.follow(pieces, gaps, voices, before).tolist()
        new = list(dict.fromkeys(label for label in labels if label >= known))
        labels = [label if label < known else known + new.index(label) for label in labels]
        self._voices = np.pad(self._voices, ((0, len(new)), (0, 0)))
        np.add.at(self._voices, labels, pieces)
        return labels

    def _is_new(self, phrase: Array, voices: Array) -> bool:
        closest = (clustering.likeness(phrase, voices) + clustering.doubt(phrase, voices)).max()
        return bool(phrase[0, -1] >= _NEW_VOICE_WEIGHT and closest < self._same - _NEW_VOICE_MARGIN)

    def _rejoined(self, segments: Sequence[Segment]) -> list[Segment]:
        """Without the cuts that were made on first hearing."""
        whole: list[Segment] = []
        for segment in segments:
            if whole and segment.start_ms in self._cuts_ms and not ends_sentence(whole[-1].text):
                segment = Segment.of(whole.pop().words + segment.words, segment.language)
            whole.append(segment)
        return whole


def _words(segment: Segment) -> Sequence[Word]:
    return segment.words or [Word(segment.text, segment.start_ms, segment.end_ms)]


def _split(segment: Segment, starts_ms: Sequence[int], labels: Sequence[int]) -> Iterator[Segment]:
    def name(word: Word) -> str:
        return f"Speaker {labels[max(bisect_right(starts_ms, word.start_ms) - 1, 0)] + 1}"

    turns = [(speaker, list(words)) for speaker, words in groupby(_words(segment), name)]
    for speaker, words in turns:
        yield replace(segment, speaker=speaker) if len(turns) == 1 else Segment.of(words, segment.language, speaker)
