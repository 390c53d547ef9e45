import os
from pathlib import Path
from typing import NamedTuple

import pytest

from captioner.domain.events import listening
from captioner.extension.registry import registry
from tests.support.speech import CACHE, silence, speak, write_wav

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("CAPTIONER_CACHE", str(CACHE / "cache"))  # prepared models are shared between tests
os.environ.setdefault("CAPTIONER_INDICWHISPER_URL", "off")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"

SPOKEN = "The train leaves at noon. Please keep your ticket until the end of the journey."


class Clip(NamedTuple):
    path: Path
    text: str


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets settings and documents of its own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CAPTIONER_HOME", str(folder))
    return folder


@pytest.fixture
def clip(tmp_path):
    """About five seconds of English."""
    return Clip(write_wav(tmp_path / "talk.wav", silence(0.5), speak(SPOKEN), silence(0.5)), SPOKEN)


@pytest.fixture
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public test data")
    return folder


@pytest.fixture
def events():
    """The events of the jobs that the test runs."""
    heard = []
    with listening(heard.append):
        yield heard


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process."""
    from captioner.cli.main import run

    def call(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Finished(status, *capsys.readouterr())

    return call


@pytest.fixture
def add_plugin():
    """Registers an object or module with hook implementations for one test."""
    before = list(registry().plugins)
    yield lambda plugin, name="test": registry().add(name, lambda: plugin)
    registry().plugins[:] = before
