"""Whisper's tokens. Special ones are found by name, so fine-tunes with outdated generation configs load too."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from captioner.domain.languages import NAMES
from captioner.extension import CaptionerError, Checkpoint
from captioner_plugins.decoding.tokens import foreign_tokens

# Byte-level BPE spells the bytes that cannot be printed as characters from U+0100 on.
_UNPRINTABLE = (*range(33), *range(127, 161), 173)
_TO_BYTES = {256 + at: byte for at, byte in enumerate(_UNPRINTABLE)}


class Tokenizer:
    def __init__(self, checkpoint: Checkpoint) -> None:
        ids = checkpoint.read_json("vocab.json") | checkpoint.read_json("added_tokens.json")
        if "<|notimestamps|>" not in ids and (whole := checkpoint.read_json("tokenizer.json")):
            ids = whole["model"]["vocab"] | {token["content"]: token["id"] for token in whole["added_tokens"]}
        if "<|notimestamps|>" not in ids:
            raise CaptionerError(f"'{checkpoint.name}' has no tokenizer. Save its processor in the same folder.")
        self._ids: dict[str, int] = ids
        self._folder = checkpoint.folder
        self._size = checkpoint.config["vocab_size"]
        generation = checkpoint.config | checkpoint.read_json("generation_config.json")
        self._suppressed = generation.get("suppress_tokens") or []
        self.start = ids["<|startoftranscript|>"]
        self.end = self.start - 1
        multilingual = generation.get("is_multilingual", self._size != 51864)
        named = {code: ids.get(f"<|{'jw' if code == 'jv' else code}|>") for code in NAMES if multilingual}
        self.languages = {code: token for code, token in named.items() if token is not None}
        self.tuned_for = self._tuned_language(generation)

    def prompt(self, language: str | None, translate: bool, earlier: Sequence[int] = ()) -> list[int]:
        task = self._ids["<|translate|>" if translate else "<|transcribe|>"]
        middle = [self.languages[language], task] if language in self.languages else []
        before = [self._ids["<|startofprev|>"], *earlier] if earlier else []
        return [*before, self.start, *middle, self._ids["<|notimestamps|>"]]

    def encode(self, text: str) -> list[int]:
        return list(self._encoder.encode(text, add_special_tokens=False).ids)

    def piece(self, token: int) -> bytes:
        return self._spellings[token].translate(_TO_BYTES).encode("latin-1", "ignore")

    @cached_property
    def pieces(self) -> Sequence[bytes]:
        return [self.piece(token) for token in range(self.end)]

    def allowed(self, language: str | None) -> NDArray[np.float32]:
        """1 for text and the end, 0 for other tokens and for those in a script that `language` does not use."""
        allowed = np.zeros(self._size, np.float32)
        allowed[: self.end + 1] = 1
        allowed[[token for token in self._suppressed if 0 <= token < self.end]] = 0
        if language:
            # A third byte completes a character: as a letter of its script, or as the danda that many scripts share.
            texts = ((piece + b"\xa4" * (piece[-2:-1] >= b"\xe0")).decode(errors="ignore") for piece in self.pieces)
            allowed[: self.end][foreign_tokens(texts, language)] = 0
        return allowed

    @cached_property
    def _encoder(self) -> Any:
        import tokenizers

        if not (whole := self._folder / "tokenizer.json").exists():
            return tokenizers.ByteLevelBPETokenizer(str(self._folder / "vocab.json"), str(self._folder / "merges.txt"))
        encoder = tokenizers.Tokenizer.from_file(str(whole))
        encoder.encode_special_tokens = True  # a term stays text
        return encoder

    @cached_property
    def _spellings(self) -> dict[int, str]:
        return dict.fromkeys(range(self.end), "") | {token: text for text, token in self._ids.items()}

    def _tuned_language(self, generation: dict[str, object]) -> str | None:
        """The one language that a fine-tune says it is for. Its own detection is unreliable."""
        stated = str(generation.get("language")).strip("<|>").lower()
        forced = generation.get("forced_decoder_ids") if "lang_to_id" not in generation else None
        tokens = [token for _, token in forced] if isinstance(forced, list) else []
        for code, token in self.languages.items():
            if stated in (code, NAMES[code].lower()) or (token in tokens and code != "en"):
                return code
        return None
