"""The check that ends every test of the window does find what it is there for."""

from PySide6.QtCore import QTimer, QVariantAnimation
from PySide6.QtWidgets import QWidget
from pytestqt.exceptions import capture_exceptions

from captioner.gui import kit
from tests.support.leftovers import clear_away


def test_an_animation_without_a_parent_is_found_even_at_rest():
    widget = QWidget()
    widget.animation, widget.timer = QVariantAnimation(), QTimer(widget)

    assert clear_away() == ["a QVariantAnimation outlived the window; its parent is None"]


def test_a_delayed_call_is_found_unless_it_ends_with_a_widget():
    widget = QWidget()
    QTimer.singleShot(600_000, widget, lambda: widget.update())
    QTimer.singleShot(600_000, lambda: widget.update())

    assert clear_away() == ["a QTimer outlived the window; its parent is None"]


def test_a_connection_that_outlives_its_widget_raises_at_once():
    widget = QWidget()
    kit.theme().changed.connect(repaint := lambda: widget.update())

    with capture_exceptions() as raised:
        clear_away()
    kit.theme().changed.disconnect(repaint)

    assert "already deleted" in str(raised[0][1])
