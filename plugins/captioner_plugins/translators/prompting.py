"""Asking a chat model for a translation, whether it runs here or behind a service."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import regex

from captioner.domain.languages import language_name

Prompt = str | Sequence[Mapping[str, str]]

_THOUGHTS = regex.compile(r"^\s*<think>.*?</think>", regex.DOTALL)


class Reply(NamedTuple):
    text: str
    truncated: bool = False


def messages(prompt: Prompt) -> list[dict[str, str]]:
    return [{"role": "user", "content": prompt}] if isinstance(prompt, str) else [dict(turn) for turn in prompt]


def translation_prompt(sentence: str, target: str) -> str:
    return (
        f"Translate the following text into {language_name(target)}. "
        f"Give only the translation, with no explanation.\n\n{sentence}"
    )


def token_allowance(sentence: str) -> int:
    """Enough for scripts such as Telugu, where a token may be one byte."""
    return 64 + 4 * len(sentence)


def translation_in(reply: Reply) -> str:
    """Nothing if the reply was cut off: half a sentence would mislead."""
    return "" if reply.truncated else _THOUGHTS.sub("", reply.text).strip()
