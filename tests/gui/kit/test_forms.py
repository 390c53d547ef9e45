import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLineEdit

from captioner.domain.choices import Choices
from captioner.gui import kit
from captioner.gui.kit.progress import time_left
from tests.support.window import access_faults, open_dialog, press


@pytest.fixture
def form(qtbot, threaded):
    qtbot.addWidget(form := kit.ChoicesForm(remember="test"))
    form.show()
    return form


def test_an_untouched_form_leaves_everything_to_captioner(form):
    assert Choices(**form.values()) == Choices()


def test_choices_are_remembered_for_next_time(form, qtbot):
    form.language.setFocus()
    qtbot.keyClicks(form.language, "Telu")
    form.set_values(translate_to="en", model="owner/model")
    press(form, "More choices")
    more = open_dialog(qtbot, form)
    more.vocabulary.setPlainText("Guntur, Nellore\n\nGuntur")
    more.speakers.setCurrentText("Label 3 speakers")
    more.translator.set_value("nllb")
    assert not access_faults(more)
    press(more, "Done")
    kit.Preferences.change(device="cpu", threads=1)

    qtbot.addWidget(again := kit.ChoicesForm(remember="test"))

    assert Choices(**again.values()) == Choices(
        "owner/model", "te", "en", "nllb", ("Guntur", "Nellore"), True, 3, "cpu", 1
    )
    assert again.more_button.text() == "More (3)…"


def test_a_remembered_translator_is_left_out_when_nothing_is_translated(form):
    form.set_values(translator="nllb")

    assert Choices(**form.values()).translator is None


def test_a_form_gives_only_the_fields_that_it_shows(qtbot, threaded):
    qtbot.addWidget(form := kit.ChoicesForm(fields=("language",)))

    assert set(form.values()) == {"language", "device", "threads", "options"}


def test_the_chosen_model_survives_the_arrival_of_the_catalogue(form, qtbot):
    form.set_values(model="whisper-tiny")

    qtbot.waitUntil(lambda: kit.catalogue().loaded)

    assert form.model.findData("parakeet") > 0
    assert form.model.currentData() == form.values()["model"] == "whisper-tiny"
    assert "non-commercial" in form.model.itemText(form.model.findData("seamless"))


@pytest.mark.parametrize(("choice", "model"), [("Use this model", "owner/name"), ("Cancel", None)])
def test_any_other_model_can_be_named(form, qtbot, choice, model):
    qtbot.keyClick(form.model, Qt.Key.Key_End)
    dialog = open_dialog(qtbot, form)
    dialog.findChild(QLineEdit).setText(" owner/name ")

    press(dialog, choice)

    assert form.values()["model"] == form.model.currentData() == model


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Space])
def test_a_button_answers_to_the_keyboard(qtbot, key):
    pressed = []
    qtbot.addWidget(button := kit.button("Go", lambda: pressed.append(key)))

    qtbot.keyClick(button, key)

    assert pressed == [key]


def test_a_path_may_be_pasted_with_quotes(qtbot, tmp_path):
    qtbot.addWidget(picker := kit.PathPicker("Reference"))
    assert picker.path is None

    picker.edit.setText(f' "{tmp_path / "a b.txt"}" ')

    assert picker.path == tmp_path / "a b.txt"


def test_users_text_is_never_read_as_markup(qtbot):
    text = "<img src=x> a & b"

    assert QTextDocumentFragment.fromHtml(kit.plain_tip(text)).toPlainText() == text
    for label in (kit.label(text), kit.ElidedLabel(text), kit.Badge(text)):
        assert (label.text(), label.textFormat()) == (text, Qt.TextFormat.PlainText)


@pytest.mark.parametrize(
    ("seconds", "text"), [(1, "5 s left"), (42, "40 s left"), (58, "1 min left"), (3599, "1 h 0 min left")]
)
def test_the_time_left_is_rounded(seconds, text):
    assert time_left(seconds) == text
