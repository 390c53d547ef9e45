"""What all four kinds of plugin share: a light description now, a heavy `load` later."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from captioner.domain.errors import CaptionerError, UsageError

Loaded = TypeVar("Loaded", covariant=True)


class Options(BaseModel):
    """A plugin's options: the one source of its form, its `--option` checks and its help."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class OwnFiles(Protocol):
    """A model that is published somewhere other than Hugging Face."""

    def locate(self) -> "Checkpoint | None": ...

    def fetch(self) -> "Checkpoint": ...

    def remove(self) -> None: ...


@dataclass(frozen=True, kw_only=True)
class ModelCard:
    """A model that users can choose by its short name."""

    name: str
    summary: str = ""
    repo: str | None = None  # on Hugging Face; None if the plugin brings its own weights
    files: tuple[str, ...] = ()  # patterns to download, where the repository is not a transformers checkpoint
    own_files: OwnFiles | None = None  # in place of a repository
    licence: str = "unknown"
    size_mb: int = 0
    languages: Collection[str] | None = None  # what it takes; None for any
    translates_to: Collection[str] = ()
    rank: int = 0  # the highest that fits is the default; 0 is never chosen unasked
    detector_rank: int = 0  # likewise, for detecting the language on other models' behalf

    @property
    def has_one_language(self) -> bool:
        return self.languages is not None and len(self.languages) == 1


@dataclass(frozen=True)
class Checkpoint:
    """A model's files on this computer."""

    name: str
    folder: Path

    @cached_property
    def config(self) -> dict[str, Any]:
        return self.read_json("config.json")

    def read_json(self, name: str) -> dict[str, Any]:
        """Empty if the checkpoint has no such file."""
        path = self.folder / name
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (ValueError, TypeError):
            raise CaptionerError(f"{path} is damaged. Download or save the model again.") from None


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What `load` is given. `options` is an instance of the spec's options class."""

    options: Any
    card: ModelCard | None = None
    files: Checkpoint | None = None
    device: str = "auto"
    threads: int | None = None

    @property
    def checkpoint(self) -> Checkpoint:
        if self.files is None:
            raise UsageError("This plugin needs a model. Give a short name, a Hugging Face id or a folder.")
        return self.files


@dataclass(frozen=True, kw_only=True)
class Spec(Generic[Loaded]):
    name: str
    load: Callable[[Setup], Loaded]
    summary: str = ""
    licence: str = "unknown"
    options: type[Options] = Options
    models: tuple[ModelCard, ...] = ()  # with no models and no `accepts`, the spec's own name selects it
    accepts: Callable[[Checkpoint], bool] | None = None  # whether it can run a checkpoint given by id or folder

    def option_name(self, key: str) -> str | None:
        """The option of this plugin that 'option' or 'plugin.option' means, if any."""
        name = key.removeprefix(f"{self.name}.").replace("-", "_")
        return name if name in self.options.model_fields else None

    def parse_options(self, given: Mapping[str, object]) -> Options:
        """This plugin's share of the given options."""
        try:
            return self.options(**{name: value for key, value in given.items() if (name := self.option_name(key))})
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"]))
            raise UsageError(f"The option '{name}' of {self.name} is wrong: {first['msg']}.") from None
