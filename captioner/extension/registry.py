"""Finds the installed plugins. One that fails is listed with its error, and the rest work."""

import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar

import pluggy

from captioner.domain.errors import UsageError
from captioner.extension import hooks
from captioner.extension.enrichers import EnricherSpec
from captioner.extension.metrics import MetricSpec
from captioner.extension.recognisers import RecogniserSpec
from captioner.extension.specs import Spec
from captioner.extension.translators import TranslatorSpec

AnySpec = TypeVar("AnySpec", bound=Spec[Any])

KINDS: dict[str, type[Spec[Any]]] = {
    "recogniser": RecogniserSpec,
    "translator": TranslatorSpec,
    "enricher": EnricherSpec,
    "metric": MetricSpec,
}
_HOOKS = {f"captioner_{word}s": kind for word, kind in KINDS.items()}


@dataclass(frozen=True)
class Plugin:
    name: str
    package: str
    specs: tuple[Spec[Any], ...] = ()
    error: str | None = None


class Registry:
    def __init__(self) -> None:
        self.plugins: list[Plugin] = []
        self._manager = pluggy.PluginManager(hooks.PROJECT)
        self._manager.add_hookspecs(hooks)

    def add(self, name: str, load: Callable[[], object], package: str = "") -> None:
        """Register the module or object that `load` returns."""
        try:
            self.plugins.append(Plugin(name, package, self._collect(load())))
        except (Exception, SystemExit) as error:
            self.plugins.append(Plugin(name, package, error=f"{type(error).__name__}: {error}{_place(error)}"))

    def specs(self, kind: type[AnySpec]) -> dict[str, AnySpec]:
        return {spec.name: spec for plugin in self.plugins for spec in plugin.specs if isinstance(spec, kind)}

    def _collect(self, plugin: object) -> tuple[Spec[Any], ...]:
        # Each plugin is called alone, so that an error has one owner.
        specs = []
        try:
            self._manager.register(plugin)
            marked = {caller.name for caller in self._manager.get_hookcallers(plugin) or ()}
            if not marked or marked - set(_HOOKS):
                wrong = f"there is no hook {min(marked - set(_HOOKS))}" if marked else "it implements no hook"
                raise ValueError(f"{wrong}. Mark one of {', '.join(_HOOKS)} with @hookimpl")
            for hook, kind in _HOOKS.items():
                taken = set(self.specs(kind))
                for offered in getattr(self._manager.hook, hook)():
                    for spec in [offered] if isinstance(offered, Spec) else offered:
                        if not isinstance(spec, kind):
                            raise TypeError(f"{hook} must give {kind.__name__} objects")
                        if spec.name in taken:
                            raise ValueError(f"another plugin or spec is already called '{spec.name}'")
                        taken.add(spec.name)
                        specs.append(spec)
        finally:
            if self._manager.is_registered(plugin):
                self._manager.unregister(plugin)
        return tuple(specs)


def _place(error: BaseException) -> str:
    """Where in the plugin's own code it happened, for its author."""
    frames = traceback.walk_tb(error.__traceback__)
    places = (
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in frames
        if not frame.f_globals.get("__name__", "").startswith(("captioner.", "pluggy", "importlib", "_frozen"))
    )
    return next(places, "")


@cache
def registry() -> Registry:
    found = Registry()
    points = [(point.dist.name if point.dist else "", point) for point in entry_points(group=hooks.PROJECT)]
    for package, point in sorted(points, key=lambda pair: pair[0] != hooks.PROJECT):
        found.add(point.name, point.load, package)
    return found


def check_options(given: Mapping[str, object], specs: Iterable[Spec[Any]]) -> None:
    """Refuse an option that none of `specs` knows, or a value that one of them rejects."""
    if not given:
        return
    specs = list(specs)
    for key in given:
        if not any(spec.option_name(key) for spec in specs):
            known = sorted({name for spec in specs for name in spec.options.model_fields})
            raise UsageError(f"There is no option '{key}'. The options are: {', '.join(known) or 'none'}.")
    for spec in specs:
        spec.parse_options(given)
