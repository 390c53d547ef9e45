from pathlib import Path

import pytest
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from captioner.gui import kit
from captioner.gui.kit import dialogs


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QWidget())
    return widget


def test_a_tall_dialog_keeps_its_buttons_and_every_field_in_reach(parent, qtbot, monkeypatch):
    monkeypatch.setattr(dialogs, "usable_size", lambda window: QSize(640, 328))
    dialog = kit.Dialog(parent, "Tall", "A sentence that wraps.")
    fields = [QLineEdit() for _ in range(20)]
    dialog.body.addLayout(kit.column(*fields))
    done = dialog.add_button("Done", dialog.accept)
    with qtbot.waitActive(dialog):
        dialog.present()

    assert dialog.height() <= 328
    for control in (*fields, done):
        assert dialog.focusWidget() is control and not control.visibleRegion().isEmpty()
        qtbot.keyClick(control, Qt.Key.Key_Tab)


@pytest.mark.parametrize(("kind", "name"), [("SubRip (*.srt)", "typed.srt"), ("Text (*.txt)", "typed.txt")])
def test_the_save_dialog_itself_adds_the_suffix_so_that_it_asks_about_the_right_file(parent, tmp_path, kind, name):
    def answer():
        dialog = parent.findChild(QFileDialog)
        dialog.selectNameFilter(kind)
        dialog.filterSelected.emit(kind)
        dialog.findChild(QLineEdit, "fileNameEdit").setText("typed")
        dialog.accept()

    kit.Preferences.change(folder=str(tmp_path))
    QTimer.singleShot(0, parent, answer)

    assert kit.choose_save(parent, "Export", Path("talk.srt"), "SubRip (*.srt);;Text (*.txt)") == tmp_path / name
