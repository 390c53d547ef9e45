"""Fine-tuning Whisper, for transcription or for translation into English."""

import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from transformers import WhisperConfig, WhisperForConditionalGeneration, WhisperProcessor
from transformers.models.whisper.tokenization_whisper import LANGUAGES

from captioner.domain.errors import UsageError
from captioner.domain.languages import language_name
from captioner.domain.sound import SAMPLE_RATE, SAMPLES_PER_MS, Audio
from captioner.domain.text import is_unspaced
from captioner.extension.specs import Checkpoint
from captioner.extension.training import Example, Label, Trainee
from captioner.models.torch_runtime import from_pretrained
from captioner_plugins.training.whisper_pass import decoder_states

_PROMPT_TOKENS = 4
_MULTILINGUAL_VOCABULARY = 51_865
_FEW_LABELS = 2_000
_JOINED = 0.2


class WhisperTrainee(Trainee):
    blend = 0.8
    lora_targets = ("q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2")

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._config = from_pretrained(WhisperConfig, checkpoint)
        self._processor = from_pretrained(WhisperProcessor, checkpoint)
        self._tokenizer = self._processor.tokenizer
        self._special = self._tokenizer.get_added_vocab()
        self._multilingual = self._config.vocab_size >= _MULTILINGUAL_VOCABULARY
        self._is_name = cache(self._looks_like_a_name)
        self._restyle = False
        self._decoder_pace = 1.0
        self.learning_rate = 1e-4 * (384 / max(self._config.d_model, 384)) ** 2

    def check_task(self, language: str, translate_to: str | None) -> None:
        if self._multilingual and not language:
            raise UsageError("Whisper must be told the spoken language. Add --language, or a language column.")
        if not (_language_token(language) in self._special if self._multilingual else language in ("en", "")):
            raise UsageError(f"{self._checkpoint.name} does not know {language_name(language)}. Choose another model.")
        if translate_to and not (translate_to == "en" and self._multilingual):
            raise UsageError("Only a multilingual Whisper translates, and only into English. Fine-tune SeamlessM4T.")

    def problem(self, label: Label, duration_ms: int) -> str | None:
        count, limit = len(self._tokens(label)), self._token_limit
        return f"its text takes {count} tokens, and Whisper writes at most {limit}" if count > limit else None

    def skeleton(self) -> Any:
        return WhisperForConditionalGeneration(self._config)

    def activation_bytes(self, duration_ms: int) -> int:
        config = self._config
        frames, tokens = config.max_source_positions, config.max_target_positions
        positions = frames * (config.encoder_layers + config.decoder_layers // 4) + tokens * config.decoder_layers
        return int(4 * (20 * config.d_model * positions + 3 * tokens * config.vocab_size))

    def load(self, labels: Sequence[Label]) -> None:
        self.model = from_pretrained(WhisperForConditionalGeneration, self._checkpoint, dtype=torch.float32)
        self.model.model.encoder.embed_positions.requires_grad_(False)
        self.model.model.decoder.embed_tokens.requires_grad_(len(labels) > _FEW_LABELS)
        # The decoder would learn a few sentences by heart. An accent is for the encoder to learn.
        self._decoder_pace = 1 if labels[0].translate_to else min(max(len(labels) / _FEW_LABELS, 0.1), 1)
        self._repair(self.model.generation_config, labels)
        texts = " ".join(label.text for label in labels)
        self._restyle = (
            (texts.isupper() or texts.islower())
            and not any(label.text[-1] in ".?!" for label in labels)
            and sum(map(str.isascii, texts)) > len(texts) / 2
        )

    def pace(self, weights: str) -> float:
        return self._decoder_pace if ".decoder." in weights else 1

    def group(self, examples: Sequence[Example]) -> Sequence[Sequence[Example]]:
        return self._packed(examples, 1)

    def loss(self, group: Sequence[Example], augment: bool) -> tuple[Any, int]:
        """Some clips are joined, or the model would learn to stop after one sentence."""
        states, targets = [], []
        for window in self._packed(group, _JOINED if augment else 0):
            prompt = self._prompt(window[0].label)
            text = [token for example in window for token in self._tokens(example.label)][: self._token_limit]
            audio = np.concatenate([example.audio for example in window])
            states.append(decoder_states(self.model, audio, [*prompt, *text], augment)[len(prompt) - 1 :])
            targets += [*text, self._tokenizer.eos_token_id]
        logits = self.model.proj_out(torch.cat(states))
        return cross_entropy(logits, torch.tensor(targets, device=logits.device), reduction="sum"), len(targets)

    def predict(self, examples: Sequence[Example]) -> Sequence[str]:
        label = examples[0].label
        task = {"language": _language_token(label.language), "task": _task(label)} if self._multilingual else {}
        longest = max(len(self._tokens(example.label)) for example in examples)
        tokens = self.model.generate(
            self._features([example.audio for example in examples]).to(self.model.device),
            max_new_tokens=min(2 * longest + 8, self._token_limit),
            **task,
        )
        return [text.strip() for text in self._tokenizer.batch_decode(tokens, skip_special_tokens=True)]

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)
        self._processor.feature_extractor.save_pretrained(folder)

    @property
    def _token_limit(self) -> int:
        return int(self._config.max_target_positions) - _PROMPT_TOKENS

    def _packed(self, examples: Sequence[Example], chance: float) -> list[list[Example]]:
        """Each clip has that chance of joining the one before it in a window."""
        windows: list[list[Example]] = []
        for example in examples:
            if windows and chance and random.random() < chance and self._fits([*windows[-1], example]):
                windows[-1].append(example)
            else:
                windows.append([example])
        return windows

    def _fits(self, group: Sequence[Example]) -> bool:
        return (
            sum(len(example.audio) for example in group) <= self.max_ms * SAMPLES_PER_MS
            and len({example.label.language for example in group}) == 1
            and sum(len(self._tokens(example.label)) for example in group) <= self._token_limit
        )

    def _features(self, clips: Sequence[Audio]) -> Any:
        with torch.autocast("cpu", enabled=False):
            return self._processor.feature_extractor(
                clips, sampling_rate=SAMPLE_RATE, return_tensors="pt"
            ).input_features

    def _prompt(self, label: Label) -> list[int]:
        task = (_language_token(label.language), f"<|{_task(label)}|>") if self._multilingual else ()
        return [self._special[token] for token in ("<|startoftranscript|>", *task, "<|notimestamps|>")]

    def _tokens(self, label: Label) -> list[int]:
        text = self._as_sentence(label.text) if self._restyle else " ".join(label.text.split())
        return self._encode(text if is_unspaced(text[0]) else f" {text}")

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))

    def _as_sentence(self, text: str) -> str:
        """Labels in one case without punctuation would teach Whisper to write like that."""
        first, *rest = text.lower().split()
        return (
            " ".join([first.capitalize(), *(word.capitalize() if self._is_name(word) else word for word in rest)]) + "."
        )

    def _looks_like_a_name(self, word: str) -> bool:
        """The vocabulary holds a word whole in the form in which it is usually written."""
        return word.split("'")[0] == "i" or len(self._encode(f" {word.capitalize()}")) < len(self._encode(f" {word}"))

    def _repair(self, generation: Any, labels: Sequence[Label]) -> None:
        """Old fine-tunes lack the ids by which a language and task are chosen. What is learnt becomes the default."""
        generation._from_model_config = False
        generation.is_multilingual = self._multilingual
        generation.no_timestamps_token_id = self._special["<|notimestamps|>"]
        generation.use_cache = self.model.config.use_cache = True
        generation.forced_decoder_ids = self.model.config.forced_decoder_ids = None
        if self._multilingual:
            tokens = (f"<|{code}|>" for code in LANGUAGES)
            generation.lang_to_id = {token: self._special[token] for token in tokens if token in self._special}
            spoken = {label.language for label in labels}
            generation.language = _language_token(spoken.pop()) if len(spoken) == 1 else None
            generation.task = _task(labels[0])
            generation.task_to_id = {task: self._special[f"<|{task}|>"] for task in ("transcribe", "translate")}


def _language_token(language: str) -> str:
    return f"<|{'jw' if language == 'jv' else language}|>"


def _task(label: Label) -> str:
    return "translate" if label.translate_to else "transcribe"
