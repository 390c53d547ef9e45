"""What the window remembers."""

from typing import Any, ClassVar, Literal

from pydantic import PositiveInt

from captioner.storage.settings import Settings

ThemeName = Literal["system", "light", "dark"]


class Preferences(Settings):
    section: ClassVar[str] = "window"
    theme: ThemeName = "system"
    text_percent: Literal[100, 115, 130, 150] = 100
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    threads: PositiveInt | None = None
    plugin_options: dict[str, dict[str, dict[str, Any]]] = {}  # noqa: RUF012 (by kind, plugin and option)
    forms: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    quick_start: str | None = None  # the small model that stands in until the default is downloaded
    geometry: str = ""
    folder: str = ""


def machine_choices() -> dict[str, Any]:
    """The keywords of a job that the Settings page decides."""
    preferences = Preferences.load()
    return {"device": preferences.device, "threads": preferences.threads}
