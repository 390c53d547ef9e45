import shutil
import sys

import pytest

import captioner
from captioner.domain.errors import Cancelled
from captioner.domain.events import emit, listening
from captioner.jobs.arrivals import Arrivals
from captioner.jobs.watch import Watching
from tests.support.files import Scripted, ffmpeg, repeated_talk


@pytest.fixture
def scripted(add_plugin):
    add_plugin(recogniser := Scripted())
    return recogniser


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


def watch(inbox, *steps, **settings):
    """Runs each step in turn, with time for the watch to deal with it."""
    turns = iter([turn for step in (*steps, None) for turn in (None, None, step)])

    def listen(event):
        if not isinstance(event, Watching):
            emit(event)
        elif (turn := next(turns, Cancelled)) is Cancelled:
            raise Cancelled
        elif turn:
            turn()

    with pytest.raises(Cancelled), listening(listen):
        captioner.watch(inbox, model="scripted", settle_s=0, **settings)


def test_a_file_is_not_ready_while_it_grows(inbox):
    arrivals, path = Arrivals(inbox, settle_s=0), inbox / "talk.wav"
    for size in (0, 0, 10, 20, 30):
        path.write_bytes(b"x" * size)
        assert arrivals.ready() == []

    assert [arrivals.ready(), arrivals.ready()] == [[path], []]


def test_a_file_is_not_ready_before_it_has_settled(inbox):
    arrivals = Arrivals(inbox, settle_s=3600)
    (inbox / "talk.wav").write_bytes(b"x")

    assert arrivals.ready() == arrivals.ready() == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who is writing")
def test_a_stalled_copy_is_not_ready(inbox):
    arrivals = Arrivals(inbox, settle_s=0)
    with (inbox / "talk.wav").open("wb", buffering=0) as file:
        file.write(b"x")
        assert arrivals.ready() == arrivals.ready() == []

    assert arrivals.ready() == [inbox / "talk.wav"]


def test_each_recording_is_done_once_even_across_restarts_and_failures(scripted, inbox, tmp_path, events):
    (inbox / "broken.mp3").write_text("no sound")
    (inbox / "later").mkdir()
    repeated_talk(inbox / "first.wav", 1)

    watch(inbox, lambda: repeated_talk(inbox / "later" / "second.wav", 1), output=tmp_path / "out")
    (tmp_path / "out" / "first.srt").unlink()
    watch(inbox, output=tmp_path / "out")

    assert scripted.clips == 2
    assert "Mind the gap." in (tmp_path / "out" / "later" / "second.srt").read_text()
    assert sum("broken.mp3" in getattr(event, "text", "") for event in events) == 2


def test_subtitles_that_are_there_already_are_kept(scripted, inbox):
    repeated_talk(inbox / "talk.wav", 1)
    (inbox / "talk.srt").write_text("mine")

    watch(inbox)

    assert (scripted.clips, (inbox / "talk.srt").read_text()) == (0, "mine")


def test_a_second_recording_of_the_same_name_gets_its_own_subtitles(scripted, inbox):
    path = repeated_talk(inbox / "talk.wav", 1)

    watch(inbox, lambda: ffmpeg("-i", path, inbox / "talk.flac"), force=True)

    assert sorted(path.name for path in inbox.glob("*.srt")) == ["talk (2).srt", "talk.srt"]


@pytest.mark.parametrize("corrected", [False, True])
def test_a_recording_that_grows_later_is_done_again_without_losing_corrections(scripted, inbox, tmp_path, corrected):
    whole = repeated_talk(tmp_path / "talk.wav", 3)
    (inbox / "talk.wav").write_bytes(whole.read_bytes()[:100_000])

    def finish_the_copy():
        if corrected:
            (inbox / "talk.srt").write_text("mine")
        shutil.copy(whole, inbox)

    watch(inbox, finish_the_copy)

    assert (inbox / ("talk (2).srt" if corrected else "talk.srt")).read_text().count("Mind the gap.") == 3
    assert ((inbox / "talk.srt").read_text() == "mine") == corrected


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["missing"], "no folder"), ([".", "-o", "all.srt"], "Give a folder"), ([".", "--model", "nobody"], "nobody")],
)
def test_a_wrong_watch_is_refused_at_once(cli, inbox, monkeypatch, arguments, said):
    monkeypatch.chdir(inbox)

    result = cli("watch", *arguments)

    assert result.status > 0
    assert said in result.err
