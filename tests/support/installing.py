"""Installing the example plugins, and running a Captioner that is installed somewhere else."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

PROJECT = Path(__file__).parents[2]
EXAMPLES = PROJECT / "docs" / "example-plugin"


def run(*command, cwd=None, **variables):
    """The standard output of a command that must succeed."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_examples(target, source=EXAMPLES):
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", target, source)
    return target


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.2)
    return result


@contextmanager
def window_of(program, *files):
    """The program on a virtual screen of its own. Yields its process and a function that runs xdotool there."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"], stdout=subprocess.PIPE) as screen:
        environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}

        def xdotool(*arguments):
            return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True).stdout

        process = psutil.Popen([program, *files], env=environment, cwd=Path(program).parent)
        try:
            wait_for(lambda: process.poll() is not None or xdotool("search", "--onlyvisible", "--name", "Captioner"))
            assert process.poll() is None, "the window did not open"
            yield process, xdotool
        finally:
            process.terminate()
            process.wait(30)
            screen.terminate()
