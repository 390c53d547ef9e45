import errno
import os
import stat
import threading
import time
import wave
from dataclasses import replace

import numpy as np
import pytest

from captioner.audio.sources import Block
from captioner.domain.errors import Cancelled, CaptionerError, UsageError
from captioner.domain.events import Notice, listening
from captioner.domain.live import Controls, Enriched, Final, Gap, Kept, Level, Listening, Trouble
from captioner.extension import Enricher, EnricherSpec, Translator, TranslatorSpec, hookimpl
from captioner.jobs import live as job
from captioner.pipeline import live_feed, priority
from captioner.pipeline.live_watch import Watch
from captioner.storage import history
from captioner.storage.journal import Journal
from captioner.storage.sessions import SessionSettings, recover_sessions
from tests.support.live import SENTENCES, Script, final_text
from tests.support.speech import write_wav


class Instant:
    """A source with no clock."""

    name, can_wait = "a test", True

    def __init__(self, audio):
        self.audio = audio

    def open(self):
        pass

    close = open

    def items(self, controls, started):
        yield from (Block(at, self.audio[at : at + 4096]) for at in range(0, len(self.audio), 4096))


@pytest.fixture
def script(add_plugin):
    add_plugin(script := Script())
    return script


@pytest.fixture
def live(script, monkeypatch):
    """Runs the job, with sources that a test can replace in `live.sources`."""

    def run(source="one", **keywords):
        return job.live(source, model="script", **keywords)

    run.sources = {"one": Instant(script.audio)}
    monkeypatch.setattr(job, "_source", run.sources.__getitem__)
    return run


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def of_kind(events, kind):
    return [event for event in events if isinstance(event, kind)]


def test_a_session_is_kept_privately_in_the_history_without_its_sound(live, script, events, home, tmp_path):
    transcript = live(output=tmp_path / "out.srt")

    assert transcript.text == final_text(events) == script.text
    (entry,) = history.entries()
    assert of_kind(events, Kept) == [Kept(entry.path, has_audio=False)]
    assert files_in(home) == [entry.path]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (entry.path, tmp_path / "out.srt")} == {0o600}
    assert SENTENCES[0] in (tmp_path / "out.srt").read_text()


def test_not_keeping_writes_nothing_even_while_it_runs(live, script, home):
    sizes = []
    with listening(lambda event: sizes.extend(path.stat().st_size for path in files_in(home))):
        assert live(keep=False).text == script.text

    assert not any(sizes)
    assert files_in(home) == []


def test_the_setting_can_make_not_keeping_the_default(live):
    SessionSettings.change(keep=False)
    live()
    assert history.entries() == []


def test_sessions_past_the_retention_setting_are_deleted(live):
    live(keep_audio=True)
    (old,) = history.entries()
    live()
    os.utime(old.path, (0, time.time() - 8 * 86_400))
    SessionSettings.change(retention_days=7)

    recover_sessions()

    assert len(history.entries()) == 1
    assert not old.path.parent.exists()


def test_a_cancelled_session_keeps_the_words_so_far(live, tmp_path):
    def cancel(event):
        if isinstance(event, Final):
            raise Cancelled

    with pytest.raises(Cancelled), listening(cancel):
        live(output=tmp_path / "out.txt")

    assert "The train" in (tmp_path / "out.txt").read_text()
    assert len(history.entries()) == 1
    assert not priority._claimed()


def test_stop_finishes_the_words_already_spoken(live, script):
    controls, until = Controls(), (script.words[8].end_ms + 20) * 16

    def items(controls, started):
        yield Block(0, script.audio[:until])
        controls.stop()

    live.sources["one"].items = items

    assert live(controls=controls).text == "The train leaves at noon. Please keep your ticket"


def test_a_paused_file_waits_and_loses_nothing(add_plugin, tmp_path):
    add_plugin(script := Script(SENTENCES[:1], pause_s=0.1))
    controls, levels = Controls(), []
    controls.pause()

    def resume(event):
        if controls.paused and isinstance(event, Level):
            levels.append(event.decibels)
            controls.paused = len(levels) < 3

    with listening(resume):
        transcript = job.live(write_wav(tmp_path / "a.wav", script.audio), controls=controls, model="script")

    assert levels == [-90] * 3
    assert transcript.text == script.text


def test_two_sources_are_labelled_kept_apart_and_recognised_again(live, script, events):
    cut = (script.words[4].end_ms + 500) * 16
    first, rest = script.audio.copy(), script.audio.copy()
    first[cut:], rest[:cut] = 0, 0
    live.sources.update(you=Instant(first), them=Instant(rest))

    transcript = live(["you", "them"], second_pass=True)

    assert final_text(events, "You") == SENTENCES[0]
    assert [(each.speaker, each.text) for each in transcript.segments] == [
        *zip(["You", "Them", "Them"], SENTENCES, strict=True)
    ]
    (media,) = {entry.details.media for entry in history.entries()}
    assert len(history.entries()) == 2
    assert stat.S_IMODE(media.stat().st_mode) == 0o600
    with wave.open(str(media)) as kept:
        frames = np.frombuffer(kept.readframes(10**7), "<i2").reshape(-1, 2) / 32767
    assert np.allclose(frames, np.stack([first, rest], axis=1), atol=1e-4)


def test_loudspeakers_overheard_by_the_microphone_are_captioned_once(live, script, events):
    heard, played = threading.Event(), script.audio[: (script.words[4].end_ms + 900) * 16]

    def overheard(controls, started):
        heard.wait()
        yield Block(0, played * 0.5)

    live.sources.update(you=Instant(played), them=Instant(played))
    live.sources["you"].items = overheard
    with listening(lambda event: isinstance(event, Final) and "noon" in event.segment.text and heard.set()):
        transcript = live(["you", "them"])

    assert [(each.speaker, each.text) for each in transcript.segments] == [("Them", SENTENCES[0])]


def test_one_of_two_sources_that_fails_is_reported_at_once_and_the_other_goes_on(live, script):
    told = threading.Event()

    def broken(controls, started):
        raise CaptionerError("It is damaged.")

    def later(controls, started):
        assert told.wait(300)
        yield Block(0, script.audio)

    live.sources.update(you=Instant(None), them=Instant(None))
    live.sources["you"].items, live.sources["them"].items = later, broken
    with (
        pytest.raises(CaptionerError, match="damaged"),
        listening(lambda event: isinstance(event, Trouble) and "damaged" in event.text and told.set()),
    ):
        live(["you", "them"])

    assert len(history.entries()) == 1


def test_sound_that_must_be_skipped_is_announced(live, script, events, monkeypatch):
    monkeypatch.setattr(live_feed, "MOST_BEHIND", 5 * 16_000)
    source, sent = live.sources["one"], threading.Event()

    def items(controls, started):
        yield from Instant(script.audio).items(controls, started)
        sent.set()

    source.items, source.can_wait = items, False
    with listening(lambda event: sent.wait() and events.append(event) if isinstance(event, Listening | Gap) else None):
        transcript = live()

    gaps = of_kind(events, Gap)
    assert (gaps[0].start_ms, gaps[0].reason) == (0, "slow")
    assert "skipped to catch up" in transcript.segments[0].text
    assert transcript.text.endswith("very very long wait.")


def test_a_full_disk_is_reported_and_captions_go_on(live, script, events, monkeypatch):
    append = Journal.append

    def full(journal, record):
        if record["type"] != "start":
            raise OSError(errno.ENOSPC, "No space left on device")
        append(journal, record)

    monkeypatch.setattr(Journal, "append", full)

    assert live().text == script.text
    assert ["disk is full" in each.text for each in of_kind(events, Trouble) if each.kind == "storage"] == [True]


def test_the_obs_file_holds_the_last_two_lines_and_is_emptied_at_the_end(live, tmp_path):
    path, seen = tmp_path / "obs.txt", []
    with listening(lambda event: path.exists() and seen.append(path.read_text())):
        live(obs_file=path)

    last = [text for text in seen if text][-1].splitlines()
    assert len(last) == 2
    assert max(map(len, last)) <= 42
    assert " ".join(last).endswith("very very long wait.")
    assert path.read_text() == ""


def test_file_jobs_wait_while_captions_run(live):
    waiting = []

    def ask(event):
        if isinstance(event, Listening):
            asking = threading.Thread(target=lambda: waiting.append(priority._claimed()))
            asking.start()
            asking.join()

    with listening(ask):
        live()

    assert waiting == [True]
    assert not list(priority.data_folder("running").iterdir())


class Helpers(Translator, Enricher):
    def __init__(self, translate):
        self._translate = translate

    def translate(self, sentences, source, target):
        return [self._translate(sentence) for sentence in sentences]

    def enrich(self, segment, audio):
        assert len(audio) == (segment.end_ms - segment.start_ms) * 16
        return [replace(segment, speaker="Ann")]

    @hookimpl
    def captioner_translators(self):
        yield TranslatorSpec(name="test", load=lambda setup: self)

    @hookimpl
    def captioner_enrichers(self):
        yield EnricherSpec(name="test", load=lambda setup: self)


def test_a_stalled_translator_holds_no_caption_up(live, script, add_plugin):
    all_shown = threading.Event()
    add_plugin(Helpers(lambda text: all_shown.wait() and f"Satz {len(text)}"), "helpers")

    with listening(lambda event: isinstance(event, Final) and "wait." in event.segment.text and all_shown.set()):
        transcript = live(translate_to="de", translator="test")

    assert [(each.text, each.translation, each.speaker) for each in transcript.segments] == [
        (text, f"Satz {len(text)}", "Ann") for text in SENTENCES
    ]
    assert transcript.translated_to == "de"


def test_a_failing_translator_is_reported_and_captions_go_on(live, script, add_plugin, events):
    add_plugin(Helpers(lambda text: 1 / 0), "helpers")

    assert live(translate_to="de", translator="test").text == script.text
    assert len(of_kind(events, Enriched)) == len(SENTENCES)
    assert any(each.text.startswith("Translations failed") for each in of_kind(events, Trouble))


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"output": "out.doc"}, UsageError, "doc"),
        ({"output": "nowhere/out.srt"}, CaptionerError, "does not exist"),
        ({"obs_file": "talk.wav"}, UsageError, "also an input"),
        ({"output": "a.txt", "obs_file": "a.txt"}, UsageError, "same file"),
        ({"keep": False, "keep_audio": True}, UsageError, "--no-keep"),
        ({"source": ["both", "-"]}, UsageError, "two different"),
        ({"source": "empty.wav"}, CaptionerError, "empty"),
        ({"source": "gone.wav"}, CaptionerError, "no file"),
        ({"model": "no such model", "output": "out.srt", "keep_audio": True}, CaptionerError, "no such model"),
    ],
)
def test_a_wrong_call_fails_before_listening_and_leaves_nothing(
    clip, monkeypatch, events, home, keywords, error, words
):
    monkeypatch.chdir(clip.path.parent)
    clip.path.with_name("empty.wav").touch()

    with pytest.raises(error, match=words):
        job.live(**{"source": "talk.wav"} | keywords)

    assert not of_kind(events, Listening | Notice)
    assert files_in(home) == []
    assert not clip.path.with_name("out.srt").exists()


def test_silence_is_reported_until_something_is_heard():
    watch = Watch("Headset", None, now=0)

    def troubles(peak, now, excused=False):
        return [
            (each.over, "Headset" in each.text) for each in of_kind(watch.level(peak, now, excused=excused), Trouble)
        ]

    assert [troubles(0, 5), troubles(0, 7), troubles(0, 8), troubles(0.01, 9)] == [
        [],
        [(False, True)],
        [],
        [(True, False)],
    ]
    assert troubles(0, 60, excused=True) == []


def test_running_late_is_reported_once_and_so_is_catching_up():
    watch = Watch("Headset", None, now=0)

    said = [(at, each.over) for at, lag in enumerate([3, 0.2, 2, 2, 2, 2, *[0.3] * 12]) for each in watch.passed(lag)]

    assert said == [(4, False), (15, True)]
