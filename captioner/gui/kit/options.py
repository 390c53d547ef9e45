"""A plugin's options as a form, and the values that the user has saved."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from captioner.gui.kit.controls import combo
from captioner.gui.kit.inventory import catalogue
from captioner.gui.kit.layouts import Form
from captioner.gui.kit.preferences import Preferences

if TYPE_CHECKING:
    from captioner.jobs.plugins import Option

# A password typed as an option lasts until the window closes; it is never written to the settings.
_secrets: dict[tuple[str, str], dict[str, Any]] = {}


def saved_options(kind: str, name: str) -> dict[str, Any]:
    return Preferences.load().plugin_options.get(kind, {}).get(name, {}) | _secrets.get((kind, name), {})


def save_options(kind: str, name: str, values: Mapping[str, Any], options: "Sequence[Option]") -> None:
    secret = {option.name for option in options if option.secret}
    _secrets[kind, name] = {key: value for key, value in values.items() if key in secret}
    stored = Preferences.load().plugin_options
    plain = {key: value for key, value in values.items() if key not in secret}
    Preferences.change(plugin_options=stored | {kind: stored.get(kind, {}) | {name: plain}})


def plugin_options(*kinds: str) -> dict[str, Any]:
    """The saved options of these kinds of plugin, as a job's `options`. Those that no longer exist are left out."""
    stored = Preferences.load().plugin_options
    names = {(kind, name) for kind in kinds for name in stored.get(kind, ())}
    known = {
        (kind, offer.name, each.name) for kind in kinds for offer in catalogue().offers(kind) for each in offer.options
    }
    return {
        f"{name}.{key}": value
        for kind, name in sorted(names)
        for key, value in saved_options(kind, name).items()
        if (kind, name, key) in known or not catalogue().plugins
    }


class OptionsForm(QWidget):
    """Values are passed on as they are typed, for the plugin to check, just as `--option` does."""

    changed = Signal()

    def __init__(self, options: "Sequence[Option]", values: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self._options = options
        self.controls: dict[str, QComboBox | QLineEdit] = {}
        form = Form(self)
        for option in options:
            control = self._control(option, (values or {}).get(option.name))
            form.add(option.name.replace("_", " ").capitalize(), control, option.description)
            self.controls[option.name] = control

    def values(self) -> dict[str, Any]:
        """Those that differ from the defaults."""
        given = {
            name: control.currentData() if isinstance(control, QComboBox) else control.text().strip() or None
            for name, control in self.controls.items()
        }
        return {each.name: given[each.name] for each in self._options if given[each.name] not in (None, each.default)}

    def _control(self, option: "Option", value: Any) -> QComboBox | QLineEdit:
        items = {"On": True, "Off": False} if option.type == "boolean" else {str(each): each for each in option.choices}
        if items:
            unset = {"Automatic": None} if option.default is None else {}
            box = combo({**unset, **items}, option.default if value is None else value)
            box.currentIndexChanged.connect(self.changed)
            return box
        edit = QLineEdit("" if value is None else str(value))
        edit.setPlaceholderText("Automatic" if option.default in (None, "") else str(option.default))
        if option.secret:
            edit.setEchoMode(QLineEdit.EchoMode.Password)
        edit.editingFinished.connect(self.changed)
        return edit
