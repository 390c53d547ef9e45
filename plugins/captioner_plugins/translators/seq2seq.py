"""Marian, NLLB, M2M100 and T5. They differ in how they are told the languages."""

import json
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

import regex

from captioner.domain.languages import NAMES, language_name
from captioner.extension import CaptionerError, Checkpoint, Setup, Translator
from captioner_plugins.translators.codes import FLORES, three_letters
from captioner_plugins.translators.conversion import converted
from captioner_plugins.translators.search import Search

_END = "</s>"
_SPECIAL = regex.compile(r"</?s>|<pad>|<unk>|<extra_id_\d+>")
# Marks that the vocabularies lack, with those that they have.
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "—": " - "})


class Framing(NamedTuple):
    """What goes around a sentence to choose the languages."""

    instruction: str = ""
    tags: tuple[str, ...] = ()
    start: tuple[str, ...] = ()  # the output's forced first tokens


class Seq2SeqTranslator(Translator):
    batch_size = 32

    def __init__(self, setup: Setup) -> None:
        self._checkpoint = setup.checkpoint
        folder = converted(self._checkpoint, setup.options.precision)
        self._vocabulary = frozenset(json.loads((folder / "shared_vocabulary.json").read_bytes()))
        self._encode, self._decode = _tokeniser(self._checkpoint)
        self._search = Search(folder, setup, usual_beams=2)

    def supports(self, source: str, target: str) -> bool:
        return self.framing(source, target) is not None

    def framing(self, source: str, target: str) -> Framing | None:
        match self._checkpoint.config["model_type"]:
            case "marian":
                return _marian(self._checkpoint, self._vocabulary, source, target)
            case "m2m_100":
                return _tagged(self._vocabulary, source, target)
            case _:
                return _instructed(self._checkpoint, source, target)

    def translate(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        framing = self.framing(source, target)
        if framing is None:
            pair = f"{language_name(source)} to {language_name(target)}"
            raise CaptionerError(f"{self._checkpoint.name} does not translate {pair}. Choose another translator.")
        texts = (framing.instruction + _SPECIAL.sub(" ", text).translate(_PLAIN_MARKS) for text in sentences)
        results = self._search([[*framing.tags, *self._encode(text), _END] for text in texts], framing.start)
        return [self._decode([token for token in tokens if not _SPECIAL.fullmatch(token)]) for tokens in results]


def _marian(checkpoint: Checkpoint, vocabulary: Collection[str], source: str, target: str) -> Framing | None:
    def may_be(side: str, language: str) -> bool:
        # A side names one language, or a family whose members are not listed.
        stated = checkpoint.read_json("tokenizer_config.json").get(f"{side}_lang")
        named = [code for code in NAMES if stated in (code, three_letters(code))]
        return not named or language in named

    if not may_be("source", source):
        return None
    for code in (target, three_letters(target), FLORES.get(target), "cmn_Hans" if target == "zh" else None):
        if f">>{code}<<" in vocabulary:
            return Framing(tags=(f">>{code}<<",))
    has_tags = any(token.startswith(">>") and token.endswith("<<") for token in vocabulary)
    return Framing() if may_be("target", target) and not has_tags else None


def _tagged(vocabulary: Collection[str], source: str, target: str) -> Framing | None:
    nllb, m2m100 = (FLORES.get(source, ""), FLORES.get(target, "")), (f"__{source}__", f"__{target}__")
    for first, second in (nllb, m2m100):
        if first in vocabulary and second in vocabulary:
            return Framing(tags=(first,), start=(second,))
    return None


def _instructed(checkpoint: Checkpoint, source: str, target: str) -> Framing | None:
    tasks = [name for name in checkpoint.config.get("task_specific_params") or () if name.startswith("translation_")]
    if tasks and f"translation_{source}_to_{target}" not in tasks:
        return None
    return Framing(f"translate {language_name(source)} to {language_name(target)}: ")


def _tokeniser(checkpoint: Checkpoint) -> tuple[Callable[[str], list[str]], Callable[[list[str]], str]]:
    """Text to tokens and back, without the seconds that importing transformers takes."""
    if (path := checkpoint.folder / "tokenizer.json").exists():
        from tokenizers import Tokenizer

        fast = Tokenizer.from_file(str(path))
        fast.no_truncation()
        fast.no_padding()
        return lambda text: fast.encode(text, add_special_tokens=False).tokens, fast.decoder.decode

    from sentencepiece import SentencePieceProcessor

    for name in ("source.spm", "sentencepiece.bpe.model", "spiece.model"):
        if (path := checkpoint.folder / name).exists():
            pieces = SentencePieceProcessor(model_proto=path.read_bytes())
            return partial(pieces.encode, out_type=str), join_pieces
    raise CaptionerError(f"{checkpoint.name} has no tokeniser. Save the tokeniser into the model's folder.")


def join_pieces(pieces: Sequence[str]) -> str:
    return "".join(pieces).replace("▁", " ").strip()
