import pytest

from captioner.gui import kit
from captioner.gui.kit import consent
from captioner.gui.shell import Shell
from captioner.worker import lanes
from tests.support.window import ThreadWorker


@pytest.fixture(autouse=True)
def workers(qapp, home):
    """Workers last for one test, like the home folder that they know."""
    yield
    if kit.catalogue.cache_info().currsize:
        kit.catalogue().stop()
        kit.catalogue().blockSignals(True)
    kit.catalogue.cache_clear()
    lanes.close_all()


@pytest.fixture
def threaded(monkeypatch):
    """Jobs run on threads of this process, where they see the test's plugins and patches."""
    monkeypatch.setattr(lanes, "Worker", ThreadWorker)


@pytest.fixture
def window(request, qtbot, monkeypatch):
    """The main window, on screen. Downloads are accepted unless the test also uses `asking`."""
    if "threaded" in request.fixturenames:
        request.getfixturevalue("threaded")
    if "asking" not in request.fixturenames:
        monkeypatch.setattr(consent, "ask", lambda parent, download, answer, instead: answer(True))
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
