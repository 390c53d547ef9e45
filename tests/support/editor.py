"""Documents and videos for the editor's tests."""

import random
import subprocess
import textwrap

from captioner.domain.cues import Cue
from captioner.domain.transcript import Segment, Transcript, Word
from captioner.editing.editor import Editor
from captioner.storage.documents import Document

WORD_MS = 400
_SYLLABLES = ["ba", "ko", "mi", "ten", "ra", "sul", "do", "ve", "lin", "pa", "or", "chi"]


def said(text, start_ms=0, doubtful=()):
    """Words that take WORD_MS each."""
    return tuple(
        Word(word, start_ms + WORD_MS * at, start_ms + WORD_MS * (at + 1), 0.3 if word in doubtful else 0.99)
        for at, word in enumerate(text.split())
    )


def cue(text, start_ms, doubtful=(), **fields):
    words = said(text, start_ms, doubtful)
    return Cue(start_ms, words[-1].end_ms + 400, text, words, **fields)


def three_cues():
    return (
        cue("The train leaves at moon.", 1000, ["moon."]),
        cue("Please keep your ticket.", 5000),
        cue("Mind the gap, says Ana.", 9000, ["Ana."]),
    )


def editor_of(*cues, **details):
    return Editor(Document(cues=cues or three_cues(), **{"language": "en"} | details))


def transcript_of(*texts, **fields):
    segments = (Segment.of(said(text, 1000 + 6000 * at), "en") for at, text in enumerate(texts))
    return Transcript(tuple(segments), "en", **fields)


def babble(count, seed=0):
    """Sentences of ten made-up words."""
    chance = random.Random(seed)

    def word():
        return "".join(chance.choices(_SYLLABLES, k=chance.randint(1, 3)))

    return [" ".join(word() for _ in range(10)).capitalize() + "." for _ in range(count)]


def many_cues(count):
    return tuple(
        cue(textwrap.fill(text, 40), 4600 * at, text.split()[3:4] * (at % 5 == 0), speaker=f"Speaker {at // 7 % 3 + 1}")
        for at, text in enumerate(babble(count))
    )


def ffmpeg(*arguments):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True, capture_output=True).stdout


def make_video(path, seconds=12, size="320x180", sound=None):
    """A plain blue picture at 25 frames a second, with a tone or the given sound."""
    audio = ["-i", sound] if sound else ["-f", "lavfi", "-i", "sine=r=16000"]
    picture = ["-f", "lavfi", "-i", f"color=navy:s={size}:r=25"]
    ffmpeg(*picture, *audio, "-t", seconds, "-preset", "ultrafast", f"file:{path}")
    return path


def open_in(window, qtbot, *paths):
    page = window.go("editor")
    with qtbot.waitSignal(page.space.opened, timeout=30_000):
        page.open_files(paths)
    qtbot.waitUntil(page.table.hasFocus)
    return page


def keys(page, *sequences):
    """Press keys, such as "Ctrl+Z", wherever the focus is."""
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest

    for sequence in sequences:
        combination = QKeySequence(sequence)[0]
        QTest.keyClick(page.window().focusWidget(), combination.key(), combination.keyboardModifiers())


def texts(page):
    return [one.text for one in page.space.cues]
