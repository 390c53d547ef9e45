"""Which clips a model learns from, and which it is judged on."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from captioner.corpus.clips import UNUSED, Clip, total_ms
from captioner.corpus.splitting import split_clips
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice, emit

UNVERIFIED = 1.0  # by default, drafts never outweigh verified clips
_DEV_SHARE = 0.12
_LEAST_TO_HOLD_OUT = 12
_MOST_DEV_CLIPS = 500
_LITTLE_MS = 15 * 60_000


@dataclass(frozen=True)
class Data:
    train: Sequence[Clip]
    dev: Sequence[Clip]
    test: Sequence[Clip]

    @property
    def suits_blending(self) -> bool:
        """Whether there is so little to learn from that a model overfits, yet enough to hold some out."""
        return len(self.train) >= _LEAST_TO_HOLD_OUT and total_ms(self.train) <= _LITTLE_MS

    @property
    def held_out(self) -> Sequence[Clip]:
        """What to compare the tuned model with its base on."""
        return self.test or self.dev


def choose_data(clips: Sequence[Clip], unverified: float | None, seed: int) -> Data:
    """By the clips' `split`. If that gives no dev set, some verified speakers are held out as one."""
    dev, test = ([clip for clip in clips if clip.split == part and clip.counts_as_verified] for part in ("dev", "test"))
    held = {clip.voice for clip in (*dev, *test)}
    # A clip that was added after the split must not bring a held-out speaker into training.
    pool = [clip for clip in clips if clip.usable and (clip.split == "train" or not (clip.split or clip.voice in held))]
    if not dev:
        pool, dev = _hold_out(pool, seed)
    verified, drafts = ([clip for clip in pool if clip.verified is state] for state in (True, False))
    share = UNVERIFIED if unverified is None else unverified
    room_ms = share * max(total_ms(verified), 1)
    chance = random.Random(seed)
    added = []
    for clip in chance.sample(drafts, len(drafts)):
        if (room_ms := room_ms - (clip.duration_ms or 0)) < 0:
            break
        added.append(clip)
    if not verified and not added:
        raise CaptionerError("No verified clips are left to train on. Verify more clips and split the corpus again.")
    if len(dev) > _MOST_DEV_CLIPS:
        emit(Notice(f"Progress is measured on {_MOST_DEV_CLIPS} of the {len(dev):,} dev clips."))
        dev = chance.sample(dev, _MOST_DEV_CLIPS)
    return Data([*verified, *added], dev, test)


def _hold_out(pool: list[Clip], seed: int) -> tuple[list[Clip], list[Clip]]:
    verified = [clip for clip in pool if clip.verified]
    if not verified:
        raise CaptionerError("There are no verified clips to train on or to judge the model by. Verify some first.")
    if len(verified) < _LEAST_TO_HOLD_OUT:
        emit(
            Notice(
                f"With only {len(verified)} verified clips, none is held out: the score is that of clips it has learnt."
            )
        )
        return pool, verified
    share = min(_DEV_SHARE, _MOST_DEV_CLIPS * 0.9 / len(verified))
    if len({clip.voice for clip in verified}) > 1:
        parts = split_clips(pool, (1 - share, share, 0), seed)
        dev = [clip for clip in parts if clip.split == "dev"]
        if total_ms(dev) <= total_ms(verified) / 4:
            return [clip for clip in parts if clip.split not in ("dev", UNUSED)], dev
    emit(Notice("There are too few speakers to hold one out, so the score is for voices that the model has heard."))
    dev = random.Random(seed).sample(verified, max(round(len(verified) * share), 2))
    chosen = {clip.id for clip in dev}
    return [clip for clip in pool if clip.id not in chosen], dev
