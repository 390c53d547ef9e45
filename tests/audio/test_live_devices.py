import json
import signal
import subprocess
import sys

import pytest

from tests.support.live import Running
from tests.support.pulse import sound_server
from tests.support.speech import silence, speak, write_wav


@pytest.fixture
def server():
    with sound_server() as server:
        yield server


@pytest.fixture
def say(server, tmp_path):
    return lambda text, into: server.play(
        write_wav(tmp_path / "say.wav", silence(0.3), speak(text), silence(0.3)), into
    )


def captioner(env, *arguments):
    return subprocess.run([sys.executable, "-m", "captioner", *arguments], env=env, capture_output=True, text=True)


def test_devices_lists_the_microphone_and_the_system_audio(server):
    found = json.loads(captioner(server.env, "devices", "--json").stdout)["devices"]

    assert {"name": "Headset", "kind": "microphone", "default": True} in found
    assert [device["default"] for device in found if device["kind"] == "system"] == [False, True]


def test_with_no_microphone_the_remedy_is_named_and_system_audio_is_not_used_instead(server):
    server.unplug()

    done = captioner(server.env, "live")

    assert done.returncode == 1
    assert done.stderr.startswith("No microphone was found. Plug one in")


def test_the_microphone_is_you_and_system_audio_is_them(server, say):
    with Running("--input", "both", env=server.env) as live:
        live.wait_until(lambda: live.of_type("listening"))
        say("The train leaves at noon.", "room")
        say("Please keep your ticket.", "speakers")
        live.wait_until(lambda: "ticket" in live.text("Them"))
        live.process.send_signal(signal.SIGINT)

        assert live.ended() == 0
    assert "leaves at noon" in live.text("You")
    assert "keep your ticket" in live.text("Them")
    assert "ticket" not in live.text("You")


def test_an_unplugged_microphone_is_reported_marked_and_taken_up_again(server, say, tmp_path):
    with Running("-o", tmp_path / "out.srt", env=server.env) as live:
        live.wait_until(lambda: live.of_type("listening"))
        say("The train leaves at noon.", "room")
        server.unplug()
        live.wait_until(lambda: any("Headset is disconnected" in line for line in live.messages))
        say("Nobody should hear this.", "speakers")
        server.plug_in()
        live.wait_until(lambda: "Listening to Headset." in live.messages)
        say("Please keep your ticket.", "room")
        live.wait_until(lambda: "ticket" in live.text())
        live.process.send_signal(signal.SIGTERM)

        assert live.ended() == 0
    gap = max(live.of_type("gap"), key=lambda gap: gap["end"] - gap["start"])
    finals = live.of_type("final")
    assert "leaves at noon" in live.text()
    assert "nobody" not in live.text()
    assert finals[0]["end"] <= gap["start"] < gap["end"] - 1 < finals[-1]["start"]
    assert "not captioned" in " ".join((tmp_path / "out.srt").read_text().split())


@pytest.mark.slow
def test_two_microphones_can_be_open_at_once(server, say):
    server.control("load-module", "module-remap-source", "master=speakers.monitor", "source_name=second")
    with Running("--input", "Headset", "--input", "second", env=server.env) as live:
        live.wait_until(lambda: live.of_type("listening"))
        say("The train leaves at noon.", "room")
        say("Please keep your ticket.", "speakers")
        live.wait_until(lambda: "ticket" in live.text("Them") and "noon" in live.text("You"))

    assert not any("disconnected" in line for line in live.messages)


@pytest.mark.slow
@pytest.mark.parametrize(("source", "into"), [("system", "speakers"), ("microphone", "room")])
def test_captions_outlast_a_restart_of_the_sound_server(server, say, source, into):
    with Running("--input", source, env=server.env) as live:
        live.wait_until(lambda: live.of_type("listening"))
        server.stop()
        live.wait_until(lambda: any("disconnected" in line for line in live.messages))
        server.start()
        live.wait_until(lambda: any(line.startswith("Listening to") for line in live.messages))
        say("Please keep your ticket.", into)
        live.wait_until(lambda: "ticket" in live.text())

    assert live.of_type("gap")
