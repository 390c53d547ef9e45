"""The `captioner` command. Only the module of the chosen command is imported."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from captioner import __version__
from captioner.cli.terminal import Terminal, complain
from captioner.domain.errors import Cancelled, UsageError, explain
from captioner.domain.events import listening

# Each is a module of this package whose `command` is a function or a typer.Typer.
COMMANDS = (
    *("transcribe", "watch", "live", "translate", "align", "edit", "convert", "check", "embed", "history"),
    *("score", "compare", "correlate", "corpus", "finetune"),
    *("models", "plugins", "devices", "doctor"),
)


def main() -> None:
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    try:
        with Terminal() as terminal, listening(terminal):
            _app(arguments)(list(arguments), prog_name="captioner")
    except SystemExit as stop:
        return int(stop.code or 0)
    except (Cancelled, KeyboardInterrupt):
        return 130
    except Exception as error:
        if os.environ.get("CAPTIONER_DEBUG"):
            raise
        complain(explain(error))
        return 2 if isinstance(error, UsageError) else 1
    return 0


def _app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    first = arguments[0] if arguments else None
    if first is None or (first not in COMMANDS and (Path(first).exists() or Path(first).suffix)):
        app.command()(_window)
        return app
    app.callback()(_root)
    for name in [first] if first in COMMANDS else [] if first == "--version" else COMMANDS:
        command = import_module(f"captioner.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"Captioner {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Live captions, subtitles, translation and scores on your own computer.

    With no command, 'captioner [FILE...]' opens the window.
    """


def _window(files: Annotated[list[Path] | None, typer.Argument()] = None) -> None:
    """Open the window."""
    from captioner.gui.app import open_window

    raise typer.Exit(open_window(files or []))
