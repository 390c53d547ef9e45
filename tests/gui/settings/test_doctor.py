from PySide6.QtWidgets import QApplication, QLabel

from captioner.extension.registry import registry
from captioner.gui.settings.doctor import DoctorCard
from tests.support.window import access_faults


def test_settings_lists_what_the_checks_find_with_problems_first(qtbot, window, threaded, add_plugin):
    registry().add("broken", lambda: 1 / 0, "broken-package")
    page = window.go("settings")
    card = page.findChild(DoctorCard)

    with qtbot.waitSignal(card.runner.finished):
        card.run_button.click()
    card.copy_button.click()

    assert any("remove the package broken-package" in label.text() for label in card.findChildren(QLabel))
    assert QApplication.clipboard().text().startswith("problem: Plugins: The plugin broken failed")
    assert access_faults(page) == []
