import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from captioner.domain.events import listening
from captioner.jobs.waveform import PEAK_MS, waveform
from tests.support.editor import keys
from tests.support.speech import silence, write_wav

LEFT = Qt.MouseButton.LeftButton


def drag(qtbot, wave, from_ms, to_ms):
    start, end = (QPoint(round(wave.view.x(time)), wave.height() // 2) for time in (from_ms, to_ms))
    qtbot.mousePress(wave, LEFT, pos=start)
    qtbot.mouseMove(wave, end)
    qtbot.mouseRelease(wave, LEFT, pos=end)


@pytest.mark.parametrize(
    ("from_ms", "to_ms", "expected"),
    [(1000, 1440, (1400, 3400)), (3400, 4880, (1000, 4920)), (3400, 4010, (1000, 4000)), (2000, 1600, (600, 3000))],
    ids=["to a word", "to the next cue", "to a frame", "the whole cue"],
)
def test_dragging_retimes_a_cue_with_snapping_in_one_step(page, qtbot, from_ms, to_ms, expected):
    drag(qtbot, page.waveform, from_ms, to_ms)

    assert (page.space.cue.start_ms, page.space.cue.end_ms) == expected
    keys(page, "Ctrl+Z")
    assert page.space.editor.undo_label is None


def test_a_marked_stretch_becomes_a_cue(page, qtbot):
    drag(qtbot, page.waveform, 3600, 4800)
    keys(page, "F9")

    assert (page.space.row, page.space.cue.start_ms, page.space.cue.end_ms) == (1, 3600, 4800)


def test_the_table_the_picture_and_the_waveform_stay_in_step(page, qtbot):
    playback = page.space.playback
    qtbot.waitUntil(lambda: not page.picture.image.isNull() and len(page.waveform.peaks) >= 2900)

    keys(page, "End")
    assert playback.position_ms == 9000 and page.picture.cues[0].text.startswith("Mind")
    assert page.waveform.view.start_ms < 9000 < 11_400 < page.waveform.view.end_ms

    keys(page, "Home", "Ctrl+]", "Ctrl+]", "Ctrl+]")
    playback.seek(4500)
    page.space.retime(1, end_ms=20_000)  # however far a busy computer has played by the time it looks
    page.space.editor.delete([2])
    page.space.select(0, seek=False)
    keys(page, "Space")
    qtbot.waitUntil(lambda: page.table.currentIndex().row() == 1)
    assert playback.speed == 2 and page.picture.cues[0].text.startswith("Please")


def test_a_cue_plays_once_or_in_a_loop(page, qtbot):
    playback, seen = page.space.playback, []
    page.space.retime(0, 1000, 1300)
    playback.moved.connect(lambda: seen.append(playback.position_ms))

    keys(page, "F5")
    qtbot.waitUntil(lambda: not playback.playing)
    assert playback.position_ms == 1299

    keys(page, "Ctrl+L")
    qtbot.waitUntil(lambda: np.count_nonzero(np.diff(seen) < 0) >= 3)
    assert playback.looping and max(seen) < 1300


def test_zooming_keeps_the_playhead_in_place(page):
    page.space.playback.seek(5000)
    before = page.waveform.view

    keys(page, "Ctrl+=", "Ctrl+=")

    assert page.waveform.view.ms_per_pixel < before.ms_per_pixel / 2
    assert page.waveform.view.x(5000) == pytest.approx(before.x(5000), abs=2)


def test_peaks_lie_where_the_sound_is_and_are_kept_for_next_time(tmp_path):
    media = write_wav(tmp_path / "click.wav", silence(30), silence(0.1) + 0.25, silence(1))
    first, second = [], []
    for events in (first, second):
        with listening(events.append):
            waveform(media, keep_in=tmp_path)

    peaks = np.frombuffer(b"".join(event.values for event in first), np.uint8)
    assert list(np.flatnonzero(peaks)[[0, -1]] * PEAK_MS) == [30_000, 30_096]
    assert len(first) > 1 and [event.values for event in second] == [peaks.tobytes()]
