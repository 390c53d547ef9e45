"""The address, models and key of an OpenAI-compatible service."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit

from captioner.domain.errors import CaptionerError, explain
from captioner.gui import kit
from captioner.storage import secrets
from captioner.storage.service import ServiceSettings, service_url


class ServiceCard(kit.Card):
    def __init__(self) -> None:
        super().__init__(
            "OpenAI-compatible service",
            "Speech or text is sent there only when you choose “service” as the model or the translator.",
        )
        saved, form = ServiceSettings.load(), kit.Form()
        self.url = form.add("Address", QLineEdit(saved.url, placeholderText="http://localhost:8000/v1"))
        self.speech_model = form.add("Speech model", QLineEdit(saved.speech_model, placeholderText="To recognise"))
        self.chat_model = form.add("Chat model", QLineEdit(saved.chat_model, placeholderText="To translate"))
        self.key = form.add("Key", QLineEdit(placeholderText="Kept in the system keyring, for this address alone"))
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.status = kit.label("", "muted", wrap=True)
        self.forget_key = kit.button("Forget key", partial(self._with_keyring, secrets.forget_key, "No key is kept."))
        buttons = kit.row(self.status, self.forget_key)
        buttons.setStretch(0, 1)
        self.body.addLayout(form)
        self.body.addLayout(buttons)
        for box in (self.url, self.speech_model, self.chat_model):
            box.editingFinished.connect(self._save)
        self.key.editingFinished.connect(self._save_key)

    def _save(self) -> None:
        try:
            ServiceSettings.change(
                speech_model=self.speech_model.text().strip(), chat_model=self.chat_model.text().strip()
            )
            self.url.setText(service_url(self.url.text()) if self.url.text().strip() else "")
            ServiceSettings.change(url=self.url.text())
            self.status.setText("Saved.")
        except (CaptionerError, OSError) as error:
            self.status.setText(explain(error))
        else:
            self._save_key()  # one that was typed before the address

    def _save_key(self) -> None:
        if key := self.key.text():
            self._with_keyring(lambda url: secrets.store_key(url, key), "The key is saved in the system keyring.")

    def _with_keyring(self, act: Callable[[str], None], success: str) -> None:
        def done(_: object) -> None:
            self.key.clear()
            self.status.setText(success)

        url = self.url.text()
        if not url.strip():
            self.status.setText("Give the service's address first.")
            return
        # A locked keyring waits for its password, which must not hold the window up.
        kit.in_background(self, lambda: act(service_url(url)), done, self.status.setText)
