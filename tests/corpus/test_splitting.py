import random

import pytest

from captioner.corpus.clips import PARTS, total_ms
from captioner.corpus.splitting import RATIO, parse_ratio, split_clips
from captioner.domain.errors import CaptionerError, UsageError
from tests.support.corpus import clip_of

SHARES = parse_ratio(RATIO)


def corpus(seed, speakers=60):
    chance = random.Random(seed)
    return [
        clip_of(
            f"{speaker}-{number}",
            speaker=chance.choice(("s", "S")) + str(speaker),
            dialect=("coastal", "coastal", "hill", "river")[speaker % 4],
            duration_ms=chance.randint(1000, 15_000),
            verified=chance.random() < 0.7,
            rejected=chance.random() < 0.05,
        )
        for speaker in range(speakers)
        for number in range(chance.randint(2, 30))
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_split_keeps_speakers_apart_and_dialects_in_proportion(seed):
    clips = split_clips(corpus(seed), SHARES, seed)

    voices = [{clip.voice for clip in clips if clip.split == part} for part in PARTS]
    assert sum(map(len, voices)) == len(set().union(*voices))
    assert all(clip.counts_as_verified for clip in clips if clip.split in ("dev", "test"))
    assert all(clip.split in PARTS for clip in clips if clip.counts_as_verified)
    assert all(clip.split == "unused" for clip in clips if clip.rejected)
    for dialect in ("coastal", "hill", "river"):
        own = [clip for clip in clips if clip.counts_as_verified and clip.dialect == dialect]
        shares = [total_ms(clip for clip in own if clip.split == part) / total_ms(own) for part in PARTS]
        assert shares == pytest.approx(SHARES, abs=0.02)


def test_a_split_depends_on_the_seed_and_not_on_the_order_of_rows():
    clips = corpus(0, 20)

    assert split_clips(clips, SHARES, 1) == split_clips(clips[::-1], SHARES, 1)[::-1]
    assert split_clips(clips, SHARES, 1) != split_clips(clips, SHARES, 2)


def test_three_unequal_speakers_still_fill_three_parts():
    clips = [clip_of(name, speaker=name, duration_ms=ms) for name, ms in (("a", 10), ("b", 900_000), ("c", 20))]

    assert sorted((clip.split, clip.id) for clip in split_clips(clips, SHARES))[2] == ("train", "b")
    assert {clip.split for clip in split_clips(clips, SHARES)} == set(PARTS)


def test_too_few_verified_speakers_are_refused():
    with pytest.raises(CaptionerError, match="at least 3 speakers, and there are 2"):
        split_clips([clip_of(name, speaker=name, verified=name != "c") for name in "abc"], SHARES)


@pytest.mark.parametrize("ratio", ["8:2", "a:b:c", "0:1:1", "1:-1:1", "1:1:1:1", "inf:1:1"])
def test_a_wrong_ratio_is_refused(ratio):
    with pytest.raises(UsageError, match="30:8:8"):
        parse_ratio(ratio)
