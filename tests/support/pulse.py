"""A PulseAudio server of the test's own, with a microphone and loudspeakers that can be fed and unplugged."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest


class Server:
    def __init__(self, folder):
        self._socket = folder / "socket"
        (folder / ".asoundrc").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")
        caches = {"XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))}
        own = {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), "XDG_CONFIG_HOME": str(folder)}
        self.env = os.environ | caches | own | {"PULSE_SERVER": f"unix:{self._socket}"}

    def start(self):
        modules = [
            f"module-native-protocol-unix socket={self._socket} auth-anonymous=1",
            "module-null-sink sink_name=room rate=44100 norewinds=1",
            "module-null-sink sink_name=speakers rate=48000 norewinds=1",
        ]
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", *(f"--load={each}" for each in modules)]
        self._process = subprocess.Popen(command, env=self.env, stderr=subprocess.DEVNULL)
        while subprocess.run(["pactl", "set-default-sink", "speakers"], env=self.env, capture_output=True).returncode:
            assert self._process.poll() is None, "PulseAudio did not start"
            time.sleep(0.05)
        self.plug_in()

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def plug_in(self):
        details = ("master=room.monitor", "source_name=mic", "source_properties=device.description=Headset")
        self._microphone = self.control("load-module", "module-remap-source", *details)
        self.control("set-default-source", "mic")

    def unplug(self):
        self.control("unload-module", self._microphone)

    def play(self, path, into):
        """`into` is "room", which the microphone hears, or "speakers"."""
        subprocess.run(["paplay", "-d", into, path], env=self.env, check=True)

    def control(self, *arguments):
        done = subprocess.run(["pactl", *arguments], env=self.env, check=True, capture_output=True, text=True)
        return done.stdout.strip()


@contextmanager
def sound_server():
    if not shutil.which("pulseaudio"):
        pytest.skip("needs PulseAudio")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        server = Server(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()
