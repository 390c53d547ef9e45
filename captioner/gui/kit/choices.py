"""The choices of a job that recognises speech."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QWidget

from captioner.domain.errors import explain
from captioner.gui.kit import dialogs, quick_start
from captioner.gui.kit.boxes import LanguageBox, ModelBox
from captioner.gui.kit.controls import button, combo, label, select
from captioner.gui.kit.feedback import Banner
from captioner.gui.kit.inventory import catalogue
from captioner.gui.kit.layouts import Form, field, row
from captioner.gui.kit.options import plugin_options
from captioner.gui.kit.preferences import Preferences, machine_choices
from captioner.storage.vocabulary import parse_vocabulary, read_vocabulary

ALL = ("model", "language", "translate_to", "translator", "vocabulary", "speakers", "options")

_IN_VIEW = {"language": "Spoken language", "translate_to": "Translate into", "model": "Model"}
_MOST_SPEAKERS = 12
_UNLABELLED, _ANY_NUMBER = -1, 0


class ChoicesForm(QWidget):
    """The common choices in a row and the rest behind a button. With `remember`, they are kept for next time."""

    changed = Signal()

    def __init__(self, fields: Collection[str] = ALL, remember: str | None = None, columns: int = 3) -> None:
        super().__init__()
        self._fields, self._remember = fields, remember
        self._rest: dict[str, Any] = {"translator": None, "vocabulary": (), "speakers": False, "speaker_count": None}
        self._setting = False
        self.model, self.language, self.translate_to = ModelBox(), LanguageBox(), LanguageBox("No translation")
        self.more_button = button("More…", self._ask_more, icon="settings", name="More choices")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(10)
        shown = [name for name in _IN_VIEW if name in fields]
        for index, name in enumerate(shown):
            grid.addWidget(field(_IN_VIEW[name], getattr(self, name)), *divmod(index, columns))
            grid.setColumnStretch(index % columns, 1)
            getattr(self, name).changed.connect(self._on_change)
        if set(self._rest) & set(fields):
            place = (0, len(shown)) if len(shown) <= columns else divmod(len(shown), columns)
            grid.addWidget(self.more_button, *place, Qt.AlignmentFlag.AlignBottom)
        self._set(Preferences.load().forms.get(remember, {}) if remember else {})
        catalogue().changed.connect(self._name_stand_in)

    def values(self) -> dict[str, Any]:
        """The keywords of a job."""
        values = self._own_values() | machine_choices()
        if "translate_to" in self._fields and not values["translate_to"]:
            values.pop("translator", None)
        if "model" in values and not values["model"]:
            values["model"] = quick_start.stand_in(values)
        return values | {"options": plugin_options("recogniser", "translator", "enricher")}

    def set_values(self, **values: Any) -> None:
        self._set(values)
        self._on_change()

    def _own_values(self) -> dict[str, Any]:
        values = {name: getattr(self, name).value for name in _IN_VIEW} | self._rest
        return {name: value for name, value in values.items() if name.replace("_count", "s") in self._fields}

    def _set(self, values: dict[str, Any]) -> None:
        self._setting = True
        for name, value in values.items():
            if name in _IN_VIEW:
                getattr(self, name).set_value(value)
            elif name in self._rest:
                self._rest[name] = tuple(value) if name == "vocabulary" else value
        self._setting = False
        count = sum(bool(self._rest[name]) for name in ("translator", "vocabulary", "speakers"))
        self.more_button.setText(f"More ({count})…" if count else "More…")
        self._name_stand_in()

    def _name_stand_in(self) -> None:
        name = quick_start.stand_in(self._own_values())
        self.model.setItemText(0, f"Automatic ({name} for now)" if name else "Automatic")

    def _on_change(self) -> None:
        if self._setting:
            return
        self._name_stand_in()
        if self._remember:
            with suppress(OSError):  # a full disk must not stand in the way of the job
                Preferences.change(forms=Preferences.load().forms | {self._remember: self._own_values()})
        self.changed.emit()

    def _ask_more(self) -> None:
        dialog = MoreChoices(self, self._fields, self._rest)
        dialog.accepted.connect(lambda: self.set_values(**dialog.values()))
        dialog.present()


class MoreChoices(dialogs.Dialog):
    def __init__(self, parent: QWidget, fields: Collection[str], values: dict[str, Any]) -> None:
        super().__init__(parent, "More choices")
        self.setMinimumWidth(520)
        counts = {f"Label {count} speakers": count for count in range(2, _MOST_SPEAKERS + 1)}
        self.speakers = combo({"No labels": _UNLABELLED, "Label them, however many": _ANY_NUMBER} | counts)
        select(self.speakers, values["speaker_count"] or (_ANY_NUMBER if values["speakers"] else _UNLABELLED))
        self.translator = ModelBox("translator")
        self.translator.set_value(values["translator"])
        self.vocabulary = QPlainTextEdit(placeholderText="Names and terms to favour, one a line", tabChangesFocus=True)
        self.vocabulary.setPlainText("\n".join(values["vocabulary"]))
        self.vocabulary.setMaximumHeight(130)
        self._problem = Banner()
        self.body.addLayout(form := Form())
        if "speakers" in fields:
            form.add("Speakers", self.speakers)
        if "translator" in fields:
            form.add("Translator", self.translator)
        if "vocabulary" in fields:
            form.add("Vocabulary", self.vocabulary)
            form.addRow("", row(button("Add terms from a file…", self._load_terms, flat=True), None))
        if "options" in fields:
            self.body.addWidget(
                label("A model's own options, such as its beams, are on the Plugins page.", "muted", True)
            )
        self.body.addWidget(self._problem)
        self.add_button("Cancel", self.reject)
        self.add_button("Done", self._finish, primary=True)

    def values(self) -> dict[str, Any]:
        count = self.speakers.currentData()
        return {
            "translator": self.translator.value,
            "vocabulary": parse_vocabulary(self.vocabulary.toPlainText()),
            "speakers": count != _UNLABELLED,
            "speaker_count": count if count > 0 else None,
        }

    def _load_terms(self) -> None:
        if path := dialogs.choose_file(self, "Vocabulary", "Text (*.txt *.csv *.tsv);;All files (*)"):
            try:
                self.vocabulary.appendPlainText("\n".join(read_vocabulary(path)))
            except Exception as error:
                self._problem.say(explain(error), "error")

    def _finish(self) -> None:
        try:
            self.values()
        except Exception as error:
            self._problem.say(explain(error), "error")
        else:
            self.accept()
