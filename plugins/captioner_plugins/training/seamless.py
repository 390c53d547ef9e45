"""Fine-tuning SeamlessM4T v2's speech encoder and text decoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import (
    AutoFeatureExtractor,
    AutoTokenizer,
    SeamlessM4Tv2Config,
    SeamlessM4Tv2ForSpeechToText,
)

from captioner.domain.errors import UsageError
from captioner.domain.languages import language_name
from captioner.domain.sound import SAMPLE_RATE
from captioner.extension.specs import Checkpoint
from captioner.extension.training import Example, Label, Trainee
from captioner.models.torch_runtime import from_pretrained
from captioner_plugins.translators.codes import seamless_code

_FRAME_MS = 20
_MOST_TOKENS = 256


class SeamlessTrainee(Trainee):
    max_ms = 15_000
    lora_targets = ("q_proj", "k_proj", "v_proj", "out_proj", "linear_q", "linear_k", "linear_v", "linear_out")

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._config = from_pretrained(SeamlessM4Tv2Config, checkpoint)
        self._config.speech_encoder_layerdrop = self._config.decoder_layerdrop = 0.0
        self._extractor = from_pretrained(AutoFeatureExtractor, checkpoint)
        self._tokenizer = from_pretrained(AutoTokenizer, checkpoint)
        self._languages = checkpoint.read_json("generation_config.json").get("text_decoder_lang_to_code_id", {})

    def check_task(self, language: str, translate_to: str | None) -> None:
        if not (written := translate_to or language):
            raise UsageError("SeamlessM4T must be told the spoken language. Add --language, or a language column.")
        if self._code(written) not in self._languages:
            raise UsageError(f"{self._checkpoint.name} cannot write {language_name(written)}. Choose another model.")

    def problem(self, label: Label, duration_ms: int) -> str | None:
        count, limit = len(self._tokens(label)), min(_MOST_TOKENS, self._config.max_position_embeddings - 1)
        return f"its text takes {count} tokens, and the limit is {limit}" if count > limit else None

    def skeleton(self) -> Any:
        return SeamlessM4Tv2ForSpeechToText(self._config)

    def activation_bytes(self, duration_ms: int) -> int:
        config, frames = self._config, duration_ms // _FRAME_MS
        encoder = frames * (50 * config.hidden_size + 4 * frames * config.speech_encoder_attention_heads)
        decoder = _MOST_TOKENS // 2 * (32 * config.hidden_size * config.decoder_layers + 3 * config.vocab_size)
        return int(4 * (encoder * config.speech_encoder_layers + decoder))

    def load(self, labels: Sequence[Label]) -> None:
        self.model = from_pretrained(
            SeamlessM4Tv2ForSpeechToText, self._checkpoint, dtype=torch.float32, config=self._config
        )

    def loss(self, group: Sequence[Example], augment: bool) -> tuple[Any, int]:
        (example,) = group
        tokens = self._tokens(example.label)
        mean = self.model(**self._features(group), labels=torch.tensor([tokens], device=self.model.device)).loss
        return mean * len(tokens), len(tokens)

    def predict(self, examples: Sequence[Example]) -> Sequence[str]:
        label = examples[0].label
        tokens = self.model.generate(
            **self._features(examples),
            tgt_lang=self._code(label.translate_to or label.language),
            max_new_tokens=2 * max(len(self._tokens(example.label)) for example in examples) + 8,
            num_beams=1,
            do_sample=False,
        )
        return [text.strip() for text in self._tokenizer.batch_decode(tokens[:, 2:], skip_special_tokens=True)]

    def save(self, folder: Path) -> None:
        for part in (self.model, self._tokenizer, self._extractor):
            part.save_pretrained(folder)

    def _code(self, language: str) -> str:
        return "zlm" if language == "ms" and "zlm" in self._languages else seamless_code(language)

    def _tokens(self, label: Label) -> list[int]:
        """`__eng__ text </s>`. The tokenizer's own layout has one `</s>` too many in front."""
        text = self._tokenizer.encode(label.text, add_special_tokens=False, split_special_tokens=True)
        return [self._languages[self._code(label.translate_to or label.language)], *text, self._config.eos_token_id]

    def _features(self, examples: Sequence[Example]) -> Any:
        """They are scaled by their variance, which needs several frames."""
        clips = [np.pad(example.audio, (0, max(SAMPLE_RATE // 4 - len(example.audio), 0))) for example in examples]
        return self._extractor(clips, sampling_rate=SAMPLE_RATE, return_tensors="pt").to(self.model.device)
