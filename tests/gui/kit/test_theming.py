import pytest
from PySide6.QtGui import QColor, QIcon, QTextLayout
from PySide6.QtWidgets import QApplication

from captioner.gui import kit
from captioner.gui.kit.theming import colour_sets
from captioner_resources import FOLDER


def contrast(first, second):
    def luminance(name):
        linear = [
            part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in QColor(name).getRgbF()
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("name", ["light", "dark"])
def test_text_stands_out_from_every_background(name):
    colours = colour_sets()[name]
    inks = [colours[ink] for ink in ("text", "muted", "accent", "success", "warning", "error")] + colours["series"]
    pairs = [(ink, colours[paper]) for ink in inks for paper in ("window", "rail", "surface", "raised", "accent_soft")]
    pairs += [
        (colours[ink], colours[f"{kind}_soft"]) for kind in ("success", "warning", "error") for ink in (kind, "text")
    ]
    pairs += [(colours["on_accent"], colours[paper]) for paper in ("accent", "accent_hover")]

    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []
    assert contrast(colours["outline"], colours["surface"]) >= 3


@pytest.mark.parametrize("name", ["dark", "light"])
def test_icons_take_the_themes_colour(name):
    kit.theme().apply(name)

    assert kit.icon("stop").pixmap(48, 48).toImage().pixelColor(24, 24) == QColor(colour_sets()[name]["text"])
    assert "$" not in QApplication.instance().styleSheet().partition("*/")[2]


def test_every_icon_draws_something():
    for path in (FOLDER / "icons").glob("*.svg"):
        picture = QIcon(kit.icon(path.stem)).pixmap(24, 24).toImage()
        assert any(picture.pixelColor(x, y).alpha() for x in range(24) for y in range(24)), path.name


def test_telugu_is_shaped_with_no_missing_glyph():
    kit.theme().apply("light")
    text = "శ్రీకృష్ణ"
    layout = QTextLayout(text, QApplication.font())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()

    glyphs = [index for run in layout.glyphRuns() for index in run.glyphIndexes()]

    assert all(glyphs) and 0 < len(glyphs) < len(text)
