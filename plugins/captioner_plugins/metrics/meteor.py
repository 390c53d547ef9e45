"""METEOR by NLTK, with WordNet 3.0 from the system's own package, so that nothing is downloaded."""

import io
import os
import warnings
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from nltk.stem.porter import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score

from captioner.domain.errors import UsageError
from captioner.domain.events import Notice, emit
from captioner.domain.text import split_words
from captioner.extension import MeanMetric, Setup, Task

_USUAL = ("/usr/share/wordnet", "/usr/share/wordnet-3.0/dict", "/usr/local/WordNet-3.0/dict")
_LEXICON_FILES = 45


class Meteor(MeanMetric):
    def __init__(self, setup: Setup) -> None:
        self._folder: str = setup.options.wordnet
        if self._folder and not _is_wordnet(self._folder):
            raise UsageError(f"{self._folder} holds no WordNet. Give the folder that has data.noun.")
        self._stemmer = SimpleNamespace(stem=cache(PorterStemmer().stem))

    def prepare(self, task: Task) -> None:
        super().prepare(task)
        latin = 2 * sum(map(str.isascii, task.letters)) >= len(task.letters)
        self._wordnet = _find_wordnet(self._folder)
        if not latin or task.language not in (None, "en"):
            emit(Notice("METEOR knows only English stems and synonyms, so in this language it counts exact matches."))
        elif self._wordnet is None:
            emit(
                Notice(
                    "WordNet is not installed, so this METEOR has no synonyms and is lower than published scores. "
                    "Install the wordnet-base package, or run: python -m nltk.downloader wordnet"
                )
            )
        self._synonyms = SimpleNamespace(synsets=cache(self._synsets))

    def _synsets(self, word: str) -> list[Any]:
        return list(self._wordnet().synsets(word)) if self._wordnet and word.isascii() else []

    def rate(self, hypothesis: str, reference: str) -> float:
        words = split_words(reference), split_words(hypothesis)
        return 100 * float(single_meteor_score(*words, stemmer=self._stemmer, wordnet=self._synonyms))

    def signature(self) -> str:
        synonyms = "wordnet" if self._wordnet else "no"
        tokens = "char" if self.task.unspaced else "space"
        return f"case:lc|tok:{tokens}|stem:porter|syn:{synonyms}|alpha:0.9|beta:3|gamma:0.5|nltk:{nltk.__version__}"


def _is_wordnet(folder: str) -> bool:
    return bool(folder) and Path(folder, "data.noun").is_file()


def _find_wordnet(chosen: str) -> Any:
    """A function that gives the reader, which takes seconds to load; None if there is no WordNet."""
    if folder := next(filter(_is_wordnet, (chosen, os.environ.get("WNSEARCHDIR", ""), *_USUAL)), None):
        return lambda: _reader(str(Path(folder).resolve()))
    for name in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            root = nltk.data.find(name)
        except LookupError:
            continue
        return cache(lambda: _Reader(root))  # noqa: B023
    return None


@cache
def _reader(folder: str) -> "_Reader":
    nltk.data.path.append(folder)  # NLTK reads nowhere else
    return _Reader(folder)


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    """Debian's WordNet lacks the list of lexicographers' files, and English needs no map to other versions."""

    def __init__(self, root: object) -> None:
        with warnings.catch_warnings(action="ignore"):
            super().__init__(root, None)

    def open(self, name: str) -> Any:
        if name == "lexnames":
            return io.StringIO("".join(f"{index} file{index} 0\n" for index in range(_LEXICON_FILES)))
        return super().open(name)

    def map_wn(self, version: str = "") -> None:
        return None
