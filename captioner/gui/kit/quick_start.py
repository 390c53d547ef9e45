"""A small model that the user may choose to start with. It stands in only until the default is downloaded."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from captioner.gui.kit.inventory import catalogue
from captioner.gui.kit.preferences import Preferences

if TYPE_CHECKING:
    from captioner.jobs.models import ModelEntry


def offer(choices: Mapping[str, Any]) -> "tuple[ModelEntry, ModelEntry] | None":
    """The default that these choices would have to download, and the small model that could stand in."""
    if not (models := catalogue().models) or choices.get("translate_to"):
        return None
    from captioner.jobs.models import default_model, quick_start_model

    default, small = default_model(models), quick_start_model(models)
    return (default, small) if default and small and default.takes(choices.get("language")) else None


def accept(name: str) -> None:
    Preferences.change(quick_start=name)
    catalogue().changed.emit()


def stand_in(choices: Mapping[str, Any]) -> str | None:
    accepted = Preferences.load().quick_start
    return accepted if accepted and (pair := offer(choices)) and pair[1].name == accepted else None
