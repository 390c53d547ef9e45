"""Whisper's prompts, languages and results, for every runtime."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import ceil

import numpy as np

from captioner.extension import SAMPLE_RATE, Audio, Recogniser, Recognition, Request, Setup
from captioner_plugins.decoding.boost import Booster
from captioner_plugins.decoding.runtime import uses_torch
from captioner_plugins.decoding.tokens import Token, words_from
from captioner_plugins.graphs.prepared import Networks, load_networks
from captioner_plugins.whisper import graphs
from captioner_plugins.whisper.fast import FastModel
from captioner_plugins.whisper.hints import hints
from captioner_plugins.whisper.merging import Sizes
from captioner_plugins.whisper.model import POSITION_MS, POSITION_SAMPLES, Model, alignment_heads
from captioner_plugins.whisper.search import Path, Search
from captioner_plugins.whisper.timing import token_edges
from captioner_plugins.whisper.tokenizer import Tokenizer

# Their scripts cost two or three tokens a letter, so 30 s of speech would not fit in the decoder.
_DENSE = frozenset("am as bn bo gu hi hy ka km kn lo ml mr my ne pa sa si ta te".split())  # noqa: SIM905
_KEEP = 0.6
_FEW_FRAMES = 450  # merging below this saves little time
_PADDING_ONLY = 0.999
_TERM_BEAMS = 4


def load(setup: Setup) -> "Whisper":
    if uses_torch(setup):
        from captioner_plugins.whisper.reference import TorchModel

        return Whisper(setup, TorchModel(setup))
    config = setup.checkpoint.config
    builders = {
        "early": partial(graphs.early, config=config),
        "late": partial(graphs.late, config=config),
        "step": partial(graphs.step, config=config, aligning=alignment_heads(setup.checkpoint)),
    }

    def exercise(drafts: Networks, clips: Sequence[Audio]) -> None:
        draft = Whisper(setup, FastModel(config, drafts))
        for clip in clips:
            for part in np.array_split(clip, ceil(4 / draft.batch_size)):  # a large model's keys fill gigabytes
                draft.recognise([part], Request(hurry=True))

    return Whisper(setup, FastModel(config, load_networks(setup.checkpoint, builders, exercise, setup.threads)))


class Whisper(Recogniser):
    detects_language = True
    fixed_window = True

    def __init__(self, setup: Setup, model: Model) -> None:
        config, card = setup.checkpoint.config, setup.card
        self._model, self._options = model, setup.options
        self._tokenizer = Tokenizer(setup.checkpoint)
        self._positions = config["max_target_positions"]
        self._allowed = lru_cache(self._tokenizer.allowed)
        self._booster = lru_cache(1)(lambda terms: Booster(terms, self._tokenizer.pieces, 1, 4.5, -1))
        self.batch_size = model.batch_size
        only = card.languages if card and card.has_one_language else None
        self.languages = only or tuple(self._tokenizer.languages) or ("en",)
        # Turbo and the distilled models, with their short decoders, ignore the request to translate.
        taught = setup.checkpoint.read_json("generation_config.json").get("task") == "translate"
        translates = self._tokenizer.languages and (taught or config["decoder_layers"] >= config["encoder_layers"])
        self.translates_to = card.translates_to if card else ("en",) if translates else ()

    def window_ms(self, language: str | None) -> int:
        return 11_000 if language in _DENSE else 29_500

    def detect_language(self, clip: Audio, careful: bool) -> dict[str, float]:
        if self._sole_language:
            return {self._sole_language: 1}
        self._model.encode([clip], [_PADDING_ONLY if careful else _KEEP])
        codes, tokens = zip(*self._tokenizer.languages.items(), strict=True)
        shares = self._model.step([0], [self._tokenizer.start], [0])[0][0, tokens].astype(float) + 1e-30
        return dict(zip(codes, (shares / shares.sum()).tolist(), strict=True))

    def recognise(self, clips: Sequence[Audio], request: Request) -> list[Recognition]:
        language = request.language or self._likeliest_language(max(clips, key=len))
        written = request.translate_to or language
        per_second = 50 if written in _DENSE else 10 if written == "en" else 16
        limits = [min(20 + per_second * len(clip) // SAMPLE_RATE, self._positions - 4) for clip in clips]
        allowed = self._allowed(written if request.careful or written != "en" else None)
        prompt = partial(self._tokenizer.prompt, language, bool(request.translate_to))
        sizes = self._model.encode(clips, [self._keep(clip, request.careful) for clip in clips])
        search = Search(self._model, self._tokenizer.end, allowed, self._options.beams)
        paths = search.run(dict.fromkeys(range(len(clips)), prompt()), limits)
        results = [self._result(clips[at], sizes[at], path, written) for at, path in paths.items()]
        if request.vocabulary:
            booster = self._booster(tuple(request.vocabulary))
            earlier = hints(booster.terms, [each.words for each in results], self._tokenizer.encode)
            prompts = {at: prompt(tokens) for at, tokens in earlier.items()}
            room = self._positions - max(map(len, prompts.values()), default=0)
            search = replace(search, beams=max(search.beams, _TERM_BEAMS), booster=booster)
            self._model.rewind()
            for at, path in search.run(prompts, [min(limit, room) for limit in limits]).items():
                hinted = self._result(clips[at], sizes[at], path, written)
                results[at] = replace(results[at], words=booster.terms.corrected(results[at].words, hinted.words))
        return results

    @property
    def _sole_language(self) -> str | None:
        languages = list(self.languages or ())
        return languages[0] if len(languages) == 1 else self._tokenizer.tuned_for

    def _likeliest_language(self, clip: Audio) -> str:
        shares = self.detect_language(clip, careful=True)
        return max(shares, key=shares.__getitem__)

    def _keep(self, clip: Audio, careful: bool) -> float:
        if careful or not self._options.merge:
            return 1
        return min(max(_KEEP, _FEW_FRAMES * POSITION_SAMPLES / max(len(clip), 1)), _PADDING_ONLY)

    def _result(self, clip: Audio, sizes: Sizes, path: Path, language: str) -> Recognition:
        steps = path.steps()
        spoken = min(len(clip) // POSITION_SAMPLES + 1, int(sizes.sum()))
        edges = (token_edges(np.array([step.look for step in steps]), sizes, spoken) * POSITION_MS).tolist()
        tokens = [
            Token(self._tokenizer.piece(step.token), start, end, step.probability)
            for step, start, end in zip(steps[:-1], edges, edges[1:], strict=False)
        ]
        return Recognition(words_from(tokens), language=language, truncated=path.token != self._tokenizer.end)
