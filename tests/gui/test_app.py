import json
import subprocess
import sys

import pytest

INFERENCE = {"torch", "transformers", "openvino", "onnxruntime", "ctranslate2", "captioner_plugins"}
SLOW_TO_IMPORT = {"numpy", "scipy", "av", "sounddevice", "huggingface_hub", "PySide6.QtMultimedia"}


def probe(*arguments):
    command = [sys.executable, "-m", "tests.support.window_probe", *map(str, arguments)]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert finished.returncode == 0, finished.stderr
    assert "Traceback" not in finished.stderr
    return json.loads(finished.stdout)


def test_the_window_opens_light_and_never_imports_an_inference_library():
    report = probe()

    assert report["visible"] and report["title"] == "Live – Captioner"
    assert not report["broken"]
    assert "PySide6.QtWidgets" in report["at_start"]
    assert not SLOW_TO_IMPORT & set(report["at_start"])
    assert not INFERENCE & set(report["in_the_end"])


def test_a_subtitle_file_on_the_command_line_opens_in_the_editor_despite_damaged_settings(tmp_path, home):
    (subtitles := tmp_path / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    (home / "config").mkdir()
    (home / "config" / "window.json").write_text("{")

    assert probe(subtitles)["title"] == "Editor – Captioner"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_there_is_a_sentence_and_no_abort(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)

    finished = subprocess.run([sys.executable, "-m", "captioner"], capture_output=True, text=True, timeout=120)

    assert finished.returncode == 1 and finished.stderr.startswith("The window cannot be opened")
