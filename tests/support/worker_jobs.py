"""Small jobs for tests of the worker, which imports them by name."""

import faulthandler
import os
import signal
import subprocess
import sys
import threading
import time

from captioner.domain.errors import Cancelled, CaptionerError
from captioner.domain.events import Download, Notice, Progress, emit

_loaded = []


def count_runs():
    _loaded.append(None)
    return len(_loaded)


def chatter(steps):
    for step in range(1, steps + 1):
        emit(Progress("Counting", step, steps))
    emit(Notice("తెలుగు <b>done</b>"))
    return steps


def refuse():
    raise CaptionerError("No. Try another.")


def unpicklable():
    return threading.Lock()


def forever():
    while True:
        emit(Progress("Working", 1, 4))
        time.sleep(0.01)


def stuck():
    """Never reports again, and has a process of its own."""
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    emit(Notice(f"{os.getpid()} {child.pid}"))
    time.sleep(120)


def die(number):
    faulthandler.disable()
    signal.raise_signal(number)


def download(licence="MIT"):
    emit(Download("owner/model", 2_500_000_000, licence))
    return "downloaded"


def do_without():
    try:
        return download()
    except Cancelled:
        emit(Notice("carrying on"))
        return "did without"


def steered(signal):
    emit(Notice("waiting"))
    return signal.wait(60)


def fetch_model(model, default="parakeet"):
    from captioner.jobs.models import download_model

    download_model(model or default)
    return model
