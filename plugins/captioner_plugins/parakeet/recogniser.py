"""Parakeet's features and its token-and-duration decoding, for every runtime."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from captioner.extension import Audio, Checkpoint, Recogniser, Recognition, Request, Setup
from captioner_plugins.decoding.boost import Booster
from captioner_plugins.decoding.frames import Advance, Emitted, Hypothesis, search
from captioner_plugins.decoding.mel import HOP, mel_power
from captioner_plugins.decoding.runtime import uses_torch
from captioner_plugins.decoding.tokens import Token, foreign_tokens, log_softmax, words_from
from captioner_plugins.graphs.prepared import load_networks
from captioner_plugins.parakeet import LANGUAGES, graphs

_FRAME_MS = 80
_WINDOW = np.pad(np.hanning(400), 56)
_LEAST_SAMPLES = 8 * HOP
_ACRONYM_LETTERS, _SURE = 4, 0.5
_CALMING = 6  # taken from the logits of capitals inside a word


def load(setup: Setup) -> "Parakeet":
    checkpoint = setup.checkpoint
    if uses_torch(setup):
        from captioner_plugins.parakeet.reference import networks

        return Parakeet(checkpoint, networks(setup))
    builders = {build.__name__: partial(build, config=checkpoint.config) for build in (graphs.encoder, graphs.step)}

    def exercise(drafts: Mapping[str, Any], clips: Sequence[Audio]) -> object:
        return Parakeet(checkpoint, drafts).recognise(clips, Request())

    return Parakeet(checkpoint, load_networks(checkpoint, builders, exercise, setup.threads))


def features(clip: Audio, bins: int) -> NDArray[np.float32]:
    clip = np.pad(clip, (0, max(_LEAST_SAMPLES - len(clip), 0)))
    emphasised = np.concatenate([clip[:1], clip[1:] - np.float32(0.97) * clip[:-1]])
    logs = np.log(mel_power(np.pad(emphasised, len(_WINDOW) // 2), _WINDOW, bins, len(clip) // HOP) + 2**-24)
    return np.asarray((logs - logs.mean(axis=0)) / (logs.std(axis=0, ddof=1) + 1e-5), np.float32)


def _shouts(result: Recognition) -> bool:
    """Now and then the model slips into capitals, in which it spells badly: three words, or a long and doubtful one."""
    run = 0
    for word in result.words:
        letters = "".join(filter(str.isalpha, word.text))
        loud = len(letters) > 1 and letters.isupper()
        run = run + 1 if loud else 0
        if run == 3 or (loud and len(letters) > _ACRONYM_LETTERS and (word.probability or 0) < _SURE):
            return True
    return False


class Parakeet(Recogniser):
    batch_size = 8

    def __init__(self, checkpoint: Checkpoint, networks: Mapping[str, Callable[..., Sequence[Any]]]) -> None:
        self._config, self._networks = checkpoint.config, networks
        self._blank = self._config["blank_token_id"]
        self._texts = [""] * self._config["vocab_size"]
        for text, index in checkpoint.read_json("tokenizer.json")["model"]["vocab"].items():
            self._texts[index] = "" if text[0] + text[-1] == "<>" else text.replace("▁", " ")
        self._pieces = [text.encode() for text in self._texts]
        multilingual = any("ж" in text for text in self._texts)
        self.languages = LANGUAGES if multilingual else None
        self._banned = lru_cache(self._banned_in)
        self._booster = lru_cache(1)(partial(Booster, pieces=self._pieces, per_byte=3, most=15, blank=self._blank))

    def recognise(self, clips: Sequence[Audio], request: Request) -> list[Recognition]:
        bins = self._config["encoder_config"]["num_mel_bins"]
        heard = [self._networks["encoder"](features(clip, bins))[0].copy() for clip in clips]
        memory = np.zeros((2 * self._config["num_decoder_layers"], self._config["decoder_hidden_size"]), np.float32)

        def decode(
            chosen: Sequence[int], banned: NDArray[np.float32], booster: Booster | None = None
        ) -> list[Recognition]:
            starts = [Hypothesis(slot, (self._blank, memory)) for slot in range(len(chosen))]
            frames = [heard[at] for at in chosen]
            found = search(partial(self._step, frames, banned), starts, list(map(len, frames)), booster)
            return [self._result(best.emitted) for best in found]

        results = decode(range(len(clips)), self._banned(request.language))
        if shouting := [at for at, result in enumerate(results) if _shouts(result)]:
            calmer = decode(shouting, self._banned(request.language) - _CALMING * self._inner_capitals)
            for at, result in zip(shouting, calmer, strict=True):
                results[at] = result
        if request.vocabulary:
            booster = self._booster(tuple(request.vocabulary))
            doubted = [at for at, result in enumerate(results) if booster.terms.may_mend(result.words)]
            for at, biased in zip(doubted, decode(doubted, self._banned(request.language), booster), strict=True):
                results[at] = Recognition(booster.terms.corrected(results[at].words, biased.words))
        return results

    @cached_property
    def _inner_capitals(self) -> NDArray[np.float32]:
        return np.array([any(map(str.isupper, text[2 * text.startswith(" ") :])) for text in self._texts], np.float32)

    def _step(
        self, heard: Sequence[NDArray[np.float32]], banned: NDArray[np.float32], due: Sequence[Hypothesis]
    ) -> tuple[NDArray[np.float32], Advance]:
        logits, memories = self._networks["step"](
            np.array([each.state[0] for each in due]),
            np.stack([each.state[1] for each in due]),
            np.stack([heard[each.clip][each.frame] for each in due]),
        )
        scores, durations = log_softmax(logits[:, : len(banned)] + banned), logits[:, len(banned) :].argmax(axis=1)

        def advance(row: int, token: int) -> Hypothesis:
            each, frames = due[row], self._config["durations"][durations[row]]
            most = self._config["max_symbols_per_step"]
            if token == self._blank or (len(each.emitted) >= most and each.emitted[-most].start == each.frame):
                frames = max(frames, 1)
            if token == self._blank:
                return Hypothesis(each.clip, each.state, each.frame + frames, each.emitted, each.score)
            emitted = Emitted(token, each.frame, each.frame + max(frames, 1), float(np.exp(scores[row, token])))
            state = (token, memories[row].copy())
            return Hypothesis(each.clip, state, each.frame + frames, (*each.emitted, emitted), each.score)

        return scores, advance

    def _banned_in(self, language: str | None) -> NDArray[np.float32]:
        """The model takes no language, and now and then writes accented English in Cyrillic."""
        banned = foreign_tokens(self._texts, language) if language else np.zeros(len(self._texts), bool)
        return np.where(banned, np.float32(-1e4), np.float32(0))

    def _result(self, emitted: Sequence[Emitted]) -> Recognition:
        tokens = [Token(self._pieces[token], start * _FRAME_MS, end * _FRAME_MS, p) for token, start, end, p in emitted]
        return Recognition(words_from(tokens))
