"""Favours the user's terms. A hypothesis earns a bonus as it spells one, and keeps it only if it gets to the end."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from captioner_plugins.decoding.terms import Terms


class Spelling(NamedTuple):
    """How far into a term a hypothesis is, and the bonus that it stands to lose."""

    begun: bytes = b""
    credit: float = 0


class Booster:
    """Terms are followed byte by byte, so any way of splitting them into tokens counts."""

    def __init__(self, terms: Sequence[str], pieces: Sequence[bytes], per_byte: float, most: float, blank: int) -> None:
        """`pieces` are the tokens' bytes. A word begins with a space."""
        self.terms, self.blank = Terms(terms), blank
        spelt = {f" {term}" for term in terms}
        self._forms = sorted({form.encode() for term in spelt for form in (term, term[:2].upper() + term[2:])})
        self._pieces = pieces
        self._ids = {piece: at for at, piece in enumerate(pieces) if piece}
        self._per_byte, self._most = per_byte, most
        self.next_tokens = lru_cache(None)(self._next_tokens)

    def step(self, spelling: Spelling, token: int | None) -> tuple[Spelling, float]:
        """The spelling after `token` (None at the end), and the change in score."""
        piece = self._pieces[token] if token is not None else b""
        if spelling.begun and piece and self._begins_term(longer := spelling.begun + piece):
            grown = self._spelling(longer)
            return grown, grown.credit - spelling.credit
        ends_word = not piece or (piece[:1].isascii() and not piece[:1].isalnum())
        change = 0 if ends_word and self._is_term(spelling.begun) else -spelling.credit
        fresh = self._spelling(piece) if piece and self._begins_term(piece) else Spelling()
        return fresh, change + fresh.credit

    def _next_tokens(self, begun: bytes) -> list[int]:
        """The tokens that carry on from `begun`, which is empty between terms."""
        terms = self._forms[bisect_left(self._forms, begun) : bisect_left(self._forms, begun + b"\xff")]
        pieces = {term[len(begun) : end] for term in terms for end in range(len(begun) + 1, len(term) + 1)}
        return sorted(self._ids[piece] for piece in pieces if piece in self._ids)

    def _spelling(self, begun: bytes) -> Spelling:
        # The first letter earns nothing: with a long list, nearly every word would.
        letters = len(begun.decode(errors="ignore").strip())
        return Spelling(begun, min(self._per_byte * max(letters - 1, 0), self._most))

    def _begins_term(self, text: bytes) -> bool:
        at = bisect_left(self._forms, text)
        return at < len(self._forms) and self._forms[at].startswith(text)

    def _is_term(self, text: bytes) -> bool:
        return self._begins_term(text) and self._forms[bisect_left(self._forms, text)] == text
