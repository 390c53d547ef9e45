"""Runs SeamlessM4T v2's speech encoder and text decoder."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoFeatureExtractor, AutoTokenizer, SeamlessM4Tv2ForSpeechToText

from captioner.domain.errors import UsageError
from captioner.domain.languages import language_name
from captioner.extension import SAMPLE_RATE, Audio, Recogniser, Recognition, Request, Setup
from captioner.models.torch_runtime import choose_device, from_pretrained, load_model
from captioner_plugins.translators.codes import FLORES, seamless_code

_SHORTEST = SAMPLE_RATE // 4  # the features are scaled by their variance, which needs several frames
_TOKENS_PER_SECOND = 16


class SeamlessRecogniser(Recogniser):
    batch_size = 4

    def __init__(self, setup: Setup) -> None:
        dtype = torch.float16 if choose_device(setup.device) == "cuda" else torch.float32
        self._model = load_model(
            SeamlessM4Tv2ForSpeechToText, setup.checkpoint, setup.device, setup.threads, dtype=dtype
        )
        self._features = from_pretrained(AutoFeatureExtractor, setup.checkpoint)
        self._tokenizer = from_pretrained(AutoTokenizer, setup.checkpoint)
        self._beams = setup.options.beams
        known = self._model.generation_config.text_decoder_lang_to_code_id
        spellings = {language: seamless_code(language) for language in FLORES}
        if "zlm" in known:  # Malay has two codes
            spellings["ms"] = "zlm"
        self._codes = {language: code for language, code in spellings.items() if code in known}
        self.languages = self.translates_to = self._codes.keys()

    def window_ms(self, language: str | None) -> int:
        return 15_000

    def recognise(self, clips: Sequence[Audio], request: Request) -> list[Recognition]:
        # It is told only what to write: the spoken language gives a transcript.
        written = request.translate_to or request.language
        if written is None and not any(clip.any() for clip in clips):
            return [Recognition() for _ in clips]
        if written is None:
            raise UsageError("SeamlessM4T cannot tell which language is spoken. Give it with --language.")
        if written not in self._codes:
            raise UsageError(f"This model cannot write {language_name(written)}. Choose another model.")
        padded = [np.pad(clip, (0, max(_SHORTEST - len(clip), 0))) for clip in clips]
        inputs = self._features(padded, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        with torch.inference_mode():
            output = self._model.generate(
                **inputs.to(self._model.device, dtype=self._model.dtype),
                tgt_lang=self._codes[written],
                max_new_tokens=16 + _TOKENS_PER_SECOND * max(map(len, padded)) // SAMPLE_RATE,
                num_beams=1 if request.hurry else self._beams,
                do_sample=False,
            )
        end = self._model.generation_config.eos_token_id
        return [
            Recognition(text=self._tokenizer.decode(new, skip_special_tokens=True).strip(), truncated=end not in new)
            for new in output[:, 2:].tolist()  # after the start token and the language's
        ]
