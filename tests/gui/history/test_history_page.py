from captioner.gui import kit
from captioner.storage import history
from tests.support.editor import open_in, transcript_of
from tests.support.window import access_faults, press


def test_an_empty_history_says_what_will_be_there(threaded, window, qtbot):
    page = window.go("history")

    qtbot.waitUntil(page.empty.isVisible)
    assert access_faults(page) == []


def test_a_search_result_opens_in_the_editor_at_its_place(threaded, window, qtbot):
    history.record(transcript_of("Good morning.", "The budget is approved."), kind="live")
    history.record(transcript_of("Something else."))
    page, editor = window.go("history"), window.page("editor")

    qtbot.keyClicks(page.search, "BUDGET")
    qtbot.waitUntil(lambda: page.summary.text() == "Found in 1 entry")
    with qtbot.waitSignal(editor.space.opened):
        press(page, "Open in the editor")

    assert window.current == "editor" and editor.space.cue.text == "The budget is approved."


def test_deleting_the_open_document_closes_it_and_autosave_does_not_bring_it_back(threaded, window, qtbot, monkeypatch):
    editor = open_in(window, qtbot, history.record(transcript_of("Secret.")))
    editor.space.editor.set_text(0, "More secret.")
    page = window.go("history")
    qtbot.waitUntil(page.delete_button.isEnabled)

    for agreed in (False, True):
        assert len(history.entries()) == 1
        monkeypatch.setattr(kit, "confirm", lambda *arguments, agreed=agreed: agreed)
        press(page, "Delete")
    window.shut_down()

    assert history.entries() == [] and editor.space.cues == ()
