"""How long the window takes to appear, timed from outside. Needs Xvfb and xdotool.

xvfb-run -a python -m tests.benchmarks.window
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 7


def seconds_until(title, process, started):
    search = ["xdotool", "search", "--onlyvisible", "--name", title]
    while subprocess.run(search, capture_output=True).returncode:
        if process.poll() is not None:
            sys.exit("The window closed before it was seen.")
        time.sleep(0.02)
    return time.perf_counter() - started


def start_once(home):
    started = time.perf_counter()
    environment = os.environ | {"CAPTIONER_HOME": home, "QT_QPA_PLATFORM": "xcb"}
    with subprocess.Popen([sys.executable, "-m", "captioner"], env=environment) as process:
        try:
            return seconds_until("Captioner", process, started), seconds_until("^Live", process, started)
        finally:
            process.terminate()


def main():
    with tempfile.TemporaryDirectory() as home:
        runs = [start_once(home) for _ in range(RUNS)]
    for name, times in zip(("on screen", "first page built"), zip(*runs, strict=True), strict=True):
        print(f"{name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s, of {RUNS} starts")


if __name__ == "__main__":
    main()
