import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from captioner.domain.live import Enriched, Final, Gap, Level, Listening, Partial, Trouble, Utterance
from captioner.domain.transcript import Segment, spread_words
from captioner.gui import kit
from captioner.gui.live.page import IDLE, LISTENING, PAUSED
from captioner.gui.live.settings import settings_card
from captioner.storage import history
from captioner.storage.folders import data_folder
from captioner.storage.sessions import Session, SessionSettings
from tests.support.live import SENTENCES, Script
from tests.support.speech import write_wav
from tests.support.window import access_faults


def final(text, second=0):
    return Final(Segment.of(spread_words(text.split(), 1000 * second, 1000 * second + 900), "en"))


def say(page, text, second=0):
    page.runner.heard.emit(final(text, second))
    page.runner.heard.emit(Utterance(1000 * second, 1000 * second + 900, 250))


@pytest.fixture
def page(window):
    """As if a session were running."""
    page = window.go("live")
    page.runner.heard.emit(Listening(("Headset",)))
    return page


def test_the_sample_is_captioned_by_the_real_model_and_exported(window, qtbot, monkeypatch, tmp_path):
    page = window.go("live")
    monkeypatch.setattr(page.player, "play", lambda path: None)
    monkeypatch.setattr(kit, "choose_save", lambda *_: tmp_path / "session.srt")
    assert access_faults(page) == []

    page.empty.buttons[2].click()
    qtbot.waitUntil(lambda: "short recording" in page.review.scrollback.toPlainText())
    if page.state == LISTENING:
        page.start_button.click()
    qtbot.waitUntil(lambda: page.state == IDLE)
    with qtbot.waitSignal(page.review.exporter.finished):
        page.review.export_button.click()

    assert "short recording" in " ".join((tmp_path / "session.srt").read_text().split())
    assert [entry.path for entry in history.entries()] == [page.review.entry]
    assert access_faults(page) == []


def test_a_session_is_paused_resumed_and_recognised_again(threaded, window, qtbot, add_plugin, tmp_path):
    add_plugin(script := Script(SENTENCES[:1], pause_s=0.2))
    page = window.go("live")
    page.setup.choices.set_values(model="script")
    kit.select(page.setup.keep, "sound")
    page.runner.heard.connect(lambda event: isinstance(event, Listening) and page.pause_button.click())

    page.start(write_wav(tmp_path / "talk.wav", script.audio))
    qtbot.waitUntil(lambda: page.state == PAUSED)
    assert page.pause_button.text() == "Resume"
    page.pause_button.click()
    qtbot.waitUntil(lambda: page.state == IDLE)
    with qtbot.waitSignal(page.review.improver.finished) as second:
        page.review.improve_button.click()

    assert second.args[0].text == script.text
    assert len(history.entries()) == 2


def test_a_call_is_captioned_from_both_sides_on_the_overlay(window, monkeypatch):
    page, started = window.go("live"), []
    monkeypatch.setattr(page.runner, "start", lambda job, **keywords: started.append(keywords["source"]))

    page.empty.buttons[1].click()

    assert started == ["both"]
    assert page.displays.overlay.isVisible()


def test_a_missing_device_is_explained_and_the_page_is_ready_again(threaded, window, qtbot):
    page = window.go("live")
    page.setup.source.addItem("Gone", "An unplugged headset")
    kit.select(page.setup.source, "An unplugged headset")

    with qtbot.waitSignal(page.runner.failed):
        page.start_button.click()

    assert "An unplugged headset" in page.banner.text
    assert (page.state, page.start_button.text()) == (IDLE, "Start")


def test_an_interrupted_session_is_offered_when_the_page_opens(window, qtbot):
    Session(data_folder("sessions", "abcd.0-0")).record(final("Words before the crash"))

    page = window.go("live")

    qtbot.waitUntil(lambda: "interrupted session" in page.banner.text)
    assert [entry.name for entry in history.entries()] == ["abcd"]


def test_the_scrollback_shows_partials_translations_gaps_and_timings_as_plain_text(page):
    say(page, "<b>One</b> two.")
    for event in (final("Three", 2), Partial("four"), Gap(3_000, 4_000), Partial("five", "Them")):
        page.runner.heard.emit(event)
    page.runner.heard.emit(Enriched(0, (Segment(0, 900, "<b>One</b> two.", speaker="Ann", translation="Eins zwei."),)))
    page.review.timings.click()

    assert page.review.scrollback.toPlainText().splitlines() == [
        "0:00\tAnn: <b>One</b> two.  (0.9 s spoken, 0.2 s of inference)",
        "→ Eins zwei.",
        "0:02\tThree four",
        "0:03\t[1.0 s not captioned: no sound from the device]",
        "\tThem: five",
    ]


def test_the_scrollback_holds_still_at_a_search_match_until_the_reader_returns(page, qtbot):
    view, bar = page.review.scrollback, page.review.scrollback.verticalScrollBar()
    for second in range(80):
        say(page, "A needle here." if second == 30 else f"Line {second}.", second)
    qtbot.waitUntil(lambda: bar.value() == bar.maximum() > 0)

    qtbot.keyClicks(page.review.query, "NEEDLE")
    place = view.cursorRect()
    say(page, "More words.", 81)
    page.runner.heard.emit(Enriched(2_000, (Segment(2_000, 2_900, "Line 2.", translation="Zeile 2."),)))

    assert (view.textCursor().selectedText(), view.cursorRect()) == ("needle", place)
    assert view.viewport().rect().contains(place)
    page.review.latest_button.click()
    say(page, "And more.", 82)
    qtbot.waitUntil(lambda: bar.value() == bar.maximum())
    qtbot.keyClicks(page.review.query, "s")
    assert page.review.outcome.text() == "No match"


def test_trouble_shows_on_the_page_and_the_overlay_until_it_is_over(page):
    page.displays.overlay_action.setChecked(True)
    page.runner.heard.emit(Level(-15))
    page.runner.heard.emit(Trouble("device", "Headset is disconnected."))

    assert page.meters.bars[None].value() == 45
    assert page.troubles.text == page.displays.overlay.status == "Headset is disconnected."
    assert access_faults(page) == []
    page.runner.heard.emit(Trouble("device", "Listening to Headset.", over=True))
    assert (page.troubles.text, page.displays.overlay.status) == ("", "Listening")
    page.runner.heard.emit(Partial("Hello"))
    assert page.displays.overlay.status == ""


def test_the_retention_setting_is_stored(qtbot):
    qtbot.addWidget(card := settings_card())

    qtbot.keyClick(card.findChild(QComboBox), Qt.Key.Key_Down)

    assert SessionSettings.load().retention_days == 1
