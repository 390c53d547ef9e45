"""Runs Captioner in a process that may take little memory and little processor time."""

import subprocess
import sys

_LIMITS = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, ({megabytes} << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, ({seconds},) * 2)
"""
_COMMAND = "from captioner.cli.main import run; sys.exit(run(sys.argv[1:]))"


def capped(*arguments, code=_COMMAND, megabytes=500, seconds=20):
    """The finished process of a command line, or of `code`, which finds the arguments in `sys.argv`."""
    program = _LIMITS.format(megabytes=megabytes, seconds=seconds) + code
    return subprocess.run([sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True)


def refusal(*arguments, **caps):
    """The message with which a command line is refused within the caps."""
    finished = capped(*arguments, **caps)
    assert finished.returncode in (1, 2), finished
    assert "MemoryError" not in finished.stderr
    assert "Traceback" not in finished.stderr
    return finished.stderr


def oversized(path, megabytes):
    """A file just past a limit, which takes no room on the disk."""
    with path.open("wb") as file:
        file.truncate((megabytes << 20) + 1)
    return path
