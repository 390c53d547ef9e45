"""Nothing is downloaded before the user has seen its size and licence."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from captioner.domain.events import Download, format_size
from captioner.gui.kit.controls import label
from captioner.gui.kit.dialogs import Dialog
from captioner.gui.kit.feedback import Banner
from captioner.gui.kit.layouts import Card, row


def ask(parent: QWidget | None, download: Download, answer: Callable[[bool], None]) -> QDialog | None:
    dialog = Dialog(parent, "Download this model?", "It is downloaded once. After that it works without a network.")
    dialog.setAccessibleDescription(str(download))
    facts = Card(download.name)
    for name, value in (("Size", format_size(download.size_bytes)), ("Licence", download.licence)):
        facts.body.addLayout(row(label(name, "muted"), None, label(value, "strong")))
    dialog.body.addWidget(facts)
    if download.non_commercial:
        dialog.body.addWidget(warning := Banner(closable=False))
        warning.say("For non-commercial use only. Its licence does not allow paid work.", "warning")
    dialog.add_button("Not now", dialog.reject)
    dialog.add_button("Download", dialog.accept, primary=True).setFocus()
    dialog.finished.connect(lambda result: answer(result == QDialog.DialogCode.Accepted))
    dialog.present()
    return dialog
