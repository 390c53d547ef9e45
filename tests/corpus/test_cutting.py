import random
from itertools import pairwise

import numpy as np
import pytest

from captioner.corpus.cutting import cut_into_clips
from captioner.corpus.quality import sound_flags
from captioner.domain.transcript import Segment, Word
from tests.support.speech import silence, speak


@pytest.mark.parametrize("seed", range(10))
def test_clips_hold_every_word_once_and_fit_the_limit(seed):
    chance, now, segments = random.Random(seed), 0, []
    for _ in range(12):
        words = []
        for _ in range(chance.randint(1, 70)):
            start = now + chance.choice((0, 0, 40, 700))
            words.append(
                Word(f"w{start}{chance.choice(('', '', ',', '.'))}", start, now := start + chance.randint(80, 500))
            )
        segments.append(Segment.of(words, "en", chance.choice("AB")))

    clips = [cut.segment for cut in cut_into_clips(segments, 8000, now)]

    assert " ".join(clip.text for clip in clips) == " ".join(segment.text for segment in segments)
    assert all(0 <= clip.start_ms <= clip.words[0].start_ms for clip in clips)
    assert all(clip.words[-1].end_ms <= clip.end_ms <= min(clip.start_ms + 8000, now) for clip in clips)
    assert all(first.end_ms <= second.start_ms for first, second in pairwise(clips))


def test_cues_of_one_sentence_join_with_their_translations_but_turns_do_not():
    cuts = cut_into_clips(
        [
            Segment(1000, 3000, "We went", speaker="A", translation="Wir gingen"),
            Segment(3100, 5000, "home.", speaker="A", translation="heim."),
            Segment(7000, 9000, "And then", speaker="A"),
            Segment(9050, 11_000, "Stop.", speaker="B"),
            Segment(12_000, 13_000, "♪"),
        ],
        12_000,
        None,
    )

    assert [(cut.segment.text, cut.segment.translation, cut.shared) for cut in cuts] == [
        ("We went home.", "Wir gingen heim.", False),
        ("And then", None, True),
        ("Stop.", None, True),
    ]


@pytest.mark.parametrize("level", [1, 0.02])
def test_noise_and_clipping_are_flagged_at_any_level(level):
    clean = np.concatenate([silence(0.2), speak("Please keep your ticket until the end of the journey.")])
    noisy = clean + np.random.default_rng(0).normal(0, clean.std() / 2, len(clean))

    assert sound_flags(level * clean) == sound_flags(silence(1)) == []
    assert sound_flags(level * noisy) == ["noise"]
    assert sound_flags(level * np.clip(clean * 10, -1, 1)) == ["clipping"]
