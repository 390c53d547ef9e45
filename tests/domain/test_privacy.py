"""No dependency reports home."""

import os
import subprocess
import sys

import pytest

from captioner.domain.privacy import _SWITCHES

# Every way out is recorded and then refused, so nothing is sent even where telemetry is on.
WATCHED = """
import os, sys

def refuse(event, arguments):
    if event in ("urllib.Request", "socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os.write(1, b"tried the network\\n")
        raise OSError("no network")

sys.addaudithook(refuse)
"""


def run(script, tmp_path, *arguments):
    environment = {name: value for name, value in os.environ.items() if name not in (*_SWITCHES, "CI")}
    from huggingface_hub.constants import HF_HUB_CACHE

    environment |= {"HOME": str(tmp_path), "HF_HUB_CACHE": HF_HUB_CACHE}
    return subprocess.check_output([sys.executable, "-c", WATCHED + script, *arguments], env=environment, text=True)


def test_without_our_switches_openvino_would_report(tmp_path):
    assert "tried the network" in run("import openvino", tmp_path)


def test_transcribing_touches_no_network_and_leaves_no_consent_file(tmp_path, clip):
    import captioner

    captioner.transcribe(clip.path)
    printed = run("import captioner; print(captioner.transcribe(sys.argv[1]).text)", tmp_path, clip.path)

    assert "ticket" in printed
    assert "tried the network" not in printed
    assert not (tmp_path / "intel").exists()


@pytest.mark.parametrize("switch", ["OPENVINO_TELEMETRY_OPTOUT", "NNCF_CI", "ORT_DISABLE_TELEMETRY"])
def test_the_switches_are_set_before_any_library_is_imported(tmp_path, switch):
    script = f"import captioner; print(os.environ['{switch}'], {{'openvino', 'onnxruntime'}} & set(sys.modules))"

    assert run(script, tmp_path) == "1 set()\n"
