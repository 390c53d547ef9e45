from PySide6.QtWidgets import QApplication

from captioner.gui import kit
from captioner.gui.shell import Shell


def test_the_theme_changes_at_once_and_is_kept(threaded, window, qtbot):
    page = window.go("settings")
    assert not page.banner.text

    page.theme.setCurrentText("Dark")
    assert window.grab().toImage().pixelColor(640, 4).lightness() < 50

    kit.theme().apply("light")
    qtbot.addWidget(Shell(), before_close_func=Shell.shut_down)
    assert kit.theme().dark


def test_text_can_be_made_larger(threaded, window):
    page, before = window.go("settings"), QApplication.font().pointSizeF()

    page.text_size.setCurrentText("Largest")

    assert page.theme.font().pointSizeF() == 1.5 * before


def test_the_device_and_threads_reach_jobs(threaded, window):
    page = window.go("settings")

    page.device.setCurrentText("Processor")
    page.threads.setCurrentText("1")

    assert kit.machine_choices() == {"device": "cpu", "threads": 1}
