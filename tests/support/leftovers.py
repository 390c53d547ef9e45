"""Ends everything that a test of the window began, so that no fault can wait for a later test."""

import gc
import threading

from PySide6.QtCore import SIGNAL, QAbstractAnimation, QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon
from shiboken6 import isValid, ownedByPython

from captioner.gui import kit
from captioner.worker import lanes

_PATIENCE_S = 120


def clear_away():
    """Delete the windows and end the workers. Returns whatever lived on and could still have acted."""
    _deliver_events()
    left = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
    faults = [f"{type(each).__name__} is still on screen" for each in left]
    for widget in QApplication.topLevelWidgets():
        widget.deleteLater()
    if kit.catalogue.cache_info().currsize:
        kit.catalogue().deleteLater()
    _deliver_events()
    kit.catalogue.cache_clear()

    lanes.close_all()
    for thread in threading.enumerate():
        if thread.name.startswith("captioner ") and thread.is_alive():
            thread.join(_PATIENCE_S)
            faults += [f"the thread '{thread.name}' is still running"] * thread.is_alive()

    # Late messages and lasting signals now meet deleted widgets. pytest-qt reports what they raise.
    _deliver_events()
    kit.theme().changed.emit()
    QApplication.instance().focusChanged.emit(None, None)
    gc.collect()
    for each in gc.get_objects():
        if issubclass(type(each), QObject) and isValid(each) and _acts_unasked(each):
            faults.append(f"a {type(each).__name__} outlived the window; its parent is {each.parent()}")
            each.deleteLater()
    _deliver_events()
    return faults


def _acts_unasked(thing):
    if isinstance(thing, QTimer):
        if thing.parent() is None and not ownedByPython(thing):  # of `singleShot`, where one connection deletes it
            return thing.receivers(SIGNAL("timeout()")) > 1
        return not isinstance(thing.parent(), QEventLoop)  # as in pytest-qt's own waits
    return isinstance(thing, QAbstractAnimation | QSystemTrayIcon) or thing.inherits("QMediaPlayer")


def _deliver_events():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # `processEvents` leaves these for later
    QApplication.processEvents()
