"""Translation through the window, with real models."""

from captioner.gui import kit
from captioner.gui.live.page import IDLE
from tests.support.window import press

LONG = 400_000
GERMAN = {"model": "parakeet", "language": "en", "translate_to": "de", "translator": "t5-small"}


def test_a_recording_gets_subtitles_in_both_languages_and_the_editor_shows_both(threaded, window, qtbot, clip):
    page = window.go("files")
    page.choices.set_values(**GERMAN)
    kit.select(page.outputs.shown, "both")
    page.open_files([clip.path])
    qtbot.waitUntil(lambda: bool(page.queue.items))

    with qtbot.waitSignal(page.queue.drained, timeout=LONG):
        page.start_button.click()

    first = clip.path.with_suffix(".srt").read_text().split("\n\n")[0]
    assert "train" in first and "Zug" in first
    qtbot.waitUntil(lambda: "Zug" in page.preview.text.toPlainText())
    page.preview.edit_button.click()
    editor = window.page("editor")
    qtbot.waitUntil(lambda: editor.form.isVisible() and "Zug" in editor.form.translation.toPlainText(), timeout=LONG)
    assert "train" in editor.form.text.toPlainText()


def test_live_captions_are_followed_by_their_translation(threaded, window, qtbot, monkeypatch):
    page = window.go("live")
    monkeypatch.setattr(page.player, "play", lambda path: None)
    page.setup.choices.set_values(**GERMAN)

    press(page.empty, "Try a sample")
    qtbot.waitUntil(lambda: "kurze" in page.review.scrollback.toPlainText() or page.state == IDLE, timeout=LONG)

    text = page.review.scrollback.toPlainText()
    assert text.index("short recording") < text.index("kurze")
    if page.state != IDLE:
        page.start_button.click()
    qtbot.waitUntil(lambda: page.state == IDLE, timeout=LONG)
