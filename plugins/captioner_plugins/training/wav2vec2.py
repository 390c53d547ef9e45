"""Fine-tuning Wav2Vec2 with CTC, one clip a pass. Its alphabet grows by the letters that the labels need."""

import json
import tempfile
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import regex
import torch
from transformers import Wav2Vec2Config, Wav2Vec2CTCTokenizer, Wav2Vec2FeatureExtractor, Wav2Vec2ForCTC

from captioner.domain.errors import UsageError
from captioner.domain.sound import SAMPLE_RATE, SAMPLES_PER_MS, Audio
from captioner.extension.specs import Checkpoint
from captioner.extension.training import Example, Label, Trainee
from captioner.models.torch_runtime import from_pretrained

_NOT_SPOKEN = regex.compile(r"[^\p{L}\p{M}\p{N}'\u200c\u200d]+|(?<!\w)'|'(?!\w)")
_BARE_ALPHABET = {"<pad>": 0, "<s>": 1, "</s>": 2, "<unk>": 3, "|": 4}


class Wav2Vec2Trainee(Trainee):
    learning_rate = 5e-5
    lora_whole = ("lm_head",)

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._config = from_pretrained(Wav2Vec2Config, checkpoint)
        self._extractor = from_pretrained(Wav2Vec2FeatureExtractor, checkpoint)
        # A model that is only pre-trained has no alphabet yet.
        has_alphabet = (checkpoint.folder / "vocab.json").exists()
        self._tokenizer = (
            from_pretrained(Wav2Vec2CTCTokenizer, checkpoint) if has_alphabet else _tokenizer(_BARE_ALPHABET)
        )
        self._alphabet: dict[str, int] = self._tokenizer.get_vocab()
        self._capitals = "".join(letter for letter in self._alphabet if len(letter) == 1).isupper()

    def check_task(self, language: str, translate_to: str | None) -> None:
        if translate_to:
            raise UsageError("Wav2Vec2 writes what it hears and cannot translate. Fine-tune Whisper or SeamlessM4T.")

    def problem(self, label: Label, duration_ms: int) -> str | None:
        letters = self._letters(label)
        needed = len(letters) + sum(first == second for first, second in pairwise(letters))
        if not letters:
            return "its text has no letters"
        if needed > self._frames(duration_ms * SAMPLES_PER_MS):
            return f"its text has more letters ({len(letters)}) than {duration_ms / 1000:.1f} s of speech can hold"
        return None

    def skeleton(self) -> Any:
        return Wav2Vec2ForCTC(self._config)

    def activation_bytes(self, duration_ms: int) -> int:
        config, samples = self._config, duration_ms * SAMPLES_PER_MS
        frames = self._frames(samples)
        layer = frames * (24 * config.hidden_size + 3 * frames * config.num_attention_heads)
        return int(4 * (layer * config.num_hidden_layers + samples * config.conv_dim[0]))

    def load(self, labels: Sequence[Label]) -> None:
        self.model = from_pretrained(
            Wav2Vec2ForCTC,
            self._checkpoint,
            dtype=torch.float32,
            ctc_loss_reduction="sum",
            ctc_zero_infinity=True,
            pad_token_id=self._tokenizer.pad_token_id,
            layerdrop=0.0,
        )
        self.model.freeze_feature_encoder()
        # Published checkpoints often leave this vector out, and it is then whatever the memory held.
        masked = getattr(self.model.wav2vec2, "masked_spec_embed", None)
        if masked is not None and not masked.abs().max() < 100:
            torch.nn.init.uniform_(masked)
        self._grow(sorted({letter for label in labels for letter in self._letters(label)} - self._alphabet.keys()))

    def loss(self, group: Sequence[Example], augment: bool) -> tuple[Any, int]:
        (example,) = group
        ids = [self._alphabet.get(letter, self._tokenizer.unk_token_id) for letter in self._letters(example.label)]
        labels = torch.tensor([ids], device=self.model.device)
        self.model.config.apply_spec_augment = augment
        return self.model(self._values(example.audio), labels=labels).loss, len(ids)

    def predict(self, examples: Sequence[Example]) -> Sequence[str]:
        outputs = (self.model(self._values(example.audio)) for example in examples)
        return [self._tokenizer.decode(output.logits[0].argmax(-1).tolist()) for output in outputs]

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)
        self._extractor.save_pretrained(folder)

    def _letters(self, label: Label) -> str:
        text = unicodedata.normalize("NFC", label.text.upper() if self._capitals else label.text.lower())
        return str(self._tokenizer.word_delimiter_token).join(_NOT_SPOKEN.sub(" ", text.replace("’", "'")).split())

    def _frames(self, samples: int) -> int:
        for kernel, stride in zip(self._config.conv_kernel, self._config.conv_stride, strict=True):
            samples = (samples - kernel) // stride + 1
        return max(samples, 0)

    def _values(self, audio: Audio) -> Any:
        """Never shorter than a masked span, which the model would refuse."""
        values = self._extractor(audio, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_values
        return torch.nn.functional.pad(values, (0, max(SAMPLE_RATE // 2 - len(audio), 0))).to(self.model.device)

    def _grow(self, letters: Sequence[str]) -> None:
        known = max(self._alphabet.values()) + 1
        self._alphabet |= {letter: known + index for index, letter in enumerate(letters)}
        old = self.model.lm_head
        if letters or old.out_features < known:
            new = torch.nn.Linear(old.in_features, known + len(letters))
            kept = min(known, old.out_features)
            with torch.no_grad():
                new.weight[:kept], new.bias[:kept] = old.weight[:kept], old.bias[:kept]
            self.model.lm_head, self.model.config.vocab_size = new, new.out_features
            names = ("pad_token", "unk_token", "bos_token", "eos_token", "word_delimiter_token")
            self._tokenizer = _tokenizer(self._alphabet, **{name: getattr(self._tokenizer, name) for name in names})


def _tokenizer(alphabet: dict[str, int], **tokens: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vocab.json")
        path.write_text(json.dumps(alphabet), encoding="utf-8")
        return Wav2Vec2CTCTokenizer(str(path), **tokens)
