"""How fast the editor opens 4,000 cues and answers edits: python -m tests.benchmarks.editor

Each time runs from the request until the window has been painted again, with autosave running.
The aims are under 1 s to open and under 50 ms for an edit.
"""

import os
import statistics
import tempfile
import time
from itertools import cycle
from pathlib import Path

CUES, ROUNDS = 4000, 15


def timed(application, act, finished=lambda: True):
    began = time.perf_counter()
    act()
    application.processEvents()
    while not finished():
        time.sleep(0.001)
        application.processEvents()
    application.processEvents()
    return (time.perf_counter() - began) * 1000


def files(folder):
    from captioner.storage import history
    from tests.support.editor import editor_of, many_cues
    from tests.support.speech import silence, write_wav

    editor = editor_of(*many_cues(CUES), media=write_wav(folder / "sound.wav", silence(1)), frame_rate=25)
    editor.display.export(folder / "film.srt")
    return {
        "an SRT file": folder / "film.srt",
        "a transcript, cut into cues": history.record(editor.document.transcript),
        "a document with word times": editor.save(),
    }


def edits(page):
    from PySide6.QtTest import QTest

    from captioner.editing.finding import Search

    editor = page.space.editor
    yield "type a letter", lambda: QTest.keyClicks(page.form.text, "a")
    for name in ("Split at the cursor", "Merge with the next", "Insert a cue", "Delete the selected cues"):
        yield name.lower(), lambda name=name: page.run(name)
    for name in ("End a frame later", "Undo", "Redo", "Next doubtful word"):
        yield name.lower(), lambda name=name: page.run(name)
    swaps = cycle([("ko", "qq"), ("qq", "ko")])
    yield (
        "replace a word in all cues",
        lambda: editor.replace_text(Search((swap := next(swaps))[0], whole_words=True), swap[1]),
    )
    yield "shift all cues", lambda: editor.shift(40)


def measure(folder):
    from PySide6.QtWidgets import QApplication

    from captioner.gui.shell import Shell

    paths, application, window = files(folder), QApplication([]), Shell()
    window.resize(1280, 720)
    window.show()
    page = window.go("editor")
    for name, path in paths.items():
        before = page.space.editor
        took = timed(application, lambda p=path: page.open_files([p]), lambda b=before: page.space.editor is not b)
        print(f"open {name:30} {took:6.0f} ms  ({len(page.space.cues)} cues)")
    timed(application, lambda: None, lambda: page.waveform.peaks and page.space.playback.duration_ms)
    page.waveform.add_peaks(os.urandom(page.space.cues[-1].end_ms // 4))
    for name, act in edits(page):
        times = []
        for turn in range(ROUNDS):
            timed(application, lambda turn=turn: page.space.select(1000 + 50 * turn))
            times.append(timed(application, act))
        print(f"{name:35} {statistics.median(times):6.1f} ms  (worst {max(times):.0f})")
    window.shut_down()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CAPTIONER_HOME"] = scratch
        measure(Path(scratch))
