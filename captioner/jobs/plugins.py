"""The installed plugins, described in plain values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from captioner.extension.metrics import MetricSpec
from captioner.extension.registry import KINDS, Plugin, registry
from captioner.extension.specs import Spec
from captioner.jobs.models import ModelEntry, list_models


@dataclass(frozen=True, kw_only=True)
class Option:
    name: str
    type: str  # as in JSON Schema: "boolean", "integer", "number" or "string"
    description: str = ""
    default: Any = None
    choices: tuple[Any, ...] = ()
    secret: bool = False


@dataclass(frozen=True, kw_only=True)
class Offer:
    """One recogniser, translator, enricher or metric."""

    name: str
    kind: str
    title: str
    summary: str = ""
    licence: str = "unknown"
    models: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    default: bool = False  # a metric that is scored when none is named


@dataclass(frozen=True)
class PluginEntry:
    name: str
    package: str
    offers: tuple[Offer, ...] = ()
    error: str | None = None

    @property
    def remedy(self) -> str:
        if self.package == "captioner":
            return "Install Captioner again."
        return f"Update or remove the package {self.package or self.name}."


def list_plugins() -> list[PluginEntry]:
    """Every installed plugin with what it offers, or with the error that keeps it from loading."""
    return [_entry(plugin) for plugin in registry().plugins]


def take_stock() -> tuple[list[ModelEntry], list[PluginEntry]]:
    return list_models(), list_plugins()


def check_plugin_options(kind: str, name: str, options: Mapping[str, object]) -> None:
    """Raise UsageError if the plugin rejects a value."""
    registry().specs(KINDS[kind])[name].parse_options(options)


def _entry(plugin: Plugin) -> PluginEntry:
    try:
        return PluginEntry(plugin.name, plugin.package, tuple(map(_offer, plugin.specs)), plugin.error)
    except Exception as error:  # options that pydantic cannot describe
        return PluginEntry(plugin.name, plugin.package, error=f"{type(error).__name__}: {error}")


def _offer(spec: Spec[Any]) -> Offer:
    schema = spec.options.model_json_schema(by_alias=False) if spec.options.model_fields else {}
    return Offer(
        name=spec.name,
        kind=next(word for word, kind in KINDS.items() if isinstance(spec, kind)),
        title=spec.title if isinstance(spec, MetricSpec) else spec.name,
        summary=spec.summary,
        licence=spec.licence,
        models=tuple(card.name for card in spec.models),
        options=tuple(_option(name, field, schema) for name, field in schema.get("properties", {}).items()),
        default=isinstance(spec, MetricSpec) and spec.default,
    )


def _option(name: str, field: dict[str, Any], schema: dict[str, Any]) -> Option:
    variants = [each for each in field.get("anyOf", [field]) if each.get("type") != "null"]
    shape = variants[0] if len(variants) == 1 else {}
    if "$ref" in shape:
        shape = schema["$defs"][shape["$ref"].rpartition("/")[2]]
    return Option(
        name=name,
        type=shape.get("type", "string"),
        description=field.get("description", ""),
        default=field.get("default"),
        choices=tuple(shape.get("enum", ())),
        secret=shape.get("format") == "password",
    )
