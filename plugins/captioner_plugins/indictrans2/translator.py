"""Runs IndicTrans2."""

from collections.abc import Sequence
from itertools import islice

from sentencepiece import SentencePieceProcessor

from captioner.extension import CaptionerError, Setup, Translator
from captioner_plugins.indictrans2 import INDIC, model_folder
from captioner_plugins.indictrans2.text import prepare, restore
from captioner_plugins.translators.codes import FLORES
from captioner_plugins.translators.search import Search
from captioner_plugins.translators.seq2seq import join_pieces

_MOST_PIECES = 156  # it takes 160, with the tags and the end


class IndicTranslator(Translator):
    batch_size = 32

    def __init__(self, setup: Setup) -> None:
        if (folder := model_folder(setup.checkpoint)) is None:
            raise CaptionerError(f"{setup.checkpoint.name} has no vocab/model.SRC. Download the model again.")
        self._pieces = SentencePieceProcessor(model_proto=(folder / "vocab" / "model.SRC").read_bytes())
        self._search = Search(folder, setup, usual_beams=5)
        pieces = self._pieces.id_to_piece(list(range(self._pieces.get_piece_size())))
        self._reads_english = 2 * sum(piece.lstrip("▁").isascii() for piece in pieces) > len(pieces)

    def supports(self, source: str, target: str) -> bool:
        return (source == "en" and target in INDIC) if self._reads_english else (source in INDIC and target == "en")

    def translate(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        prepared = [prepare(sentence, source) for sentence in sentences]
        split = [_short_runs(self._pieces.encode(text, out_type=str)) for text, _ in prepared]
        results = iter(self._search([[FLORES[source], FLORES[target], *run] for runs in split for run in runs]))
        translations = []
        for runs, (_, literals) in zip(split, prepared, strict=True):
            parts = [join_pieces(tokens) for tokens in islice(results, len(runs))]
            translations.append(restore(" ".join(parts), target, literals) if all(parts) else "")
        return translations


def _short_runs(pieces: list[str]) -> list[list[str]]:
    """Halved between words until the model takes each part whole."""
    if len(pieces) <= _MOST_PIECES:
        return [pieces]
    middle = len(pieces) // 2
    cut = next((at for at in range(middle, len(pieces)) if pieces[at].startswith("▁")), middle)
    return _short_runs(pieces[:cut]) + _short_runs(pieces[cut:])
