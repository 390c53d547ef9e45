"""SONAR's real environment, which is several gigabytes, with tiny random weights from a server on this computer."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from captioner.domain.choices import Choices
from captioner.extension import RecogniserSpec, Request
from captioner.models import catalogue
from captioner.models.download import Unavailable
from captioner_plugins.sonar import environment
from tests.support.speech import CACHE
from tests.support.translation import ENGLISH, train_pieces

pytestmark = [
    pytest.mark.weights,
    pytest.mark.timeout(3600),
    pytest.mark.skipif(sys.platform == "win32", reason="SONAR has no build for Windows"),
]
CONTROLS = 202 + 7  # tokens for the languages, and other marks
BUILD = Path(__file__).parents[2] / "support" / "tiny_sonar.py"


@pytest.fixture
def address(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_real_package_fetches_its_weights_and_writes_a_text_for_each_clip(tmp_path, address, monkeypatch):
    try:
        environment.install(installed := CACHE / "sonar")
    except Unavailable as error:
        pytest.skip(str(error))
    (folder := environment._folder()).mkdir()
    for name in ("python", "installed"):
        (folder / name).symlink_to(installed / name)
    tokens = len(train_pieces(tmp_path / "pieces.model", ENGLISH)) + CONTROLS
    subprocess.run([environment._python(folder), "-I", BUILD, tmp_path, address, str(tokens)], check=True)
    monkeypatch.setenv("FAIRSEQ2_USER_ASSET_DIR", str(tmp_path))
    clips = [np.random.default_rng(0).normal(0, 0.1, length).astype(np.float32) for length in (160_000, 10)]

    sonar = catalogue.load(RecogniserSpec, "sonar", Choices(device="cpu", threads=1))
    sonar.recognise([np.zeros(16_000, np.float32)], Request("te"))
    results = sonar.recognise([*clips, np.full(16_000, 0.1, np.float32)], Request("te", "en"))
    catalogue.unload_all()

    assert len(results) == 3 and results[0].text and set(results[0].text) <= set(ENGLISH + "⁇")
    assert {path.name for path in (folder / "weights").rglob("*.pt")} == {"encoder.pt", "decoder.pt"}
