"""What a corpus holds, and how much of it has passed review."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from captioner.corpus.clips import PARTS, RATINGS, UNUSED, Clip, total_ms

NO_DIALECT = "(none)"
STATES = ("verified", "draft", "needs correction", "rejected")


@dataclass(frozen=True)
class Amount:
    clips: int
    hours: float
    verified_hours: float
    speakers: int  # those who are named

    @classmethod
    def of(cls, clips: Sequence[Clip]) -> "Amount":
        verified_ms = total_ms(clip for clip in clips if clip.counts_as_verified)
        speakers = {speaker.casefold() for speaker in {clip.speaker for clip in clips} if speaker}
        return cls(len(clips), total_ms(clips) / 3_600_000, verified_ms / 3_600_000, len(speakers))


@dataclass(frozen=True)
class Stats:
    total: Amount
    states: Mapping[str, Amount]
    dialects: Mapping[str, Amount]  # of the clips that are not rejected
    parts: Mapping[str, Amount]  # empty before a split
    ratings: Mapping[int, int]
    flagged: int  # clips to listen to closely that nobody has rated yet

    @property
    def mean_rating(self) -> float | None:
        count = sum(self.ratings.values())
        return sum(rating * times for rating, times in self.ratings.items()) / count if count else None

    @property
    def retained(self) -> float | None:
        """The share of the reviewed audio that is verified."""
        reviewed = sum(amount.hours for state, amount in self.states.items() if state != "draft")
        return self.total.verified_hours / reviewed if reviewed else None

    @property
    def verified_share(self) -> float:
        return self.total.verified_hours / self.total.hours if self.total.hours else 0

    def as_record(self) -> dict[str, Any]:
        record = asdict(self)
        shares = {name: getattr(self, name) for name in ("mean_rating", "retained", "verified_share")}
        return {**record.pop("total"), **shares, **record}


def state_of(clip: Clip) -> str:
    if clip.rejected:
        return "rejected"
    return "verified" if clip.verified else "needs correction" if clip.needs_correction else "draft"


def stats_of(clips: Sequence[Clip]) -> Stats:
    states, parts = _grouped(clips, state_of), _grouped(clips, lambda clip: clip.split)
    dialects = _grouped([clip for clip in clips if not clip.rejected], lambda clip: clip.dialect.casefold())
    ratings = Counter(clip.rating for clip in clips)
    return Stats(
        Amount.of(clips),
        {state: Amount.of(states[state]) for state in STATES},
        {group[0].dialect or NO_DIALECT: Amount.of(group) for _, group in sorted(dialects.items())},
        {part: Amount.of(parts[part]) for part in (*PARTS, UNUSED) if parts[part]},
        {rating: ratings[rating] for rating in RATINGS},
        sum(bool(clip.flags) and not (clip.rating or clip.rejected) for clip in clips),
    )


def format_hours(hours: float) -> str:
    return f"{hours:,.2f} h" if hours >= 1 else f"{hours * 60:.1f} min" if hours * 60 >= 1 else f"{hours * 3600:.0f} s"


def _grouped(clips: Sequence[Clip], key: Callable[[Clip], str]) -> defaultdict[str, list[Clip]]:
    groups = defaultdict(list)
    for clip in clips:
        groups[key(clip)].append(clip)
    return groups
