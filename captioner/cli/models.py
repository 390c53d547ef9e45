"""captioner models"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from captioner.cli.terminal import complain, printable
from captioner.domain.events import format_size
from captioner.jobs.models import ModelEntry, add_model, download_model, list_models, quick_start_model, remove_model

command = typer.Typer(help="List, download and remove models.", invoke_without_command=True)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@command.callback()
def _by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        _list(as_json)


@command.command("list")
def _list(as_json: AsJson = False) -> None:
    """Show each model's size, licence and state."""
    entries = list_models()
    if as_json:
        models = [asdict(entry) | {"non_commercial": entry.non_commercial} for entry in entries]
        print(json.dumps({"models": models}, default=str, ensure_ascii=False))
        return
    rows = [("NAME", "KIND", "SIZE", "STATE", "LANGUAGES", "LICENCE"), *map(_row, entries)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for cells in rows:
        print(printable("  ".join(map(str.ljust, cells, widths)).rstrip()))
    if small := quick_start_model(entries):
        size = format_size(small.size_bytes)
        complain(f"The default model is downloaded on first use. For a quick start, use --model {small.name} ({size}).")


@command.command("download")
def _download(names: Annotated[list[str], typer.Argument(help="Short names or Hugging Face ids.")]) -> None:
    """Download models, or carry on where a download stopped. Prints each one's folder."""
    for name in names:
        print(printable(str(download_model(name))))


@command.command("remove")
def _remove(names: Annotated[list[str], typer.Argument(help="Short names or Hugging Face ids.")]) -> None:
    """Delete downloaded models. A folder of your own is only taken off the list."""
    for name in names:
        remove_model(name)
        complain(f"Removed {name}.")


@command.command("add")
def _add(folder: Path) -> None:
    """List a checkpoint of your own among the models."""
    entry = add_model(folder)
    complain(f"Added the {entry.kind} '{entry.name}'.")


def _row(entry: ModelEntry) -> tuple[str, ...]:
    return (
        entry.name,
        entry.kind,
        format_size(entry.size_bytes) if entry.size_bytes else "-",
        entry.state,
        entry.language_summary or "-",
        entry.licence + (" (non-commercial use only)" if entry.non_commercial else ""),
    )
