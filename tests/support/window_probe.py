"""Runs the real `captioner` command, visits every page, prints what the window's process has imported, and quits."""

import json
import sys
import threading


def main():
    imported = []  # by the window's own thread, which is what delays the start
    sys.addaudithook(
        lambda event, details: (
            event == "import" and threading.current_thread() is threading.main_thread() and imported.append(details[0])
        )
    )
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from captioner.cli.main import run
    from captioner.gui import kit, rail, shell

    def tour(window):
        report = {"title": window.windowTitle(), "visible": window.isVisible(), "at_start": list(imported)}
        report["broken"] = [name for name in rail.PAGES if isinstance(window.go(name), shell.BrokenPage)]
        while not kit.catalogue().loaded:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        print(json.dumps(report | {"in_the_end": list(sys.modules)}))
        window.quit()

    def go(window, name, go=shell.Shell.go):
        if not window.current:
            QTimer.singleShot(0, lambda: tour(window))
        return go(window, name)

    shell.Shell.go = go
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
