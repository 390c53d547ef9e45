"""captioner devices"""

import json
from typing import Annotated

from typer import Option

from captioner.cli.terminal import complain, printable
from captioner.jobs.devices import devices


def command(as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False) -> None:
    """List the microphones and system audio that 'captioner live --input' takes."""
    found = devices()
    if as_json:
        print(json.dumps({"devices": [{"name": d.name, "kind": d.kind, "default": d.default} for d in found]}))
        return
    for device in found:
        print(f"{device.kind:<12}{printable(device.name)}{'  (default)' if device.default else ''}")
    if not found:
        complain("No microphone or system audio was found. Plug one in, or caption a file or a pipe.")
