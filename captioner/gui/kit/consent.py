"""Nothing is downloaded before the user has seen its purpose, size and licence."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from captioner.domain.events import Download, format_size
from captioner.gui.kit.controls import Action, label, named
from captioner.gui.kit.dialogs import Dialog
from captioner.gui.kit.feedback import Banner
from captioner.gui.kit.inventory import catalogue
from captioner.gui.kit.layouts import Card, row

_INSTEAD = 2


def ask(
    parent: QWidget | None,
    download: Download,
    answer: Callable[[bool], None],
    advice: str = "",
    instead: Action | None = None,
) -> QDialog | None:
    """`instead` is a third choice, which takes the place of an answer."""
    dialog = Dialog(parent, "Download this model?", "It is downloaded once. After that it works without a network.")
    dialog.setAccessibleDescription(f"{download}. {advice}".strip())
    entry = next((each for each in catalogue().models if each.is_called(download.name)), None)
    facts = Card(entry.name, entry.summary) if entry else Card(download.name)
    values = {"Size": format_size(download.size_bytes), "Licence": download.licence}
    if entry and entry.repo and not entry.by_id:
        values["From"] = f"{entry.repo} on Hugging Face"
    for name, value in values.items():
        facts.body.addLayout(row(label(name, "muted"), None, label(value, "strong")))
    dialog.body.addWidget(facts)
    if download.non_commercial:
        dialog.body.addWidget(warning := Banner(closable=False))
        warning.say("For non-commercial use only. Its licence does not allow paid work.", "warning")
    if advice:
        dialog.body.addWidget(label(advice, wrap=True))
    dialog.add_button("Not now", dialog.reject)
    if instead:
        dialog.add_button(instead[0], lambda: dialog.done(_INSTEAD))
    dialog.add_button("Download", dialog.accept, primary=True)
    # The question may interrupt typing, so a stray Enter or Space must not answer it.
    for button in dialog.findChildren(QPushButton):
        button.setAutoDefault(False)
        button.setDefault(False)
    named(facts, str(download)).setFocusPolicy(Qt.FocusPolicy.TabFocus)
    facts.setFocus()
    dialog.finished.connect(
        lambda result: instead[1]() if instead and result == _INSTEAD else answer(result == QDialog.DialogCode.Accepted)
    )
    dialog.present()
    return dialog
