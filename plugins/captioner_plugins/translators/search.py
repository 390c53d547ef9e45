"""Batched beam search on CTranslate2, which every sequence-to-sequence translator here runs on."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import psutil

from captioner.extension import CaptionerError, Setup

_MOST_TOKENS = 500  # Marian has 512 positions


class Search:
    def __init__(self, folder: Path, setup: Setup, usual_beams: int) -> None:
        # These models are quick on the processor, and CTranslate2 may need other CUDA libraries than torch brings.
        device = "cuda" if setup.device == "cuda" else "cpu"
        if device == "cuda" and not ctranslate2.get_cuda_device_count():
            raise CaptionerError("The translator finds no cuda device on this computer. Use --device cpu.")
        threads = setup.threads or min(psutil.cpu_count(logical=False) or 2, 8)
        self._beams = setup.options.beams or usual_beams
        self._model = ctranslate2.Translator(
            str(folder), device=device, compute_type=setup.options.precision, intra_threads=threads
        )

    def __call__(self, sources: Sequence[Sequence[str]], start: Sequence[str] = ()) -> list[list[str]]:
        """The best tokens for each source, after the forced `start`. None are given where the search never ended."""
        results = self._best(sources, start)
        looped = [at for at, tokens in enumerate(results) if not tokens]
        for at, tokens in zip(looped, self._best([sources[at] for at in looped], start, no_repeats=3), strict=True):
            results[at] = tokens
        return results

    def _best(self, sources: Sequence[Sequence[str]], start: Sequence[str], no_repeats: int = 0) -> list[list[str]]:
        if not sources:
            return []
        limit = min(4 * max(map(len, sources)) + 24, _MOST_TOKENS)
        results = self._model.translate_batch(
            [list(source) for source in sources],
            target_prefix=[list(start)] * len(sources) if start else None,
            beam_size=self._beams,
            max_input_length=_MOST_TOKENS,
            max_decoding_length=limit,
            no_repeat_ngram_size=no_repeats,
            disable_unk=True,
        )
        best = (result.hypotheses[0] for result in results)
        return [
            tokens[len(start) :] if len(tokens) < limit and len(source) <= _MOST_TOKENS else []
            for source, tokens in zip(sources, best, strict=True)
        ]
