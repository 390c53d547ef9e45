"""captioner plugins"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer

from captioner.cli.terminal import printable
from captioner.jobs.plugins import Option, PluginEntry, list_plugins


def command(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """List the plugins, their options and their errors."""
    plugins = list_plugins()
    if as_json:
        print(json.dumps({"plugins": [asdict(plugin) for plugin in plugins]}, ensure_ascii=False))
    else:
        print(printable("\n\n".join("\n".join(_lines(plugin)) for plugin in plugins)))


def _lines(plugin: PluginEntry) -> Iterator[str]:
    yield f"{plugin.name} ({plugin.package})" if plugin.package else plugin.name
    if plugin.error:
        yield f"  failed to load: {plugin.error}"
    for offer in plugin.offers:
        yield f"  {offer.kind} {offer.name}" + (f": {offer.summary}" if offer.summary else "")
        if offer.models:
            yield f"    models: {', '.join(offer.models)}"
        for option in offer.options:
            yield f"    --option {_usage(option)}  {option.description}".rstrip()


def _usage(option: Option) -> str:
    values = "|".join(map(str, option.choices)) or {"boolean": "true|false", "string": "TEXT"}.get(option.type, "N")
    default = str(option.default).lower() if option.type == "boolean" else option.default
    return f"{option.name}={values}" + ("" if option.default in (None, "") else f" [default: {default}]")
