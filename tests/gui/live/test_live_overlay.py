import pytest
import regex
import shiboken6
from PySide6.QtCore import QPoint, Qt, QVariantAnimation

from captioner.domain.live import Enriched, Final, Level, Partial, Utterance
from captioner.domain.live_roll import Roll
from captioner.domain.text import split_words
from captioner.domain.transcript import Segment
from captioner.gui import kit
from captioner.gui.live.captions import CaptionView
from captioner.gui.live.look import PRESETS, Look

SCRIPTS = {
    "te": "రైలు మధ్యాహ్నం బయలుదేరుతుంది. ప్రయాణం ముగిసే వరకు మీ టికెట్ ఉంచుకోండి.",
    "ar": "يغادر القطار عند الظهر. يرجى الاحتفاظ بتذكرتك حتى نهاية الرحلة الطويلة.",
    "zh": "火车中午出发。请保留您的车票，直到旅程结束，谢谢您的合作。",
}


def final(text, source=None):
    return Final(Segment(0, 1, text), source)


@pytest.fixture
def page(window):
    return window.go("live")


@pytest.fixture
def displays(page):
    page.displays.overlay_action.setChecked(True)
    page.displays.overlay.resize(420, page.displays.overlay.height())
    return page.displays


def test_lines_roll_up_whole_and_never_come_back_down(displays):
    band, before = displays.overlay.spoken, []
    for number in range(40):
        for event in (Partial("a long guess that wraps"), Partial(""), final(f"word{number}")):
            displays.hear(event)
            words = [int(found) for line in band.lines for found in regex.findall(r"\d+", line)]
            assert words[:1] >= before[:1] or not words
            before = words or before

    assert len(band.lines) <= 3
    assert before[-1] == 39


@pytest.mark.parametrize("language", SCRIPTS)
def test_other_scripts_wrap_between_whole_words_or_characters(displays, language):
    displays.change({"lines": 8})
    displays.overlay.resize(300, displays.overlay.height())
    displays.hear(final(SCRIPTS[language]))

    lines = displays.overlay.spoken.lines
    assert len(lines) > 1
    assert [word for line in lines for word in split_words(line)] == split_words(SCRIPTS[language])


def test_the_overlay_is_dragged_and_resized_and_that_is_remembered(displays, qtbot):
    overlay = displays.overlay

    def drag(start, by):
        qtbot.mousePress(overlay, Qt.MouseButton.LeftButton, pos=start)
        qtbot.mouseMove(overlay, start + by)
        qtbot.mouseRelease(overlay, Qt.MouseButton.LeftButton, pos=start)

    before = overlay.pos()
    drag(overlay.rect().center(), QPoint(-30, -300))
    assert overlay.pos() == before + QPoint(-30, -300)
    drag(overlay.rect().bottomRight() - QPoint(2, 2), QPoint(80, 90))

    look = Look.load()
    assert (look.width, look.lines, look.position) == (500, 5, (overlay.x(), overlay.y()))
    assert overlay.height() == overlay.height_for(5)


def test_the_tray_menu_gets_a_click_through_overlay_back(page, displays):
    (action,) = (each for each in page.tray.menu.actions() if "clicks through" in each.text())
    wanted = Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint

    for through in (True, False):
        action.trigger()
        flags = displays.overlay.windowFlags()
        assert bool(flags & Qt.WindowType.WindowTransparentForInput) == through
        assert flags & wanted == wanted
        assert displays.overlay.isVisible()


def test_a_preset_is_painted_at_once_and_remembered(displays):
    dialog = displays.adjust()
    kit.select(dialog.preset, "Yellow on blue")
    dialog.preset.activated.emit(dialog.preset.currentIndex())
    dialog.numbers["size"].setValue(44)

    image = displays.overlay.grab().toImage()
    colours = {image.pixelColor(x, y).name() for x in range(0, image.width(), 2) for y in range(0, image.height(), 2)}
    assert {PRESETS["Yellow on blue"]["text"], PRESETS["Yellow on blue"]["background"]} <= colours
    assert (Look.load().preset, Look.load().size) == ("Yellow on blue", 44)
    dialog.accept()
    assert displays.overlay.spoken.lines == []


def test_full_screen_shows_both_languages_and_escape_closes_it(page, qtbot):
    page.displays.show_room()
    page.displays.hear(final("Hello."))
    page.displays.hear(Enriched(0, (Segment(0, 1, "Hello.", translation="Hallo."),)))

    room = page.displays.room
    assert room.isFullScreen()
    assert (room.spoken.lines, room.translated.lines) == (["Hello."], ["Hallo."])
    qtbot.keyClick(room, Qt.Key.Key_Escape)
    assert not room.isVisible()


def test_each_turn_starts_a_labelled_paragraph_and_old_captions_fade():
    now = [0]
    roll = Roll(lambda: now[0])
    for event in (final("Hi.", "You"), Utterance(0, 1, 0, "You"), Partial("Hello", "Them"), final("Bye", "You")):
        roll.add(event)

    assert [paragraph.text for paragraph in roll.spoken] == ["You: Hi.", "Them: Hello", "You: Bye"]
    now[0] = 60
    assert roll.add(Level(-90))
    assert not roll.spoken


def test_speakers_and_punctuation_reach_the_overlay_without_disturbing_later_words(displays):
    displays.overlay.resize(2_000, displays.overlay.height())
    for at, text in enumerate(["is it", "ready", "not yet", "oh", "well"]):
        displays.hear(Final(Segment(at, at + 1, text)))
    displays.hear(Enriched(0, (Segment(0, 2, "Is it ready?", speaker="Ann"), Segment(2, 3, "Not yet.", speaker="Bo"))))
    displays.hear(Enriched(3, (Segment(3, 4, "Oh.", speaker="Bo"),)))

    assert displays.overlay.spoken.lines == ["Ann: Is it ready? Bo: Not yet. Oh. well"]


def test_the_overlay_makes_room_for_a_translation_only_when_one_comes(displays):
    height = displays.overlay.height()
    displays.hear(final("Hello."))
    displays.hear(Enriched(0, (Segment(0, 1, "Hello."),)))
    assert displays.overlay.height() == height

    displays.hear(Enriched(0, (Segment(0, 1, "Hello.", translation="Hallo."),)))
    assert displays.overlay.height() > height


def test_a_roll_ends_with_its_view(qapp):
    view = CaptionView(Look())
    rolls = view.findChildren(QVariantAnimation)
    shiboken6.delete(view)

    assert [shiboken6.isValid(roll) for roll in rolls] == [False, False]
