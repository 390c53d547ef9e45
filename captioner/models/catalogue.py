"""From a model's name to the plugin that runs it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError, explain
from captioner.extension.registry import KINDS, registry
from captioner.extension.specs import Checkpoint, ModelCard, Options, Setup, Spec
from captioner.models import hub
from captioner.storage.settings import Settings

Loaded = TypeVar("Loaded")


@dataclass(frozen=True)
class Model:
    """A spec with what it is to run."""

    spec: Spec[Any]
    card: ModelCard | None = None
    checkpoint: Checkpoint | None = None


class _OwnModels(Settings):
    section: ClassVar[str] = "models"
    folders: tuple[Path, ...] = ()


def remember(folder: Path) -> None:
    """List a user's own checkpoint among the models."""
    _OwnModels.change(folders=tuple(dict.fromkeys((*_OwnModels.load().folders, folder.resolve()))))


def forget(folder: Path) -> None:
    _OwnModels.change(folders=tuple(kept for kept in _OwnModels.load().folders if kept != folder.resolve()))


def remembered() -> list[Path]:
    """The user's own checkpoints that are still there. A folder's last part serves as its short name."""
    return [folder for folder in _OwnModels.load().folders if folder.is_dir()]


def cards(kind: type[Spec[Any]]) -> list[tuple[Spec[Any], ModelCard]]:
    """Every model of a kind that has a short name, the best-ranked first."""
    found = [
        (spec, card)
        for spec in registry().specs(kind).values()
        for card in spec.models
        or (() if spec.accepts else (ModelCard(name=spec.name, summary=spec.summary, licence=spec.licence),))
    ]
    return sorted(found, key=lambda pair: -pair[1].rank)


def find_card(kind: type[Spec[Any]], name: str) -> tuple[Spec[Any], ModelCard] | None:
    """By short name or repository."""
    wanted = name.lower()
    return next((pair for pair in cards(kind) if wanted in (pair[1].name.lower(), (pair[1].repo or "").lower())), None)


def best_card(kind: type[Spec[Any]], fits: Callable[[ModelCard], bool]) -> ModelCard | None:
    """The default among the cards that fit."""
    return next((card for _, card in cards(kind) if card.rank > 0 and fits(card)), None)


def takes(card: ModelCard, language: str | None) -> bool:
    return language is None or card.languages is None or language in card.languages


def is_downloaded(card: ModelCard) -> bool:
    if card.own_files:
        return card.own_files.locate() is not None
    return card.repo is None or hub.locate(card.repo, card.files) is not None


def resolve(kind: type[Spec[Any]], name: str) -> Model:
    """A short name, a Hugging Face id or a folder, downloaded if need be. Its own config decides the plugin."""
    if found := find_card(kind, name):
        spec, card = found
        if card.own_files:
            return Model(spec, card, card.own_files.fetch())
        return Model(spec, card, hub.fetch(card.repo, card.files, licence=card.licence) if card.repo else None)
    if not Path(name).is_dir():
        name = next((str(folder) for folder in reversed(remembered()) if folder.name == name), name)
    checkpoint = hub.fetch(name, check=lambda config_only: _spec_for(kind, config_only))
    return Model(_spec_for(kind, checkpoint), None, checkpoint)


def load(kind: type[Spec[Loaded]], name: str, choices: Choices) -> Loaded:
    """The recogniser or translator called `name`. The last few stay loaded for later jobs."""
    model = resolve(kind, name)
    stamp = [path.stat().st_mtime_ns for path in hub.weight_files(model.checkpoint.folder)] if model.checkpoint else []
    options = model.spec.parse_options(choices.options)
    return cast(
        Loaded,
        _load_once(
            _Key((id(model.spec), name, repr(options), *stamp), model, options), choices.device, choices.threads
        ),
    )


def load_spec(
    spec: Spec[Loaded], options: Mapping[str, object], device: str = "auto", threads: int | None = None
) -> Loaded:
    """A fresh instance of a plugin that needs no checkpoint from the host, such as an enricher or a metric."""
    return cast(Loaded, _load(Model(spec), spec.parse_options(options), device, threads))


def unload_all() -> None:
    _load_once.cache_clear()


@dataclass(frozen=True)
class _Key:
    identity: tuple[object, ...]
    model: Model = field(compare=False)
    options: Options = field(compare=False)


@lru_cache(maxsize=3)  # a language detector, a recogniser and a translator
def _load_once(key: _Key, device: str, threads: int | None) -> object:
    return _load(key.model, key.options, device, threads)


def _load(model: Model, options: Options, device: str, threads: int | None) -> object:
    setup = Setup(options=options, card=model.card, files=model.checkpoint, device=device, threads=threads)
    try:
        return model.spec.load(setup)
    except CaptionerError:
        raise
    except Exception as error:
        what = f"'{model.checkpoint.name}'" if model.checkpoint else "its model"
        cause = explain(error) if isinstance(error, OSError | MemoryError) else f"{type(error).__name__}: {error}"
        raise CaptionerError(f"The {model.spec.name} plugin could not load {what}. {cause}") from error


def _spec_for(kind: type[Spec[Any]], checkpoint: Checkpoint) -> Spec[Any]:
    for spec in registry().specs(kind).values():
        if spec.accepts and spec.accepts(checkpoint):
            return spec
    word = next(word for word, each in KINDS.items() if each is kind)
    raise UsageError(
        f"No {word} plugin runs '{checkpoint.name}' (a {checkpoint.config.get('model_type', 'nameless')} model). "
        "See 'captioner models' for those that work."
    )
