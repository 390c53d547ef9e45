"""Listing, downloading and removing models."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import Download
from captioner.domain.languages import language_name
from captioner.extension.registry import KINDS, registry
from captioner.extension.specs import Checkpoint, ModelCard, Spec
from captioner.models import catalogue, hub

_NAMED_LANGUAGES = 3
_QUICK_START_BYTES = 400_000_000


@dataclass(frozen=True, kw_only=True)
class ModelEntry:
    """A model that can be chosen by `name`."""

    name: str
    kind: str  # "recogniser", "translator", "enricher" or "metric"
    plugin: str
    summary: str = ""
    licence: str = "unknown"
    size_bytes: int = 0
    languages: tuple[str, ...] | None = None  # None for any
    translates_to: tuple[str, ...] = ()
    rank: int = 0
    detector_rank: int = 0
    repo: str | None = None
    folder: Path | None = None  # of the user's own model
    downloadable: bool = False
    ready: bool = True
    partial_bytes: int = 0  # of an unfinished download

    def takes(self, language: str | None) -> bool:
        return language is None or self.languages is None or language in self.languages

    def is_called(self, name: str) -> bool:
        return name in (self.name, self.repo)

    @property
    def by_id(self) -> bool:
        """It has no card, so its languages and licence are not known."""
        return self.name == self.repo

    @property
    def non_commercial(self) -> bool:
        return Download(self.name, self.size_bytes, self.licence).non_commercial

    @property
    def language_summary(self) -> str:
        if self.languages is None:
            return "Many languages" if self.kind == "recogniser" and self.downloadable and not self.by_id else ""
        if self.kind == "translator" and self.translates_to and self.translates_to != self.languages:
            return f"{_named(self.languages)} to {_named(self.translates_to)}"
        return _named(self.languages)

    @property
    def state(self) -> str:
        if self.folder:
            return "own folder"
        if not self.downloadable:
            return "no download"
        return "downloaded" if self.ready else "unfinished" if self.partial_bytes else "not downloaded"


def list_models() -> list[ModelEntry]:
    """Every model with a short name, then those fetched by id, then the user's own. Never touches the network."""
    entries = [_entry(word, spec, card) for word, spec, card in _cards()]
    entries += _fetched_by_id({entry.repo for entry in entries})
    for folder in catalogue.remembered():
        try:
            entries.append(_own_entry(folder))
        except CaptionerError as error:
            entries.append(
                ModelEntry(
                    name=folder.name, kind="recogniser", plugin="", summary=str(error), folder=folder, ready=False
                )
            )
    return entries


def default_model(entries: Sequence[ModelEntry]) -> ModelEntry | None:
    """The recogniser that most recordings get."""
    general = (entry for entry in entries if entry.kind == "recogniser" and entry.rank > 0 and entry.takes("en"))
    return max(general, key=lambda entry: entry.rank, default=None)


def quick_start_model(entries: Sequence[ModelEntry]) -> ModelEntry | None:
    """While the default is not downloaded, the best small model that can stand in for it."""
    default = default_model(entries)
    if default is None or default.ready:
        return None
    small = [
        entry
        for entry in entries
        if entry.kind == "recogniser"
        and entry.downloadable
        and not entry.by_id
        and not entry.non_commercial
        and 0 < entry.size_bytes <= min(_QUICK_START_BYTES, default.size_bytes / 2)
        and all(map(entry.takes, default.languages or ()))
    ]
    return max(small, key=lambda entry: entry.size_bytes, default=None)


def download_model(name: str) -> Path:
    """Fetch a model by short name or Hugging Face id, carrying on an unfinished download. Returns its folder."""
    if found := _find(name):
        checkpoint = catalogue.resolve(found[0], name).checkpoint
    else:
        checkpoint = hub.fetch(name, check=_runner)
    if checkpoint is None:
        raise UsageError(f"'{name}' has nothing to download. Use it as it is.")
    return checkpoint.folder


def add_model(folder: str | PathLike[str]) -> ModelEntry:
    """List a checkpoint of one's own among the models. Its files stay where they are."""
    if not Path(folder).is_dir():
        raise UsageError(f"There is no folder {folder}. Choose the folder that holds the model's config.json.")
    entry = _own_entry(Path(folder).resolve())
    if not entry.size_bytes:
        raise UsageError(f"{folder} holds no weights that Captioner can read. Choose a complete checkpoint.")
    catalogue.remember(Path(folder))
    return entry


def remove_model(name: str | PathLike[str]) -> None:
    """Delete a downloaded model, finished or not. One's own folder is only taken off the list."""
    name = str(name)
    card = found[1] if (found := _find(name)) else None
    own = [each for each in catalogue.remembered() if Path(name).resolve() == each or (name == each.name and not card)]
    if own:
        catalogue.forget(own[-1])
    elif card and card.own_files:
        card.own_files.remove()
    elif (repo := card.repo if card else name) and hub.is_repo(repo) and hub.repo_folder(repo).exists():
        hub.remove(repo)
    else:
        raise UsageError(f"'{name}' is not a downloaded model. See 'captioner models' for those that are.")
    catalogue.unload_all()


def _named(languages: Sequence[str]) -> str:
    return (
        f"{len(languages)} languages" if len(languages) > _NAMED_LANGUAGES else ", ".join(map(language_name, languages))
    )


def _cards() -> list[tuple[str, Spec[Any], ModelCard]]:
    return [
        (word, spec, card)
        for word, kind in KINDS.items()
        for spec, card in sorted(catalogue.cards(kind), key=_usefulness)
        if spec.models or word in ("recogniser", "translator")
    ]


def _find(name: str) -> tuple[type[Spec[Any]], ModelCard] | None:
    return next(((kind, found[1]) for kind in KINDS.values() if (found := catalogue.find_card(kind, name))), None)


def _entry(kind: str, spec: Spec[Any], card: ModelCard) -> ModelEntry:
    ready = catalogue.is_downloaded(card)
    return ModelEntry(
        name=card.name,
        kind=kind,
        plugin=spec.name,
        summary=card.summary,
        licence=card.licence,
        size_bytes=card.size_mb * 1_000_000,
        languages=None if card.languages is None else tuple(sorted(card.languages)),
        translates_to=tuple(sorted(card.translates_to)),
        rank=card.rank,
        detector_rank=card.detector_rank,
        repo=card.repo,
        downloadable=bool(card.repo or card.own_files),
        ready=ready,
        partial_bytes=_bytes_so_far(card.repo) if card.repo and not ready else 0,
    )


def _bytes_so_far(repo: str) -> int:
    total = 0
    for path in hub.repo_folder(repo).glob("snapshots/**/*"):
        with suppress(FileNotFoundError):  # a running download renames its files
            total += path.stat().st_size if path.is_file() else 0
    return total


def _own_entry(folder: Path) -> ModelEntry:
    return replace(_uncarded_entry(hub.fetch(str(folder))), name=folder.name, summary=str(folder), folder=folder)


def _fetched_by_id(carded: Collection[str | None]) -> Iterator[ModelEntry]:
    """The other checkpoints in the Hugging Face cache that a plugin can run, whole or begun by Captioner."""
    for folder in sorted(hub.repo_folder("owner/name").parent.glob("models--*--*")):
        repo = folder.name.removeprefix("models--").replace("--", "/")
        if repo in carded:
            continue
        with suppress(CaptionerError, OSError):
            if checkpoint := hub.locate(repo):
                entry = _uncarded_entry(checkpoint)
            elif begun := next(folder.glob("snapshots/*/*.incomplete"), None):
                entry = _uncarded_entry(Checkpoint(repo, begun.parent))
                entry = replace(entry, ready=False, partial_bytes=_bytes_so_far(repo))
            else:
                continue
            yield replace(entry, summary="From Hugging Face", repo=repo, downloadable=True)


def _uncarded_entry(checkpoint: Checkpoint) -> ModelEntry:
    kind, spec = _runner(checkpoint)
    size = sum(path.stat().st_size for path in hub.weight_files(checkpoint.folder))
    return ModelEntry(name=checkpoint.name, kind=kind, plugin=spec.name, size_bytes=size)


def _runner(checkpoint: Checkpoint) -> tuple[str, Spec[Any]]:
    for word in ("recogniser", "translator"):
        for spec in registry().specs(KINDS[word]).values():
            if spec.accepts and spec.accepts(checkpoint):
                return word, spec
    model_type = checkpoint.config.get("model_type", "nameless")
    raise UsageError(f"No plugin runs '{checkpoint.name}' (a {model_type} model). See 'captioner plugins'.")


def _usefulness(pair: tuple[Spec[Any], ModelCard]) -> tuple[bool, bool, str, int, str]:
    """Those that may be chosen by default come first, and among them those for many languages. A family is by size."""
    spec, card = pair
    return not card.rank, card.has_one_language, spec.name, card.size_mb, card.name
