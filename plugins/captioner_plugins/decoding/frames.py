"""The search of models that walk along the frames, CTC and transducers alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from captioner_plugins.decoding.boost import Booster, Spelling

_BEAMS = 8
_MARGIN = 20  # a hypothesis this far behind the best is dropped


class Emitted(NamedTuple):
    token: int
    start: int
    end: int
    probability: float


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """`state` is the model's own."""

    clip: int
    state: Any = None
    frame: int = 0
    emitted: tuple[Emitted, ...] = ()
    score: float = 0
    spelling: Spelling = Spelling()  # noqa: RUF009


# For some hypotheses: log-probabilities of the next token, and a function that moves the i-th on by a token.
Advance = Callable[[int, int], Hypothesis]
Step = Callable[[Sequence[Hypothesis]], tuple[NDArray[np.float32], Advance]]


def search(
    step: Step, starts: Sequence[Hypothesis], lengths: Sequence[int], booster: Booster | None
) -> list[Hypothesis]:
    """Greedy, but for side paths that spell the booster's terms. All clips share each step."""
    beams = [[start] for start in starts]
    while due := [each for beam, end in zip(beams, lengths, strict=True) for each in _due(beam, end)]:
        scores, advance = step(due)
        for clip, frame in {each.clip: each.frame for each in due}.items():
            beams[clip] = [each for each in beams[clip] if each.frame != frame]
        for row, each in enumerate(due):
            if booster:
                beams[each.clip] += [
                    _boosted(each, advance(row, token), float(scores[row, token]), booster)
                    for token in _worth_trying(scores[row], each.spelling, booster)
                ]
            else:
                beams[each.clip].append(advance(row, int(scores[row].argmax())))
        if booster:
            beams = [_pruned(beam) for beam in beams]
    return [
        max(beam, key=lambda each: each.score + (booster.step(each.spelling, None)[1] if booster else 0))
        for beam in beams
    ]


def _due(beam: Sequence[Hypothesis], end: int) -> list[Hypothesis]:
    """Those furthest behind, so that only hypotheses which have heard as much are compared."""
    frame = min(each.frame for each in beam)
    return [each for each in beam if each.frame == frame < end]


def _worth_trying(scores: NDArray[np.float32], spelling: Spelling, booster: Booster) -> set[int]:
    best = int(scores.argmax())
    tokens = {best}
    for begun in {b"", spelling.begun}:
        listed = np.array(booster.next_tokens(begun), int)
        likeliest = listed[np.argsort(-scores[listed])[:3]]
        tokens.update(likeliest[scores[likeliest] > scores[best] - _MARGIN].tolist())
    if spelling.credit:  # the term's next token may come on a later frame
        tokens.add(booster.blank)
    return tokens


def _boosted(before: Hypothesis, after: Hypothesis, score: float, booster: Booster) -> Hypothesis:
    spelling, bonus = before.spelling, 0.0
    if len(after.emitted) > len(before.emitted):
        spelling, bonus = booster.step(spelling, after.emitted[-1].token)
    return replace(after, score=after.score + score + bonus, spelling=spelling)


def _pruned(beam: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The best for each frame and spelling. The best without any unearned bonus always stays."""
    best: dict[tuple[int, bytes], Hypothesis] = {}
    for each in sorted(beam, key=lambda each: -each.score):
        best.setdefault((each.frame, each.spelling.begun), each)
    ranked = list(best.values())
    plain = max(ranked, key=lambda each: each.score - each.spelling.credit)
    return [plain, *(each for each in ranked[:_BEAMS] if each is not plain and each.score > plain.score - _MARGIN)]
