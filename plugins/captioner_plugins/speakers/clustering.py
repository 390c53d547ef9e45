"""From pieces of speech to voices.

A voice is a sum of pieces' vectors, each weighted by its seconds of speech, with the total weight as its last number.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from captioner_plugins.speakers.weights import Array

FULL_WEIGHT = 1.5  # a longer piece says no more about its voice

_NOISE = 0.4  # the variance of one second's vector about its voice
_DOUBT = 0.1  # two voices are told apart only by this many standard deviations of that noise
_SURELY_SAME = 0.04  # above the usual threshold: no count splits a voice this alike
_PHRASE_WEIGHT = 3.0
_BRIEF_WEIGHT = 0.8
_LEAST_SHARE, _LEAST_WEIGHT = 0.025, (1.2, 5)  # less speech than this makes no speaker
_POOL = 200  # voices that are compared at once, so that the work grows no faster than the recording
_FIRMEST, _LOOSEST = 0.22, 0.03  # what a change of speaker costs, in mid-phrase and after a sentence

Labels = NDArray[np.intp]


def likeness(voices: Array, others: Array) -> Array:
    """The cosine of each pair, as it would be with endless speech of both."""
    return np.asarray(_clean(voices) @ _clean(others).T, np.float32)


def doubt(voices: Array, others: Array) -> Array:
    """How much more alike each pair may be than it seems."""
    return np.asarray(_DOUBT * np.sqrt(_NOISE / voices[:, -1:] + _NOISE / others[:, -1]), np.float32)


def telling(pieces: Array) -> Array:
    """With next to no weight for very short pieces, which resemble each other more than they do their voices."""
    return np.asarray(pieces * np.where(pieces[:, -1:] < _BRIEF_WEIGHT, 0.1, 1), np.float32)


def phrases(pieces: Array, openness: Sequence[float]) -> Array:
    """Sums of neighbouring pieces that most likely have one speaker. `openness` is that before each piece."""
    return np.add.reduceat(pieces, _phrase_starts(pieces, openness))


def _phrase_starts(pieces: Array, openness: Sequence[float]) -> list[int]:
    starts, weight = [], 0.0
    for at, piece in enumerate(pieces):
        if not at or openness[at] >= 0.6 or weight >= _PHRASE_WEIGHT:
            starts.append(at)
            weight = 0
        weight += piece[-1]
    return starts


def follow(pieces: Array, openness: Sequence[float], voices: Array, before: int | None = None) -> Labels:
    """The likeliest voice of each piece, by Viterbi's search."""
    fits = pieces[:, :-1] @ _unit(voices).T
    costs = _FIRMEST + (_LOOSEST - _FIRMEST) * np.asarray(openness)
    own = np.arange(len(voices))
    scores = np.zeros(len(voices)) if before is None else np.where(own == before, 0, -np.inf)
    origins = np.empty(fits.shape, np.intp)
    for at, fit in enumerate(fits):
        changed = scores.max() - costs[at]
        origins[at] = np.where(scores >= changed, own, scores.argmax())
        scores = np.maximum(scores, changed) + fit
    labels = np.full(len(pieces), scores.argmax())
    for at in range(len(pieces) - 1, 0, -1):
        labels[at - 1] = origins[at, labels[at]]
    return labels


def cluster(pieces: Array, openness: Sequence[float], count: int | None, same: float) -> Labels:
    """A whole recording's pieces, labelled with `count` voices or with as many as can be told apart."""
    evidence = telling(pieces)
    voices = _pooled(phrases(evidence, openness))
    least = np.clip(_LEAST_SHARE * evidence[:, -1].sum(), *_LEAST_WEIGHT)
    if count:
        voices = _merged(_so_many(voices, count, least), same + _SURELY_SAME, doubting=True)
    else:
        voices = _distinct(voices, same, least)
    labels = follow(pieces, openness, voices)
    for _ in range(2):
        voices = np.array([evidence[labels == label].sum(axis=0) for label in np.unique(labels)])
        better = follow(pieces, openness, voices if count else _distinct(voices, same, least))
        if count and len(np.unique(better)) < len(voices):
            break
        labels = better
    return _made_up(labels, evidence, openness, count) if count else labels


def _made_up(labels: Labels, pieces: Array, openness: Sequence[float], count: int) -> Labels:
    """Speakers who are still missing said little: each gets one of the phrases that fit their voices worst."""
    starts = np.union1d(_phrase_starts(pieces, openness), 1 + np.flatnonzero(np.diff(labels)))
    units, owners = np.add.reduceat(pieces, starts), labels[starts]
    for _ in range(min(count, len(units)) - len(np.unique(owners))):
        voices = np.array([units[owners == owner].sum(axis=0) for owner in range(owners.max() + 1)])
        others = voices[owners] - units
        fits = (_unit(units) * _unit(others)).sum(axis=1)
        owners[np.where(np.bincount(owners)[owners] > 1, fits, np.inf).argmin()] = len(voices)
    return np.repeat(owners, np.diff(starts, append=len(labels)))


def _merged(voices: Array, same: float, doubting: bool = False) -> Array:
    return next(state for state, closest in _mergers(voices, doubting) if closest < same)


def _distinct(voices: Array, same: float, least: float) -> Array:
    voices = _merged(_merged(voices, same), same, doubting=True)
    return voices[voices[:, -1] >= min(least, voices[:, -1].max())]


def _so_many(voices: Array, count: int, least: float) -> Array:
    """The heaviest voices at the last point where there are still enough of some substance."""
    best, most = voices, 0
    for state, _ in _mergers(voices):
        if len(state) >= count and (found := min(int((state[:, -1] >= least).sum()), count)) >= most:
            best, most = state, found
    return best[np.argsort(-best[:, -1])[:count]]


def _pooled(units: Array) -> Array:
    pool = units[:_POOL]
    for start, end in pairwise(range(_POOL, len(units) + _POOL // 2, _POOL // 2)):
        pool = next(state for state, _ in _mergers(np.concatenate([pool, units[start:end]])) if len(state) <= _POOL)
    return pool


def _mergers(voices: Array, doubting: bool = False) -> Iterator[tuple[Array, float]]:
    """The voices with the likeness of their closest pair; then the same with that pair merged, and so on."""

    def closeness(some: Array) -> Array:
        return likeness(some, voices) + (doubt(some, voices) if doubting else 0)

    voices, alive = voices.copy(), np.ones(len(voices), bool)
    table = closeness(voices)
    np.fill_diagonal(table, -np.inf)
    for _ in range(len(voices)):
        kept, gone = np.unravel_index(table.argmax(), table.shape)
        yield voices[alive], float(table[kept, gone])
        voices[kept] += voices[gone]
        alive[gone] = False
        table[kept] = table[:, kept] = np.where(alive, closeness(voices[[kept]])[0], -np.inf)
        table[gone] = table[:, gone] = table[kept, kept] = -np.inf


def _unit(voices: Array) -> Array:
    return np.asarray(voices[:, :-1] / (np.linalg.norm(voices[:, :-1], axis=1, keepdims=True) + 1e-9), np.float32)


def _clean(voices: Array) -> Array:
    return np.asarray(_unit(voices) * np.sqrt(1 + _NOISE / np.maximum(voices[:, -1:], FULL_WEIGHT)), np.float32)
