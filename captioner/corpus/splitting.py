"""Sharing speakers out among train, dev and test."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

from captioner.corpus.clips import PARTS, UNUSED, Clip
from captioner.domain.errors import CaptionerError, UsageError
from captioner.storage.tables import parse_number

RATIO = (30, 8, 8)
_TRIES = 20_000  # moves and swaps that are tried after the first sharing
_WHIM = 0.06  # a seeded liking for a part, or else every seed would find the one best sharing of a few speakers
_WHOLE = None  # stands for all dialects together

Voice = Counter[str | None]  # milliseconds by dialect


def parse_ratio(ratio: str | Sequence[float]) -> tuple[float, ...]:
    """'30:8:8', or three numbers, as shares that add up to 1."""
    cells = ratio.replace("/", ":").split(":") if isinstance(ratio, str) else list(map(str, ratio))
    numbers = [number for cell in cells if (number := parse_number(cell)) is not None and 0 <= number < 1e12]
    if not len(cells) == len(numbers) == len(PARTS) or not numbers[0]:
        raise UsageError(f"'{ratio}' is not a ratio of train, dev and test. Write three numbers, such as 30:8:8.")
    return tuple(number / sum(numbers) for number in numbers)


def split_clips(clips: Sequence[Clip], shares: Sequence[float], seed: int = 0) -> list[Clip]:
    """The clips with `split` set. `shares` divide the verified duration, in all and within each dialect.

    Unverified clips go to train, unless their speaker is held out. The order of the rows makes no difference.
    """
    voices: defaultdict[str, Voice] = defaultdict(Counter)
    for clip in clips:
        if clip.counts_as_verified:
            voice = voices[clip.voice]
            voice[clip.dialect.casefold()] += clip.duration_ms or 1
            voice[_WHOLE] += clip.duration_ms or 1
    wanted = {part: share for part, share in zip(PARTS, shares, strict=True) if share}
    if len(voices) < len(wanted):
        raise CaptionerError(
            f"Splitting needs verified clips of at least {len(wanted)} speakers, and there are {len(voices)}. "
            "Verify more clips, or fill in the speaker column."
        )
    places = _Sharing(voices, wanted, random.Random(seed)).places

    def part_of(clip: Clip) -> str:
        part = places.get(clip.voice, "train")
        return part if clip.counts_as_verified or (part == "train" and clip.usable) else UNUSED

    return [clip._replace(split=part_of(clip)) for clip in clips]


class _Sharing:
    """Keeps the chi-square distance between the parts' durations and their targets small."""

    def __init__(self, voices: dict[str, Voice], shares: dict[str, float], chance: random.Random) -> None:
        self._voices = voices
        totals: Voice = Counter()
        for voice in voices.values():
            totals.update(voice)
        self._targets = {part: {key: ms * share for key, ms in totals.items()} for part, share in shares.items()}
        self._held: dict[str, Voice] = {part: Counter() for part in shares}
        self._sizes: Counter[str] = Counter()
        self.places: dict[str, str] = {}

        names = sorted(voices)
        self._whims = {name: {part: _WHIM * chance.random() for part in shares} for name in names}
        chance.shuffle(names)
        # The speakers who are hard to fit go first.
        large = totals[_WHOLE] * min(shares.values()) / 4
        names.sort(key=lambda name: -max(voices[name][_WHOLE], large))
        for left, name in zip(range(len(names), 0, -1), names, strict=True):
            empty = [part for part in shares if not self._sizes[part]]
            parts = empty if len(empty) >= left else shares
            self._put(name, min(parts, key=lambda part: self._cost(name, part, 1)))
        for _ in range(min(_TRIES, 30 * len(names) ** 2)):
            first, second = chance.choice(names), chance.choice(names)
            self._try({first: self.places[second]} | ({second: self.places[first]} if chance.random() < 0.7 else {}))

    def _try(self, moves: dict[str, str]) -> None:
        before = {name: self.places[name] for name in moves}
        if before != moves:
            change = sum(self._put(name, part) for name, part in moves.items())
            if change >= -1e-9 or not all(self._sizes.values()):
                for name, part in before.items():
                    self._put(name, part)

    def _put(self, name: str, part: str) -> float:
        """Returns the change in the distance."""
        change = self._shift(name, self.places[name], -1) if name in self.places else 0
        self.places[name] = part
        return change + self._shift(name, part, 1)

    def _shift(self, name: str, part: str, sign: int) -> float:
        change = self._cost(name, part, sign)
        self._sizes[part] += sign
        for key, ms in self._voices[name].items():
            self._held[part][key] += sign * ms
        return change

    def _cost(self, name: str, part: str, sign: int) -> float:
        held, targets = self._held[part], self._targets[part]
        voice = self._voices[name]
        distance = sum(ms * (2 * sign * (held[key] - targets[key]) + ms) / targets[key] for key, ms in voice.items())
        return distance + sign * self._whims[name][part] * voice[_WHOLE]
