from PySide6.QtCore import Qt

from captioner.gui.settings.service import ServiceCard
from captioner.storage.secrets import service_key
from captioner.storage.service import ServiceSettings
from tests.support.service import use_memory_keyring


def enter(qtbot, box, text):
    box.setText(text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def test_the_address_goes_to_the_settings_and_the_key_to_the_keyring(qtbot, monkeypatch):
    use_memory_keyring(monkeypatch)
    qtbot.addWidget(card := ServiceCard())

    enter(qtbot, card.url, "not an address")
    assert (ServiceSettings.load().url, "not a web address" in card.status.text()) == ("", True)
    enter(qtbot, card.key, "secret")
    enter(qtbot, card.url, "https://service.invalid")
    qtbot.waitUntil(lambda: not card.key.text())

    assert ServiceSettings.load().url == "https://service.invalid/v1"
    assert service_key("https://service.invalid/v1") == "secret"
    assert "secret" not in ServiceSettings.path().read_text()
    card.forget_key.click()
    qtbot.waitUntil(lambda: service_key("https://service.invalid") is None)
