import pytest
from PySide6.QtWidgets import QLabel

from captioner.gui import kit
from tests.support import option_plugin
from tests.support.window import access_faults, open_dialog, press


@pytest.fixture
def page(add_plugin, threaded, window, qtbot):
    add_plugin(option_plugin, "toys")
    add_plugin(option_plugin.Broken(), "broken")
    page = window.go("plugins")
    qtbot.waitUntil(lambda: any(card.isVisible() for card in page.findChildren(kit.Card)))
    return page


def test_a_broken_plugin_comes_first_with_its_error_and_the_rest_are_listed(page):
    cards = [" ".join(label.text() for label in card.findChildren(QLabel)) for card in page.findChildren(kit.Card)]

    assert "broken" in cards[0] and "Failed to load" in cards[0] and "No module named 'missing'" in cards[0]
    assert any("A <b>toy</b>" in card for card in cards)


def test_options_are_checked_by_the_plugin_and_then_reach_jobs(page, qtbot):
    press(page, "Options of toy")
    dialog = open_dialog(qtbot, page)
    controls = dialog.form.controls
    assert not access_faults(dialog)

    controls["beam_width"].setText("0")
    press(dialog, "Save")
    qtbot.waitUntil(lambda: "greater than or equal to 1" in dialog.problem.text)
    assert kit.plugin_options("recogniser") == {}

    controls["beam_width"].setText("8")
    controls["shout"].setCurrentText("On")
    controls["mood"].setCurrentText("loud")
    controls["token"].setText("hunter2")
    with qtbot.waitSignal(dialog.accepted):
        press(dialog, "Save")

    qtbot.addWidget(form := kit.ChoicesForm())
    assert form.values()["options"] == {
        "toy.beam_width": "8",
        "toy.shout": True,
        "toy.mood": "loud",
        "toy.token": "hunter2",
    }
    assert "hunter2" not in kit.Preferences.path().read_text()


def test_the_options_of_a_plugin_that_has_gone_do_not_break_jobs(page):
    kit.Preferences.change(plugin_options={"recogniser": {"gone": {"a": 1}, "toy": {"old": 1, "size": "large"}}})

    options = kit.plugin_options("recogniser")

    assert options["toy.size"] == "large"
    assert not {"gone.a", "toy.old"} & set(options)


def test_a_plugin_installed_meanwhile_is_found_without_a_restart(window, qtbot, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    page = window.go("plugins")
    qtbot.waitUntil(lambda: kit.catalogue().loaded)
    (record := tmp_path / "toys-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: toys\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[captioner]\ntoys = tests.support.option_plugin\n")

    press(page, "Look again")

    qtbot.waitUntil(lambda: any(label.text() == "toy" for label in page.findChildren(QLabel)))
