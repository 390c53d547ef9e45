"""Against `transformers serve`, on this computer."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import captioner
from captioner.domain.choices import Choices
from captioner.extension import TranslatorSpec
from captioner.models import catalogue, hub
from captioner_plugins.service.client import Service
from tests.support.service import use_memory_keyring

pytestmark = pytest.mark.slow

SPEECH_MODEL, CHAT_MODEL = "openai/whisper-tiny", "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def url():
    for name in (SPEECH_MODEL, CHAT_MODEL):
        hub.fetch(name)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", "--host", "127.0.0.1", "--port", str(port)]
    server = subprocess.Popen([*command, "--device", "cpu"], env=os.environ | {"HF_HUB_OFFLINE": "1"})
    try:
        while not any(link.status == "LISTEN" for link in psutil.Process(server.pid).net_connections()):
            assert server.poll() is None
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        for process in (*psutil.Process(server.pid).children(recursive=True), server):
            process.kill()
        server.wait()


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    use_memory_keyring(monkeypatch)


def test_a_real_server_recognises_speech(url, clip):
    options = {"url": url, "speech_model": SPEECH_MODEL}

    transcript = captioner.transcribe(clip.path, model="service", language="en", options=options)

    assert "keep your ticket until the end" in transcript.text.lower()
    assert 200 < transcript.words[0].start_ms < transcript.words[-1].end_ms < transcript.duration_ms


def test_a_real_server_answers_as_the_same_model_does_here(url):
    served = catalogue.load(TranslatorSpec, "service", Choices(options={"url": url, "chat_model": CHAT_MODEL}))
    local = catalogue.load(TranslatorSpec, CHAT_MODEL, Choices(device="cpu"))

    (translation,) = served.translate(["Good morning."], "en", "fr")

    assert translation
    assert [translation] == local.translate(["Good morning."], "en", "fr")
    assert Service(url).chat("Tell a long story.", CHAT_MODEL, max_tokens=3).truncated
