import gc
import os
from functools import partial

import pytest

from captioner.extension.registry import registry
from captioner.gui import kit
from captioner.gui.kit import consent
from captioner.gui.shell import Shell
from captioner.worker import lanes
from tests.support.leftovers import clear_away
from tests.support.window import ThreadWorker

os.environ.setdefault("QT_LOGGING_RULES", "qt.multimedia.*=false")

PATIENCE_MS = 120_000


@pytest.fixture(autouse=True)
def clean_slate(qapp, home):
    """Every test starts alike, and fails if anything of it could reach the next."""
    kit.theme().apply("system", 100)
    gc.freeze()  # collecting and searching then cover only what the test made
    yield
    try:
        faults = clear_away()
    finally:
        gc.unfreeze()
    assert faults == []


@pytest.fixture
def qtbot(qtbot):
    """Waits are long enough for a busy machine, and a widget lasts until it is closed at the end."""
    for name in ("waitUntil", "waitSignal", "waitSignals", "waitCallback", "waitExposed", "waitActive"):
        setattr(qtbot, name, partial(getattr(qtbot, name), timeout=PATIENCE_MS))
    kept, add, until = [], qtbot.addWidget, qtbot.waitUntil
    # pytest-qt takes None for success, which is meant for functions that assert. A lambda cannot.
    qtbot.waitUntil = lambda check, **how: until(partial(_truth, check), **how)
    qtbot.addWidget = lambda widget, **how: kept.append(widget) or add(widget, **how)
    return qtbot


def _truth(check):
    return bool(check()) if getattr(check, "__name__", "") == "<lambda>" else check()


@pytest.fixture
def threaded(monkeypatch):
    """Jobs run on threads of this process, where they see the test's plugins and patches."""
    registry()  # or two threads might each make one
    monkeypatch.setattr(lanes, "Worker", ThreadWorker)


@pytest.fixture
def window(request, qtbot, monkeypatch):
    """The main window, on screen. Downloads are accepted unless the test also uses `asking`."""
    if "threaded" in request.fixturenames:
        request.getfixturevalue("threaded")
    if "asking" not in request.fixturenames:
        monkeypatch.setattr(consent, "ask", lambda parent, download, answer, *more: answer(True))
    shell = Shell()
    qtbot.addWidget(shell, before_close_func=Shell.shut_down)
    shell.resize(1280, 720)
    with qtbot.waitExposed(shell):
        shell.show()
    shell.activateWindow()
    return shell


@pytest.fixture
def asking():
    """The window asks before a download, as it does for users."""
