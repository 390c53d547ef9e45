"""The Live card of the Settings page."""

from PySide6.QtWidgets import QWidget

from captioner.gui import kit
from captioner.storage.sessions import SessionSettings

_SPANS = {"Until I delete them": None, "For a day": 1, "For a week": 7, "For 30 days": 30, "For a year": 365}


def settings_card() -> QWidget:
    card = kit.Card("Live sessions", "Only you can read them. The sound is kept only when you ask for it.")
    days = SessionSettings.load().retention_days
    box = kit.combo(_SPANS if days in _SPANS.values() else _SPANS | {f"For {days} days": days}, days)
    box.activated.connect(lambda _: SessionSettings.change(retention_days=box.currentData()))
    card.body.addLayout(form := kit.Form())
    form.add("Keep sessions", box, "Older ones are deleted, with their sound, whenever Captioner or a session starts.")
    return card
