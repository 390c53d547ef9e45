from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QPushButton

from captioner.editing.editor import Editor
from captioner.gui import kit
from captioner.gui.editor.cue_model import Column
from tests.support.editor import cue, editor_of, keys, many_cues, open_in, texts, three_cues
from tests.support.window import access_faults, open_dialog, press


def test_one_key_plays_the_next_doubtful_word_and_typing_replaces_it(page, qtbot):
    keys(page, "F8")
    start, end = page.space.playback.passage
    assert page.form.text.textCursor().selectedText() == "moon" and start < 2600 < 3000 < end

    qtbot.keyClicks(page.form.text, "noon")
    keys(page, "F8")
    assert (page.space.row, page.form.text.textCursor().selectedText()) == (2, "Ana")
    keys(page, "Ctrl+K")

    assert texts(page)[0] == "The train leaves at noon."
    assert page.space.cues[0].words[-1].start_ms == 2600
    qtbot.waitUntil(lambda: page.review.doubts.text() == "No doubtful words" and page.keeper.state == "Saved")
    assert Editor.open(page.space.editor.saver.path).cues == page.space.cues


def test_a_problem_shows_while_typing_and_a_key_fixes_it(page, qtbot):
    keys(page, "Down", "Return")
    qtbot.keyClicks(page.form.text, " You will need it later.")

    assert [problem.rule for problem in page.review.problems] == ["line-length", "reading-speed"]
    keys(page, "Ctrl+.")
    keys(page, "Ctrl+.")

    assert page.form.text.text == texts(page)[1] == "Please keep your ticket.\nYou will need it later."
    assert page.review.problems == []


def test_the_everyday_edits_work_from_the_keyboard_while_typing_and_all_undo(page, qtbot):
    keys(page, "Return", "Home", "Ctrl+Right", "Ctrl+Right", "Ctrl+Return")
    assert texts(page)[:2] == ["The train", "leaves at moon."]
    keys(page, "Ctrl+Up")
    assert texts(page)[:2] == ["The train leaves", "at moon."]
    keys(page, "Alt+Down", "Ctrl+M")
    assert texts(page)[2] == "Please keep your ticket.\nMind the gap, says Ana."
    keys(page, "Alt+W", "Alt+A")
    assert (page.space.cue.start_ms, page.space.cue.end_ms) == (5040, 11_360)
    keys(page, "Alt+Left", "F9")
    qtbot.keyClicks(page.form.text, "[bell] ")
    assert (texts(page)[2], page.form.text.text) == ("[bell]", "[bell] ")
    keys(page, "Alt+Up", "Esc", "Del")
    assert texts(page)[:2] == ["The train leaves", "[bell]"]

    keys(page, "Return", *["Ctrl+Z"] * 8)
    assert page.space.cues == three_cues()
    keys(page, "Ctrl+Y")
    assert texts(page)[0] == "The train"


def test_text_with_emoji_and_unbreakable_spaces_is_split_at_the_cursor(page, qtbot):
    keys(page, "Return")
    page.form.text.setPlainText("😀😀😀😀 a 10\xa0km b c")
    keys(page, "Ctrl+End", "Left", "Left", "Left", "Ctrl+Return")

    assert texts(page)[:2] == ["😀😀😀😀 a 10\xa0km", "b c"]


def test_clicking_a_word_plays_it(page, qtbot):
    cell = page.table.visualRect(page.table.rows.index(1, Column.TEXT))
    x = cell.left() + 9 + page.table.fontMetrics().horizontalAdvance("Please ke")

    qtbot.mouseClick(page.table.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(x, cell.center().y()))

    assert (page.space.row, page.space.playback.passage) == (1, (5280, 5920))


def test_a_typed_time_applies_to_its_own_cue_and_a_wrong_one_is_explained(page, qtbot):
    for typed in ("3.9", "soon"):
        page.space.select(0)
        page.form.end.setFocus()
        page.form.end.selectAll()
        qtbot.keyClicks(page.form.end, typed)
        page.form.end.clearFocus() if typed == "soon" else keys(page, "Alt+Down")

    assert [one.end_ms for one in page.space.cues] == [3900, 7000, 11_400]
    assert "not a time" in page.banner.text and page.form.end.text() == "00:03.900"


def test_find_steps_through_the_matches_and_replaces_one_or_all(page, qtbot):
    keys(page, "Ctrl+H")
    qtbot.keyClicks(page.find_bar.wanted, "the")
    keys(page, "Return", "Return")
    assert (page.space.row, page.find_bar.result.text()) == (2, "2 of 2")

    page.find_bar.new.setText("that")
    press(page.find_bar, "Replace")
    assert texts(page)[::2] == ["The train leaves at moon.", "Mind that gap, says Ana."]
    press(page.find_bar, "Replace all")
    assert texts(page)[0] == "that train leaves at moon."


def test_speakers_are_set_renamed_and_shown_to_viewers(page, qtbot):
    for rows, name in (([0, 1], "One"), ([2], "Two")):
        page.space.select(rows[0], rows)
        qtbot.keyClicks(page.form.speaker.lineEdit(), f"{name}\r")
    page.run("Speakers…")
    dialog = open_dialog(qtbot, page)
    dialog.findChildren(QLineEdit)[1].setText("<b>Ana</b>")
    press(dialog, "Show the name")
    press(dialog, "Rename")

    assert [one.speaker for one in page.space.cues] == ["One", "One", "<b>Ana</b>"]
    assert [one.text for one in page.picture.cues] == ["[<b>Ana</b>] Mind the gap, says Ana."]


def test_the_shift_dialog_stays_open_until_the_time_will_do(page, qtbot):
    page.run("Shift…")
    dialog = open_dialog(qtbot, page)
    for amount in ("-60", "1,5"):
        assert dialog.isVisible() and access_faults(dialog) == []
        dialog.findChild(QLineEdit).setText(amount)
        press(dialog, "Shift")

    assert [one.start_ms for one in page.space.cues] == [2500, 6500, 10_500]


def test_both_texts_of_a_translation_are_edited_and_exported_as_shown(threaded, window, qtbot, tmp_path, monkeypatch):
    page = open_in(window, qtbot, editor_of(cue("Hello.", 0, translation="Hallo"), translated_to="de").save())
    monkeypatch.setattr(kit, "choose_save", lambda parent, title, suggested, kinds: tmp_path / suggested.name)

    page.form.translation.select(5, 5)
    qtbot.keyClicks(page.form.translation, "!")
    qtbot.keyClick(page.transport.shows, Qt.Key.Key_End)
    page.run("SRT…")

    qtbot.waitUntil(lambda: "Exported" in page.banner.text)
    assert page.picture.cues[0].text == "Hello.\nHallo!"
    assert "Hello.\nHallo!" in (tmp_path / "Untitled.de.srt").read_text()
    assert not page.table.isColumnHidden(Column.TRANSLATION)


def test_every_control_is_named_and_no_command_fails_on_an_empty_document(page, qtbot, monkeypatch):
    for chooser in ("choose_save", "choose_file", "choose_files"):
        monkeypatch.setattr(kit, chooser, lambda *arguments: [])
    keys(page, "Ctrl+A", "Del")
    assert page.space.cues == () and access_faults(page) == []

    for name in sorted(page.commands, key=lambda name: name.startswith("Close")):
        page.space.editor.delete(range(len(page.space.cues)))
        page.run(name)
        assert "Something went wrong" not in page.banner.text, name
        page.tasks.runner.cancel()

    assert page.empty.isVisible()


def test_a_translation_is_typed_in_and_split_from_the_keyboard(threaded, window, qtbot):
    first = cue("Mind the gap and stand back.", 0, translation="Achtung Lücke und bitte treten Sie zurück.")
    page = open_in(window, qtbot, editor_of(first, cue("Thanks.", 5000), translated_to="de").save())

    keys(page, "Return", "Home", "Ctrl+Right", "Ctrl+Right", "Ctrl+Return", "F7")
    assert [one.translation for one in page.space.cues] == ["Achtung Lücke", "und bitte treten Sie zurück.", None]

    keys(page, "Esc", "End")
    assert [problem.rule for problem in page.review.problems if not problem.fix] == ["untranslated"]


def test_each_menu_has_a_key_of_its_own(page):
    opened = []
    for button in page.findChildren(QPushButton):
        if menu := button.menu():
            opened.append(button.shortcut().toString())
            assert menu.actions()

    keys_in_use = {key.toString() for key, _ in page.shortcuts}
    assert len(set(opened) - keys_in_use - {""}) == len(opened) == 6


def test_the_selection_stays_at_its_time_when_all_cues_are_cut_again(threaded, window, qtbot):
    page = open_in(window, qtbot, editor_of(*many_cues(30)).save())
    page.space.select(20)
    word = page.space.cue.words[0]

    page.space.editor.change("Halve", page.space.cues[::2])

    assert page.space.cue.words[0] == word
