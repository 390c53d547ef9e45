"""Adjusts the look of the captions. Each change shows at once and is kept."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QPushButton, QSpinBox, QWidget

from captioner.gui import kit
from captioner.gui.live.look import LINES, OUTLINES, PRESETS, SIZES, Look


class LookDialog(kit.Dialog):
    def __init__(self, parent: QWidget, look: Look, change: Callable[[dict[str, Any]], Look]) -> None:
        super().__init__(parent, "Caption appearance")
        self._look, self._apply = look, change
        self.preset = kit.combo({"Your own": None} | {name: name for name in PRESETS})
        self.preset.activated.connect(lambda _: self._change(**PRESETS.get(self.preset.currentData(), {})))
        self.family = kit.combo({"The system's": ""} | {name: name for name in QFontDatabase.families()})
        self.family.setSizeAdjustPolicy(self.family.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.family.activated.connect(lambda _: self._change(font=self.family.currentData()))
        self.bold = QCheckBox("Bold")
        self.bold.clicked.connect(lambda on: self._change(bold=on))
        self.numbers = {
            "size": self._spin("size", SIZES, " px"),
            "lines": self._spin("lines", LINES, ""),
            "outline": self._spin("outline", OUTLINES, " px"),
            "opacity": self._spin("opacity", range(101), "%"),
        }
        self.colours = {"text": self._swatch("text", "Text"), "background": self._swatch("background", "Background")}
        names = {"size": "Size", "lines": "Lines", "outline": "Outline", "opacity": "Background opacity"}
        self.body.addWidget(kit.field("High-contrast preset", self.preset))
        self.body.addLayout(kit.row(*self.colours.values()))
        self.body.addLayout(font := kit.row(kit.field("Font", self.family)))
        font.setStretch(0, 1)
        font.addWidget(self.bold, 0, Qt.AlignmentFlag.AlignBottom)
        self.body.addLayout(kit.row(*(kit.field(names[key], box) for key, box in self.numbers.items())))
        self.add_button("Done", self.accept, primary=True)
        self._show()

    def _spin(self, key: str, values: range, suffix: str) -> QSpinBox:
        box = QSpinBox(minimum=values[0], maximum=values[-1], suffix=suffix)
        box.setKeyboardTracking(False)
        box.setSingleStep(5 if key == "opacity" else 1)
        box.valueChanged.connect(lambda value: self._change(**{key: value}))
        return box

    def _swatch(self, key: str, name: str) -> QPushButton:
        def choose() -> None:
            colour = QColorDialog.getColor(QColor(getattr(self._look, key)), self, f"{name} colour")
            if colour.isValid():
                self._change(**{key: colour.name()})

        return kit.button(f"{name} colour…", choose)

    def _change(self, **changes: Any) -> None:
        self._look = self._apply(changes)
        self._show()

    def _show(self) -> None:
        kit.select(self.preset, self._look.preset)
        kit.select(self.family, self._look.font)
        self.bold.setChecked(self._look.bold)
        for key, box in self.numbers.items():
            with QSignalBlocker(box):
                box.setValue(getattr(self._look, key))
        for key, swatch in self.colours.items():
            patch = QPixmap(44, 32)
            patch.fill(Qt.GlobalColor.transparent)
            with QPainter(patch) as painter:
                painter.fillRect(0, 0, 32, 32, kit.colour("muted"))
                painter.fillRect(2, 2, 28, 28, QColor(getattr(self._look, key)))
            swatch.setIcon(QIcon(patch))
            swatch.setIconSize(patch.size() / 2)
            swatch.setAccessibleDescription(getattr(self._look, key))
