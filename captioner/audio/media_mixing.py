"""Mixes channels to one without losing speech."""

from collections.abc import Sequence

import numpy as np

from captioner.domain.sound import Audio

_BESIDE_CENTRE = 0.3  # films keep dialogue in the centre, and music and effects around it
_UNUSED = 1e-3  # a channel with less than this share of the loudest one's energy
_FADE = 80  # samples over which a change of weights takes effect


class Mixer:
    """Averages the channels in use, turning over any that would cancel the others."""

    def __init__(self, channel_names: Sequence[str]) -> None:
        around = _BESIDE_CENTRE if "FC" in channel_names else 1.0
        self._shares = np.array([1.0 if name == "FC" else around for name in channel_names])
        self._signs = np.ones(len(channel_names))
        self._energy = np.zeros(len(channel_names))
        self._weights: Audio | None = None

    def mix(self, samples: Audio) -> Audio:
        """`samples` has one column for each channel."""
        if not np.isfinite(samples).all():
            samples = np.nan_to_num(samples, posinf=0, neginf=0)
        if samples.shape[1] == 1:
            return samples[:, 0].clip(-1, 1)
        before, self._weights = self._weights, self._weigh(samples)
        mixed: Audio = np.einsum("sc,c->s", samples, self._weights)
        if before is not None:
            head = samples[:_FADE]
            mixed[:_FADE] += np.linspace(1, 0, len(head)) * (head @ (before - self._weights))
        return mixed.clip(-1, 1)

    def _weigh(self, samples: Audio) -> Audio:
        centred = samples - samples.mean(axis=0)
        products = centred.T @ centred
        energy = products.diagonal()
        self._energy += energy
        used = self._energy >= _UNUSED * self._energy.max()
        lead = np.argmax(self._shares * (energy >= 0.1 * energy.max()))
        likeness = products[lead] / (np.sqrt(energy[lead] * energy) + 1e-12)
        self._signs = np.where(abs(likeness) > 0.5, np.sign(likeness) * self._signs[lead], self._signs)
        weights: Audio = (self._signs * self._shares / self._shares[used].sum()).astype(np.float32)
        return weights
