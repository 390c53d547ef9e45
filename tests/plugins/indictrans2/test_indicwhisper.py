import io
import zipfile

import pytest

from captioner.domain.errors import Cancelled
from captioner.domain.events import Download, listening
from captioner.extension import RecogniserSpec
from captioner.models import catalogue
from captioner.models.download import Unavailable
from captioner_plugins.indictrans2.indicwhisper import INDICWHISPER, URL_VARIABLE
from tests.support.service import MockService

FILES = INDICWHISPER.own_files
MODEL = {"config.json": '{"model_type": "whisper"}', "pytorch_model.bin": "weights", "vocab.json": "{}"}


def archive(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return 200, buffer.getvalue()


@pytest.fixture
def server(monkeypatch):
    with MockService(archive({f"telugu_models/medium/{name}": text for name, text in MODEL.items()})) as server:
        monkeypatch.setenv(URL_VARIABLE, server.url)
        yield server


def test_the_archive_is_announced_unpacked_kept_and_removed(server, events, home):
    checkpoint = catalogue.resolve(RecogniserSpec, "indicwhisper").checkpoint
    asked = len(server.requests)

    assert [event for event in events if isinstance(event, Download)] == [
        Download("indicwhisper", len(server.replies[0][1]), "MIT")
    ]
    assert checkpoint.config["model_type"] == "whisper"
    assert (FILES.fetch(), FILES.locate(), len(server.requests)) == (checkpoint, checkpoint, asked)
    FILES.remove()
    assert not list(home.rglob("indicwhisper*"))


def test_only_the_models_own_files_are_unpacked_and_only_into_its_folder(server, home):
    extras = {"optimizer.pt": "", "run.py": "", "checkpoint-9/config.json": "{}"}
    server.replies = [archive({f"../../{name}": text for name, text in (MODEL | extras).items()})]

    folder = FILES.fetch().folder

    assert {path for path in (home / "data").rglob("*") if path.is_file()} == {folder / name for name in MODEL}
    assert not (home / "config.json").exists()


@pytest.mark.parametrize("reply", [(200, b"<html>Sign in</html>"), archive({"config.json": "{}"}), (404, b"")])
def test_a_bad_or_missing_archive_leaves_nothing_and_lets_another_model_stand_in(server, home, reply):
    server.replies = [reply]

    with pytest.raises(Unavailable):
        FILES.fetch()

    assert not list(home.rglob("indicwhisper*"))


def test_a_declined_download_fetches_nothing(server):
    def decline(event):
        if isinstance(event, Download):
            raise Cancelled

    with listening(decline), pytest.raises(Cancelled):
        FILES.fetch()

    assert (FILES.locate(), len(server.requests)) == (None, 1)
