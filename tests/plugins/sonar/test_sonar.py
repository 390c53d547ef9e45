"""The real server script and process, with stand-ins for the packages of SONAR's environment."""

import json
import sys

import numpy as np
import psutil
import pytest

from captioner.domain.choices import Choices
from captioner.domain.errors import Cancelled, CaptionerError
from captioner.domain.events import Download, Progress, listening
from captioner.extension import RecogniserSpec, Request
from captioner.models import catalogue
from captioner_plugins.sonar import environment

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="SONAR has no build for Windows")

TORCH = """
import numpy, types
float32, device, cuda = "float32", str, types.SimpleNamespace(is_available=lambda: False)
frombuffer = numpy.frombuffer
"""
SONAR = """
import json
class SpeechToTextModelPipeline:
    def __init__(self, **given):
        print("noise on standard output")
        self.given = given
    def predict(self, clips, target_lang):
        assert target_lang != "deu_Latn", "out of memory"
        return [json.dumps([self.given, clip.shape, round(float(clip[0, 0]), 3), target_lang]) for clip in clips]
"""
CLIPS = [np.full(16_000, 0.5, np.float32), np.full(10, 0.25, np.float32)]


@pytest.fixture
def python(tmp_path, monkeypatch):
    """A `python -m venv` that copies itself, whose pip notes what it is asked for."""
    for name, code in {"torch.py": TORCH, "sonar/inference_pipelines/speech.py": SONAR}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(code)
    (script := tmp_path / "python").write_text(
        f"""#!/bin/sh
        case "$2" in
            venv) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;;
            pip) echo "$@" >> '{tmp_path}/asked'; [ ! -e '{tmp_path}/pip' ] || . '{tmp_path}/pip' ;;
            *) shift; PYTHONPATH='{tmp_path}' exec '{sys.executable}' -P "$@" ;;
        esac"""
    )
    script.chmod(0o755)
    monkeypatch.setattr(environment, "_base_python", lambda: str(script))
    monkeypatch.setattr(environment, "check_space", lambda *_: None)
    catalogue.unload_all()
    yield tmp_path
    catalogue.unload_all()


def load():
    return catalogue.load(RecogniserSpec, "sonar", Choices())


def test_it_is_set_up_once_after_its_licence_is_shown_and_gets_each_clip(python, events):
    first, second = (json.loads(result.text) for result in load().recognise(CLIPS, Request("te", "en")))
    catalogue.unload_all()
    load()

    (download,) = (event for event in events if isinstance(event, Download))
    assert "non-commercial" in str(download)
    assert (python / "asked").read_text().count("sonar-space==") == 1
    assert first[0]["encoder"] == "sonar_speech_encoder_tel"
    assert first[0]["decoder"] == first[0]["tokenizer"] == "text_sonar_basic_decoder"
    assert (first[1:], second[1:]) == ([[1, 16_000], 0.5, "eng_Latn"], [[1, 4000], 0.25, "eng_Latn"])


def test_silence_is_not_sent(python):
    results = load().recognise([np.zeros(16_000, np.float32), CLIPS[0]], Request("te", "en"))

    assert [bool(result.text) for result in results] == [False, True]


def test_a_crash_is_explained_and_the_next_request_starts_it_again(python):
    sonar = load()

    with pytest.raises(CaptionerError, match="out of memory"):
        sonar.recognise(CLIPS, Request("te", "de"))

    assert "tel_Telu" in sonar.recognise(CLIPS, Request("te"))[0].text


def test_its_process_ends_when_it_is_unloaded(python):
    pid = load()._process.pid

    catalogue.unload_all()

    assert not psutil.pid_exists(pid)


def test_a_set_up_that_fails_or_is_cancelled_does_not_count_as_done(python):
    def cancel(event):
        if event == Progress("Installing SONAR"):
            raise Cancelled

    (python / "pip").write_text("echo 'ERROR: no network'; exit 1")
    with pytest.raises(CaptionerError, match="no network"):
        load()
    (python / "pip").write_text("exec sleep 600")
    with listening(cancel), pytest.raises(Cancelled):
        load()

    assert environment.Environment().locate() is None
