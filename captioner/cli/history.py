"""captioner history"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from captioner.cli.terminal import complain, printable
from captioner.domain.errors import UsageError

command = Typer(help="List, search, export and delete past jobs and live sessions.")

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


@command.callback(invoke_without_command=True)
def _default(context: Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        _show("", as_json)


@command.command("list")
def _list(as_json: AsJson = False) -> None:
    """List the entries, the latest first. This is the default."""
    _show("", as_json)


@command.command("search")
def _search(text: Annotated[list[str], Argument(metavar="TEXT")], as_json: AsJson = False) -> None:
    """Find words in titles, text, translations and speakers' names."""
    _show(" ".join(text), as_json)


@command.command("export")
def _export(
    name: Annotated[str, Argument(metavar="NAME", help="From the first column of the list.")],
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="Its suffix sets the format.")],
) -> None:
    """Write an entry, with its corrections, as subtitles or text."""
    from captioner.jobs.history import export_entry

    export_entry(name, output)


@command.command("delete")
def _delete(
    names: Annotated[list[str] | None, Argument(metavar="NAME")] = None,
    everything: Annotated[bool, Option("--all", help="Delete every entry.")] = False,
) -> None:
    """Delete entries for good. Your own recordings and exported files stay."""
    from captioner.jobs.history import delete_entries, history

    if bool(names) == everything:
        raise UsageError("Name the entries to delete, or give --all.")
    delete_entries(*(names or [str(found.entry.path) for found in history()]))


def _show(search: str, as_json: bool) -> None:
    from captioner.jobs.history import history
    from captioner.subtitles.formats.common import clock

    results = history(search)
    if as_json:
        records = [
            {
                "name": found.entry.name,
                "path": found.entry.path,
                "changed": found.entry.changed.isoformat(timespec="seconds"),
                **{key: getattr(found.entry.details, key) for key in ("title", "kind", "media", "language")},
                "problem": found.entry.problem,
                "passages": [{"start": one.start_ms / 1000, "text": one.text} for one in found.passages],
            }
            for found in results
        ]
        print(json.dumps([{k: v for k, v in record.items() if v} for record in records], default=str, indent=1))
        return
    for found in results:
        entry = found.entry
        title = " ".join((entry.problem or entry.details.title).split())
        print(printable(f"{entry.name}  {entry.changed:%Y-%m-%d %H:%M}  {entry.details.kind:9}  {title}"))
        for passage in found.passages:
            print(printable(f"    {clock(passage.start_ms)}  {passage.text}"))
    if not results:
        complain("Nothing matches." if search else "The history is empty.")
