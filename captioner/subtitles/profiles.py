"""House rules for subtitles, kept as TOML files: the built-in ones and the user's own."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.languages import language_code
from captioner.domain.text import is_unspaced
from captioner.storage.files import read_text
from captioner.storage.folders import config_folder
from captioner.subtitles.counting import UNITS, text_length
from captioner_resources import FOLDER

DEFAULT_PROFILE = "netflix"
DEFAULT_FRAME_RATE = 24.0
FORMAT = 1

_BUILT_IN = FOLDER / "profiles"
_MAX_BYTES = 1_000_000
_RANGES = {
    "line_length": (8, 200),
    "max_lines": (1, 4),
    "characters_per_second": (0, 1000),
    "words_per_minute": (0, 10_000),
    "min_duration_ms": (10, 10_000),
    "max_duration_ms": (1000, 60_000),
    "gap_frames": (0, 50),
}
_CHARACTERS_PER_WORD = 2  # in scripts without spaces


@dataclass(frozen=True, slots=True)
class Limits:
    """A profile's rules for one language and frame rate. A speed of 0 means no limit."""

    line_length: int = 42
    max_lines: int = 2
    characters_per_second: float = 0
    words_per_minute: float = 0
    min_duration_ms: int = 833
    max_duration_ms: int = 7000
    gap_frames: int = 2
    unit: str = "cluster"
    dashes: tuple[str, str] = ("-", "-")  # open the lines of two speakers who share a cue
    label: str = "[{name}]"
    language: str | None = None
    frame_rate: float = DEFAULT_FRAME_RATE

    @property
    def gap_ms(self) -> float:
        return self.gap_frames * 1000 / self.frame_rate

    def length(self, text: str) -> float:
        return text_length(text, self.unit)

    def word_count(self, text: str) -> float:
        return sum(max(1, sum(map(is_unspaced, word)) / _CHARACTERS_PER_WORD) for word in text.split())

    def reading_ms(self, text: str) -> int:
        """How long a viewer needs for the text."""
        by_length = self.length(text) * 1000 / self.characters_per_second if self.characters_per_second else 0
        by_words = self.word_count(text) * 60_000 / self.words_per_minute if self.words_per_minute else 0
        return math.ceil(max(by_length, by_words))

    def fits(self, text: str) -> bool:
        lines = text.split("\n")
        return len(lines) <= self.max_lines and all(self.length(line) <= self.line_length for line in lines)

    def labelled(self, speaker: str) -> str:
        name = " ".join(speaker.split())
        return (
            self.label.replace("{NAME}", name.upper()) if "{NAME}" in self.label else self.label.replace("{name}", name)
        )


@dataclass(frozen=True)
class Profile:
    name: str
    title: str
    rules: Mapping[str, Any] = field(default_factory=dict)
    languages: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def limits(self, language: str | None = None, frame_rate: float | None = None) -> Limits:
        """With no language, those for English."""
        rules = {**self.rules, **self.languages.get(language or "en", {})}
        usable = frame_rate if frame_rate and 10 <= frame_rate <= 240 else DEFAULT_FRAME_RATE  # not a slide show's
        return Limits(**rules, language=language or "en", frame_rate=usable)


ProfileChoice = Profile | str | Path | None


def profile_folder() -> Path:
    """Where the user's own profiles go."""
    return config_folder() / "profiles"


def profile_names() -> list[str]:
    """The default first."""
    return sorted(_profile_files(), key=lambda name: (not name.startswith(DEFAULT_PROFILE), name))


def load_profile(choice: ProfileChoice = None) -> Profile:
    """By name or by the path of a TOML file."""
    if isinstance(choice, Profile):
        return choice
    name = str(choice or DEFAULT_PROFILE)
    if path := _profile_files().get(name.lower()):
        return _read(path)
    if Path(name).suffix or Path(name).is_file():
        return _read(Path(name))
    raise UsageError(f"There is no profile '{name}'. Choose one of {', '.join(profile_names())}, or a TOML file.")


def _profile_files() -> dict[str, Path]:
    return {path.stem.lower(): path for folder in (_BUILT_IN, profile_folder()) for path in folder.glob("*.toml")}


def _read(path: Path) -> Profile:
    try:
        text = path.read_text(encoding="utf-8") if path.parent == _BUILT_IN else read_text(path, _MAX_BYTES)
        return _parse(path.stem, tomllib.loads(text))
    except (ValueError, RecursionError, UsageError) as error:
        reason = str(error).split(". ")[0]
        raise CaptionerError(f"The profile {path} is wrong: {reason}. Correct it or choose another.") from None


def _parse(name: str, table: dict[str, Any]) -> Profile:
    table = {key.lower(): value for key, value in table.items()}
    if table.pop("format", FORMAT) != FORMAT:
        raise ValueError(f"this Captioner reads only format {FORMAT}")
    title, languages = str(table.pop("title", name)), table.pop("languages", {})
    base = Profile("", "")
    if base_name := str(table.pop("base", "")).lower():
        bases = {path.stem: path for path in _BUILT_IN.glob("*.toml")}
        if base_name not in bases:
            raise ValueError(f"its base must be one of {', '.join(sorted(bases))}")
        base = _read(bases[base_name])
    if not isinstance(languages, dict) or not all(isinstance(rules, dict) for rules in languages.values()):
        raise ValueError("'languages' must hold a table for each language")
    rules = _checked(table)
    # What a profile sets for all languages also overrides what its base sets for one.
    merged = {code: {k: v for k, v in own.items() if k not in rules} for code, own in base.languages.items()}
    for code, own in languages.items():
        merged.setdefault(language_code(code), {}).update(_checked(own))
    profile = Profile(name, title, {**base.rules, **rules}, merged)
    for limits in map(profile.limits, ("-", *merged)):
        if limits.min_duration_ms + 10 > limits.max_duration_ms:
            raise ValueError("min_duration_ms must be less than max_duration_ms")
    return profile


def _checked(rules: dict[str, Any]) -> dict[str, Any]:
    for key, value in rules.items():
        if key in _RANGES:
            (low, high), whole = _RANGES[key], "_per_" not in key
            if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
                raise ValueError(f"{key} must be a {'whole ' * whole}number from {low} to {high}")
        elif key == "unit":
            if str(value) not in UNITS:
                raise ValueError(f"unit must be one of {', '.join(UNITS)}")
        elif key == "label":
            if not isinstance(value, str) or "{name}" not in value.lower():
                raise ValueError("label must hold {name} or {NAME}")
        elif key == "dashes":
            if not isinstance(value, list) or [type(dash) for dash in value] != [str, str]:
                raise ValueError("dashes must be a list of two strings")
            rules[key] = tuple(value)
        else:
            raise ValueError(f"there is no rule '{key}'; the rules are {', '.join(_RANGES)}, unit, label and dashes")
    return rules
