"""SONAR's own Python environment and weights. It needs versions of torch and transformers that ours rule out."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from captioner.domain.events import Download, Progress, emit
from captioner.extension import CaptionerError, Checkpoint
from captioner.models.download import Unavailable, check_space
from captioner.storage.folders import data_folder
from captioner.storage.locks import exclusively

LICENCE, SIZE_MB = "CC-BY-NC-4.0", 10_000
REQUIREMENTS = ("sonar-space==0.5.0", "fairseq2==0.8.1", "torch==2.9.1", "torchaudio==2.9.1")
SERVER = Path(__file__).with_name("server.py")


class Environment:
    def locate(self) -> Checkpoint | None:
        return Checkpoint("sonar", _folder()) if (_folder() / "ready").exists() else None

    def fetch(self) -> Checkpoint:
        """Each step keeps its work, so that a cancelled set-up carries on."""
        if found := self.locate():
            return found
        if sys.platform == "win32":
            raise CaptionerError("SONAR has no build for Windows. Choose another model, such as seamless.")
        folder = _folder()
        with exclusively(folder, "Waiting for SONAR to be set up"):
            if not self.locate():
                if not folder.exists():
                    check_space(folder.parent, 2 * SIZE_MB * 10**6, "sonar")
                emit(Download("sonar", SIZE_MB * 10**6, LICENCE))
                install(folder)
                _run("Downloading SONAR's weights", [*server_command(folder), "fetch"], folder)
                (folder / "ready").touch()
        return Checkpoint("sonar", folder)

    def remove(self) -> None:
        if _folder().exists():
            shutil.rmtree(_folder())


def install(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    if not (folder / "installed").exists():
        _run("Making SONAR's environment", [_base_python(), "-m", "venv", str(folder / "python")], folder)
        pip = [_python(folder), "-m", "pip", "install", "--disable-pip-version-check", "--no-cache-dir", "--no-compile"]
        _run("Installing SONAR", [*pip, *REQUIREMENTS], folder)
        (folder / "installed").touch()


def server_command(folder: Path) -> list[str]:
    """Isolated, so that neither our packages nor this folder's modules shadow its own."""
    return [_python(folder), "-I", str(SERVER)]


def variables(folder: Path) -> dict[str, str]:
    """Its weights stay in its folder, and go when it is removed."""
    ours = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return ours | {"FAIRSEQ2_CACHE_DIR": str(folder / "weights")}


def last_line(log: Path) -> str:
    return next(reversed(log.read_text(errors="replace").strip().splitlines()), "no message")[:300]


def _folder() -> Path:
    return data_folder("downloads") / "sonar"


def _python(folder: Path) -> str:
    return str(folder / "python" / "bin" / "python")


def _base_python() -> str:
    python = shutil.which("python3") if getattr(sys, "frozen", False) else sys.executable
    if not python:
        raise CaptionerError("SONAR needs Python 3, which was not found. Install it and try again.")
    return python


def _run(task: str, command: Sequence[str], folder: Path) -> None:
    with (log := folder / "setup.log").open("wb") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=variables(folder)
        )
    try:
        while True:
            emit(Progress(task))
            try:
                process.wait(0.25)
                break
            except subprocess.TimeoutExpired:
                continue
    finally:
        process.kill()
        process.wait()
    if process.returncode:
        raise Unavailable(f"{task} failed ({last_line(log)}). Check the network and try again; {log} has more.")
