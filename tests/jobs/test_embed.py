import av
import numpy as np
import pytest

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.errors import Cancelled, CaptionerError
from captioner.domain.events import Progress, listening
from captioner.jobs.embed import embed
from tests.support.editor import ffmpeg, make_video

SRT = "1\n00:00:01,000 --> 00:00:02,000\nస్త్రీ, it's 100%\n"


@pytest.fixture
def video(tmp_path):
    return make_video(tmp_path / "it's: a [test], -i.mp4", 3, "640x360")


def lit(path, second):
    """Which pixels of the frame at that time are white."""
    with av.open(f"file:{path}") as container:
        frame = next(frame for frame in container.decode(video=0) if frame.time >= second)
        return frame.to_ndarray(format="gray") > 150


def burnt_width(video, text):
    output = embed(video, Subtitles((Cue(0, 2000, text),)), video.with_name("burnt.mp4"), burn=True)
    return np.ptp(np.flatnonzero(lit(output, 1).any(axis=0)))


def packets(path):
    with av.open(f"file:{path}") as container:
        return [bytes(packet) for packet in container.demux(video=0)]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_a_track_is_added_without_encoding_again_and_older_tracks_stay(cli, video, tmp_path, suffix):
    (subtitles := tmp_path / "talk.te.srt").write_text(SRT)
    once = embed(video, Subtitles((Cue(0, 900, "Older"),), "de"), tmp_path / "once.mp4")

    output = tmp_path / f"out{suffix}"

    assert cli("embed", once, subtitles, "-o", output).status == 0

    assert "స్త్రీ, it's 100%" in ffmpeg("-i", output, "-map", "0:s:0", "-f", "srt", "-").decode()
    assert packets(output) == packets(video)
    with av.open(output) as container:
        assert [stream.language for stream in container.streams.subtitles] == ["tel", "deu"]


def test_burnt_in_text_shows_only_during_its_cue_with_progress(cli, video, tmp_path, events):
    (subtitles := tmp_path / "a:b,c'.srt").write_text(SRT)

    output = embed(video, subtitles, tmp_path / "out: it's.mp4", burn=True)

    assert [bool(lit(output, second).any()) for second in (0.5, 1.5, 2.5)] == [False, True, False]
    assert max(event.done for event in events if isinstance(event, Progress)) > 2500


def test_telugu_conjuncts_are_shaped_into_one_cluster(video):
    assert burnt_width(video, "స్త్రీ" * 5) < 0.6 * burnt_width(video, "సతర" * 5)


def test_a_full_line_fits_an_upright_video(tmp_path):
    upright = make_video(tmp_path / "upright.mp4", 2, "360x640")

    assert 200 < burnt_width(upright, "Forty characters of text stand in a line") < 340


def test_cancelling_leaves_no_file(video, tmp_path):
    def cancel(event):
        heard.append(event)
        if len(heard) > 1:
            raise Cancelled

    heard = []
    with listening(cancel), pytest.raises(Cancelled):
        embed(video, Subtitles((Cue(0, 900, "Hi"),)), tmp_path / "out.mp4", burn=True)

    assert list(tmp_path.iterdir()) == [video]


def test_characters_that_no_font_has_are_not_burnt_in_as_boxes(video, tmp_path):
    with pytest.raises(CaptionerError, match="No installed font"):
        embed(video, Subtitles((Cue(0, 900, "\U0003fff0"),)), tmp_path / "out.mp4", burn=True)


def test_bad_calls_say_what_to_do(cli, video, tmp_path, monkeypatch):
    (subtitles := tmp_path / "talk.srt").write_text(SRT)
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", sound := tmp_path / "sound.wav")

    assert "also an input" in cli("embed", video, subtitles, "-o", video).err
    assert "End its name with" in cli("embed", video, subtitles, "-o", tmp_path / "out.avi").err
    assert "Write a .mkv file" in cli("embed", video, subtitles, "-o", tmp_path / "out.webm").err
    assert "has no picture" in cli("embed", sound, subtitles, "-o", tmp_path / "out.mp4").err
    monkeypatch.setenv("PATH", "")
    assert "needs ffmpeg" in cli("embed", video, subtitles, "-o", tmp_path / "out.mp4").err
    assert not list(tmp_path.glob("out*"))
