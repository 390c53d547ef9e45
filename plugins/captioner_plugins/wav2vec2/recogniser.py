"""CTC decoding, for every runtime."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from captioner.extension import SAMPLE_RATE, Audio, CaptionerError, Recogniser, Recognition, Request, Setup, Word
from captioner.models.torch_runtime import load_model, on_arrays
from captioner_plugins.decoding.boost import Booster, Spelling
from captioner_plugins.decoding.frames import Advance, Emitted, Hypothesis, search
from captioner_plugins.decoding.runtime import uses_torch
from captioner_plugins.decoding.tokens import Token, log_softmax, words_from
from captioner_plugins.graphs.prepared import Networks, load_networks
from captioner_plugins.wav2vec2 import graphs

_LEAST_SAMPLES = 1600


def load(setup: Setup) -> "Wav2Vec2":
    config = setup.checkpoint.config
    if uses_torch(setup) or not graphs.is_plain(config):
        from transformers import Wav2Vec2ForCTC

        model = load_model(Wav2Vec2ForCTC, setup.checkpoint, setup.device, setup.threads)
        return Wav2Vec2(setup, on_arrays(lambda samples: model(samples[None]).logits, model))

    def exercise(drafts: Networks, clips: Sequence[Audio]) -> object:
        return Wav2Vec2(setup, drafts["network"]).recognise(clips, Request())

    builders = {"network": partial(graphs.network, config=config)}
    return Wav2Vec2(setup, load_networks(setup.checkpoint, builders, exercise, setup.threads)["network"])


class Wav2Vec2(Recogniser):
    def __init__(self, setup: Setup, network: Callable[..., Sequence[Any]]) -> None:
        checkpoint, self._network = setup.checkpoint, network
        self._frame_ms = 1000 * prod(checkpoint.config["conv_stride"]) // SAMPLE_RATE
        self._blank = checkpoint.config["pad_token_id"]
        extractor = checkpoint.read_json("processor_config.json").get("feature_extractor", {})
        self._normalise = (extractor | checkpoint.read_json("preprocessor_config.json")).get("do_normalize", True)
        ids = checkpoint.read_json("vocab.json")
        if not ids or not all(isinstance(index, int) for index in ids.values()):
            raise CaptionerError(
                f"'{checkpoint.name}' has no single vocab.json. Save its processor in the same folder."
            )
        cased = any(map(str.isupper, letters := [text for text in ids if len(text) == 1])) and any(
            map(str.islower, letters)
        )
        self._fold = str if cased else str.lower
        texts = {
            index: self._fold(text.replace("|", " "))
            for text, index in ids.items()
            if text[:1] + text[-1:] not in ("<>", "[]")
        }
        self._pieces = [texts.get(index, "").encode() for index in range(checkpoint.config["vocab_size"])]
        self._booster = lru_cache(1)(partial(Booster, pieces=self._pieces, per_byte=2.5, most=20, blank=self._blank))
        self.punctuates = cased and "." in ids
        self.languages = setup.card.languages if setup.card else None

    def window_ms(self, language: str | None) -> int:
        return 15_000

    def recognise(self, clips: Sequence[Audio], request: Request) -> list[Recognition]:
        booster = self._booster(tuple(map(self._fold, request.vocabulary))) if request.vocabulary else None
        return [Recognition(self._words(self._scores(clip), booster)) for clip in clips]

    def _words(self, scores: NDArray[np.float32], booster: Booster | None) -> Sequence[Word]:
        words = self._decode(scores, None)
        if booster and booster.terms.may_mend(words):
            return booster.terms.corrected(words, self._decode(scores, booster))
        return words

    def _scores(self, clip: Audio) -> NDArray[np.float32]:
        if self._normalise and len(clip):
            clip = (clip - clip.mean()) / np.sqrt(clip.var() + np.float32(1e-7))
        return log_softmax(self._network(np.pad(clip, (0, max(_LEAST_SAMPLES - len(clip), 0))))[0])

    def _decode(self, scores: NDArray[np.float32], booster: Booster | None) -> list[Word]:
        def step(due: Sequence[Hypothesis]) -> tuple[NDArray[np.float32], Advance]:
            def advance(row: int, token: int) -> Hypothesis:
                each, emitted = due[row], due[row].emitted
                if token not in (self._blank, each.state):
                    emitted += (Emitted(token, each.frame, each.frame + 2, float(np.exp(scores[each.frame, token]))),)
                return Hypothesis(0, token, each.frame + 1, emitted, each.score)

            return scores[[each.frame for each in due]], advance

        start = Hypothesis(0, spelling=Spelling(b" "))
        emitted, ms = search(step, [start], [len(scores)], booster)[0].emitted, self._frame_ms
        return words_from([Token(self._pieces[token], at * ms, end * ms, p) for token, at, end, p in emitted])
