"""A dialog that asks for a few values and stays open, saying why, if they will not do."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from captioner.domain.errors import explain
from captioner.gui import kit


def ask(
    parent: QWidget, title: str, text: str, fields: Mapping[str, QWidget], action: str, act: Callable[[], object]
) -> kit.Dialog:
    """A field whose label is empty takes the whole width."""
    dialog, form, problem = kit.Dialog(parent, title, text), kit.Form(), kit.Banner(closable=False)

    def finish() -> None:
        try:
            act()
        except Exception as error:
            problem.say(explain(error), "error")
        else:
            dialog.accept()

    for label, widget in fields.items():
        if label:
            form.add(label, widget)
        else:
            form.addRow(widget)
    dialog.setMinimumWidth(540)
    dialog.body.addWidget(kit.boxed(form))
    dialog.body.addWidget(problem)
    dialog.add_button("Cancel", dialog.reject)
    dialog.add_button(action, finish, primary=True)
    dialog.present()
    first = next(iter(fields.values()))
    controls = (each for each in (first, *first.findChildren(QWidget)) if each.focusPolicy() & Qt.FocusPolicy.TabFocus)
    next(controls, first).setFocus()
    return dialog
