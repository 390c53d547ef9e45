"""Beam search over a batch of clips, which leave the batch as they end."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf, log

import numpy as np
from numpy.typing import NDArray

from captioner_plugins.decoding.boost import Booster, Spelling
from captioner_plugins.whisper.model import Model

_MARGIN = 8  # a path this far behind the best is dropped


@dataclass(frozen=True, slots=True)
class Path:
    """A token with all that came before it. `look` is where the model listened as it chose the token."""

    token: int
    before: "Path | None" = None
    probability: float = 1
    look: NDArray[np.float32] | None = None
    length: int = 0
    score: float = 0
    spelling: Spelling = Spelling()  # noqa: RUF009
    row: int = 0  # of the step that chose it

    def steps(self) -> list["Path"]:
        """From the first chosen token to this one."""
        steps, path = [], self
        while path.before:
            steps.append(path)
            path = path.before
        return steps[::-1]


@dataclass(frozen=True)
class Search:
    model: Model
    end: int
    allowed: NDArray[np.float32]
    beams: int
    booster: Booster | None = None

    def run(self, prompts: Mapping[int, Sequence[int]], limits: Sequence[int]) -> dict[int, Path]:
        """The best path for each encoded clip that has a prompt. One without the end token reached its limit."""
        clips = list(prompts)
        for tokens in list(zip(*prompts.values(), strict=True))[:-1]:
            self.model.step(clips, tokens, list(range(len(clips))))
        alive = {clip: [Path(prompts[clip][-1], row=row)] for row, clip in enumerate(clips)}
        ended: dict[int, list[Path]] = {clip: [] for clip in clips}
        while clips:
            width = max(len(alive[clip]) for clip in clips)
            rows = [path for clip in clips for path in (alive[clip] + alive[clip][:1] * width)[:width]]
            shares, looks = self.model.step(clips, [path.token for path in rows], [path.row for path in rows])
            for slot, clip in enumerate(clips):
                grown = [
                    longer
                    for row, path in enumerate(alive[clip], slot * width)
                    for longer in self._grow(path, row, shares[row], looks[row].copy())
                ]
                alive[clip] = self._choose(grown, ended[clip], limits[clip])
            for slot in reversed(range(len(clips))):
                if not alive[clips[slot]]:
                    clips[slot] = clips[-1]
                    clips.pop()
        return {clip: max(paths, key=_merit) for clip, paths in ended.items()}

    def _grow(self, path: Path, row: int, shares: NDArray[np.float32], look: NDArray[np.float32]) -> Iterator[Path]:
        shares = shares * self.allowed
        total = float(shares.sum()) + 1e-30
        if not path.length:
            shares[self.end] = 0
        chosen: dict[int, float] = {}
        for begun in {b"", path.spelling.begun} if self.booster else ():
            listed = np.array(self.booster.next_tokens(begun) if self.booster else (), int)
            chosen |= {int(token): float(shares[token]) for token in listed[np.argsort(-shares[listed])[:3]]}
        for _ in range(self.beams):
            token = int(shares.argmax())
            chosen[token], shares[token] = float(shares[token]), 0
        for token, share in chosen.items():
            spelling, bonus = path.spelling, 0.0
            if self.booster:
                spelling, bonus = self.booster.step(spelling, None if token == self.end else token)
            score = path.score + log(share / total + 1e-30) + bonus
            yield Path(token, path, share / total, look, path.length + 1, score, spelling, row)

    def _choose(self, grown: list[Path], ended: list[Path], limit: int) -> list[Path]:
        """The paths that go on. Those that end are added to `ended`."""
        grown.sort(key=lambda path: -path.score)
        plain = max(grown, key=lambda path: path.score - path.spelling.credit)
        rivals = [path for path in grown if path is not plain and path.score > plain.score - _MARGIN]
        # Each way into a term gets a place before any gets a second.
        leaders = {path.spelling.begun: path for path in (*reversed(rivals), plain)}
        rivals.sort(key=lambda path: leaders[path.spelling.begun] is not path)
        best = [plain, *rivals[: self.beams - 1]]
        ended += [path for path in best if path.token == self.end]
        bar = max(ended, key=_merit).score if ended else -inf
        going = [path for path in best if path.token != self.end and (path is plain or path.score > bar)]
        if going and going[0].length >= limit:
            ended[:] = going[:1]
            return []
        return going


def _merit(path: Path) -> float:
    return path.score / path.length
