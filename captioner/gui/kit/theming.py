"""Colours, fonts and the style sheet, in light and dark."""

import tomllib
from functools import cache
from string import Template
from typing import Any, cast

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from captioner.gui.kit.preferences import ThemeName
from captioner_resources import FOLDER

_SCHEMES = {"system": Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_ROLES = {
    "window": ("Window", "AlternateBase"),
    "surface": ("Base", "Button", "ToolTipBase", "Light"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "BrightText"),
    "muted": ("PlaceholderText",),
    "border": ("Mid", "Midlight", "Dark"),
    "accent": ("Highlight", "Accent", "Link", "LinkVisited"),
    "on_accent": ("HighlightedText",),
}
_MIN_POINTS = 10


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name: ThemeName = "system"
        self.text_percent = 100
        self.dark = False
        self._application = cast(QApplication, QApplication.instance())
        self._application.setStyle("Fusion")
        self._font = _interface_font()
        self._applied: tuple[bool, int] | None = None
        self._application.styleHints().colorSchemeChanged.connect(self._follow)

    @property
    def colours(self) -> dict[str, Any]:
        return colour_sets()["dark" if self.dark else "light"]

    def apply(self, name: ThemeName, text_percent: int | None = None) -> None:
        self.name, self.text_percent = name, text_percent or self.text_percent
        self._application.styleHints().setColorScheme(_SCHEMES[name])  # title bars and native dialogs follow
        self._follow()

    def _follow(self) -> None:
        system_dark = self._application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.dark = system_dark if self.name == "system" else self.name == "dark"
        if self._applied == (self.dark, self.text_percent):
            return
        self._applied = (self.dark, self.text_percent)
        font = QFont(self._font)
        font.setPointSizeF(max(font.pointSizeF(), _MIN_POINTS) * self.text_percent / 100)
        self._application.setStyleSheet("")  # Qt would restyle each widget once for every one of its ancestors
        self._application.setFont(font)
        self._application.setPalette(self._palette())
        self._application.setStyleSheet(self._sheet(font.pointSizeF()))
        self.changed.emit()

    def _palette(self) -> QPalette:
        palette = QPalette(QColor(self.colours["window"]))
        for name, roles in _ROLES.items():
            for role in roles:
                palette.setColor(QPalette.ColorRole[role], QColor(self.colours[name]))
        for role in _ROLES["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(self.colours["disabled"]))
        return palette

    def _sheet(self, points: float) -> str:
        scales = {"title": 1.7, "figure": 2.1, "heading": 1.15, "small": 0.9}
        return Template((FOLDER / "theme" / "style.qss").read_text(encoding="utf-8")).safe_substitute(
            self.colours | {f"{name}_size": f"{points * scale:.1f}pt" for name, scale in scales.items()},
            icons=(FOLDER / "theme" / ("dark" if self.dark else "light")).as_posix(),
        )


def _interface_font() -> QFont:
    """The system's font. Where that is only the generic fallback, Noto Sans matches its Indic companions better."""
    font = QApplication.font()
    if font.family() in ("Sans Serif", "Sans", "DejaVu Sans") and QFontDatabase.hasFamily("Noto Sans"):
        font.setFamily("Noto Sans")
    return font


@cache
def colour_sets() -> dict[str, dict[str, Any]]:
    return tomllib.loads((FOLDER / "theme" / "colours.toml").read_text(encoding="utf-8"))


@cache
def tinted_svg(name: str, tint: str) -> bytes:
    return (FOLDER / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", tint.encode())


@cache
def theme() -> Theme:
    return Theme()


def colour(name: str) -> QColor:
    return QColor(theme().colours[name])


def series_colour(index: int) -> QColor:
    """Tells speakers or systems apart, beside their names."""
    series = theme().colours["series"]
    return QColor(series[index % len(series)])
