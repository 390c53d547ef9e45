from PySide6.QtWidgets import QAbstractButton, QLabel

from captioner.gui import kit
from tests.support.installing import install_examples


def test_plugins_from_another_package_appear_in_the_window(request, qtbot, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install_examples(tmp_path / "site"))  # workers inherit the path
    page = request.getfixturevalue("window").go("plugins")

    qtbot.waitUntil(lambda: kit.catalogue().loaded)

    shown = {label.text() for label in page.findChildren(QLabel)}
    assert {"captioner-examples", "numbers", "loudness", "phrasebook", "mask"} <= shown
    assert "Options of mask" in {button.accessibleName() for button in page.findChildren(QAbstractButton)}
    assert kit.ModelBox().findData("loudness") >= 0
