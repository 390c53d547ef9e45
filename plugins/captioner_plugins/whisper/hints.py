"""Whisper spells a term well once it has seen it in the text that came before."""

from collections.abc import Callable, Sequence

from captioner.extension import Word
from captioner_plugins.decoding.terms import Terms

_MOST_TERMS, _MOST_TOKENS = 8, 48


def hints(terms: Terms, heard: Sequence[Sequence[Word]], encode: Callable[[str], list[int]]) -> dict[int, list[int]]:
    """Tokens for each clip that may hold a misheard term. They are all as long, with the likeliest terms last."""
    spelt: dict[int, list[int]] = {}
    length = 0
    for clip, words in enumerate(heard):
        nearest = terms.nearest(words, _MOST_TERMS)
        if missed := [term for term, misheard in nearest if misheard]:
            spelt[clip] = encode(f" {', '.join(term for term, _ in nearest)}.")
            length = max(length, len(encode(f" {', '.join(missed)}.")))
    length = min([length, _MOST_TOKENS, *map(len, spelt.values())])
    return {clip: tokens[-length:] for clip, tokens in spelt.items()}
