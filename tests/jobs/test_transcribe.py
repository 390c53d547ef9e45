import errno
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import captioner
from captioner.domain.errors import Cancelled
from captioner.domain.events import Notice, Progress, Recognised, listening
from captioner.extension import Translator, TranslatorSpec, hookimpl
from captioner.jobs.outputs import Destination
from captioner.jobs.transcribe import SomeFailed
from captioner.storage import history
from captioner.storage.documents import load_document
from tests.support.files import BLANK_VIDEO, Scripted, ffmpeg, repeated_talk
from tests.support.speech import silence, speak, write_wav
from tests.support.subtitles import SENTENCES


@pytest.fixture
def scripted(add_plugin):
    add_plugin(recogniser := Scripted())
    return recogniser


@pytest.fixture
def run(cli, scripted):
    return lambda *arguments: cli("transcribe", "--model", "scripted", *arguments)


def names_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def stop_after(recogniser, clips):
    def before():
        if recogniser.clips == clips:
            recogniser.before = lambda: None
            raise Cancelled

    recogniser.before = before


def test_subtitles_go_beside_the_recording_and_into_the_history(run, clip):
    result = run(clip.path)

    assert (result.status, result.out) == (0, "")
    assert "Mind the gap." in clip.path.with_suffix(".srt").read_text()
    (entry,) = history.entries()
    assert load_document(entry.path).media == clip.path


@pytest.mark.parametrize(
    ("text", "said"),
    [("Mind the gap.", "1 cue, within the rules (Netflix)."), (SENTENCES[2], "too fast to read")],
)
def test_the_user_hears_how_the_cues_keep_the_rules(run, scripted, tmp_path, text, said):
    scripted.text = text

    assert said in run(repeated_talk(tmp_path / "a.wav", 1)).err


def test_the_history_can_be_left_alone(run, clip):
    assert run(clip.path, "--no-history").status == 0
    assert history.entries() == []


def test_each_format_gets_a_file(run, clip, tmp_path):
    run(clip.path, "--format", "vtt, TXT", "-o", tmp_path / "out.json")

    assert names_in(tmp_path) == ["out.json", "out.txt", "out.vtt", "talk.wav"]
    assert json.loads((tmp_path / "out.json").read_text())["language"] == "en"
    assert (tmp_path / "out.vtt").read_text().startswith("WEBVTT")


def test_a_dash_sends_the_result_to_standard_output(run, tmp_path):
    result = run(repeated_talk(tmp_path / "a.wav", 1), "-o", "-", "--format", "txt")

    assert (result.out.strip(), result.err, names_in(tmp_path)) == ("Mind the gap.", "", ["a.wav"])


def test_an_existing_file_is_replaced_only_when_named_or_forced(run, clip, scripted):
    (output := clip.path.with_suffix(".srt")).write_text("mine")

    refused = run(clip.path)

    assert (refused.status, output.read_text(), scripted.clips) == (1, "mine", 0)
    assert "--force" in refused.err
    for arguments in (["--force"], ["-o", output]):
        output.write_text("mine")
        assert run(clip.path, *arguments).status == 0
        assert "Mind the gap." in output.read_text()


def test_a_file_that_appears_during_the_job_is_kept(run, clip, scripted):
    output = clip.path.with_suffix(".srt")
    scripted.before = lambda: output.write_text("mine")

    run(clip.path)

    assert output.read_text() == "mine"
    assert "Mind the gap." in output.with_name("talk (2).srt").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["missing.wav"], 1, "There is no file"),
        (["empty.wav"], 1, "is empty"),
        (["words.mp3"], 1, "not audio or video"),
        (["nothing"], 1, "no audio or video in"),
        (["talk.wav", "-o", "talk.wav"], 2, "also an input"),
        (["talk.wav", "-o", "nowhere/talk.srt"], 1, "does not exist"),
        (["talk.wav", "-o", "talk.docx"], 2, "not a format"),
        (["talk.wav", "words.mp3", "-o", "both.srt"], 2, "Give a folder"),
        (["talk.wav", "--format", "srt,pdf"], 2, "not a format"),
        (["talk.wav", "--track", "2"], 2, "no audio track 2"),
        (["talk.wav", "--profile", "nobody"], 2, "nobody"),
        (["talk.wav", "--show", "both"], 2, "--translate-to"),
        (["talk.wav", "--model", "nobody"], 2, "captioner models"),
        (["talk.wav", "--translate-to", "de", "--translator", "nobody"], 2, "nobody"),
        (["talk.wav", "--option", "colour=red"], 2, "no option"),
        (["talk.wav", "--scheduler", "nonsense"], 2, "scheduler"),
    ],
)
def test_bad_input_gets_a_sentence_before_any_work(run, clip, scripted, monkeypatch, arguments, status, said):
    monkeypatch.chdir(clip.path.parent)
    Path("empty.wav").touch()
    Path("words.mp3").write_text("These are only words.")
    Path("nothing").mkdir()

    result = run(*arguments)

    assert (result.status, scripted.clips) == (status, 0)
    assert said in result.err
    assert len(result.err.splitlines()) == 1
    assert names_in(Path()) == ["empty.wav", "talk.wav", "words.mp3"]


def test_a_video_without_sound_is_refused(run, tmp_path):
    result = run(ffmpeg(*BLANK_VIDEO, "-t", 1, tmp_path / "mute.mp4"))

    assert result.status == 1
    assert "has no audio track" in result.err


def test_a_full_disk_loses_neither_the_old_output_nor_the_work(run, clip, scripted, monkeypatch):
    (output := clip.path.with_suffix(".srt")).write_text("mine")

    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        result = run(clip.path, "--force")
    recognised = scripted.clips

    assert (result.status, output.read_text()) == (1, "mine")
    assert "disk is full" in result.err
    assert names_in(clip.path.parent) == ["talk.srt", "talk.wav"]
    assert run(clip.path, "--force").status == 0
    assert scripted.clips == recognised


def test_silence_gives_an_output_without_cues_and_a_notice(run, tmp_path):
    result = run(write_wav(tmp_path / "hush.wav", silence(3)))

    assert (result.status, (tmp_path / "hush.srt").read_text().strip()) == (0, "")
    assert "No speech was found" in result.err


@pytest.mark.parametrize("name", ["ప్రసంగం 讲话 🎤", "-rate:50% {a}'b", "a" * 251, "caf\udce9"])
def test_a_recording_may_have_any_name(scripted, clip, name):
    (result,) = captioner.transcribe_files(clip.path.rename(clip.path.with_name(f"{name}.wav")), model="scripted")

    assert result.outputs[0].name.startswith(name[:200])
    assert "Mind the gap." in result.outputs[0].read_text()
    assert load_document(result.document).media == result.source


def test_recordings_that_share_a_name_get_outputs_of_their_own(run, clip, tmp_path):
    run(clip.path, ffmpeg("-i", clip.path, tmp_path / "talk.flac"), clip.path)

    assert names_in(tmp_path) == ["talk.flac", "talk.flac.srt", "talk.wav", "talk.wav.srt"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sets(st.from_regex(r"[xy]/(a|A|é|e\u0301)(\.wav|\.wav \(2\))?\.(wav|mp4)", fullmatch=True), min_size=1))
def test_no_two_outputs_ever_share_a_name(names):
    plan = Destination.of("out/", "srt,vtt").plan(dict.fromkeys(map(Path, names)))

    outputs = [path.name.replace("e\u0301", "é").lower() for paths in plan.values() for path in paths]
    assert len(set(outputs)) == 2 * len(names)


def test_a_folder_keeps_its_shape_and_a_second_run_does_only_what_is_new(run, clip, tmp_path):
    (inside := tmp_path / "in" / "day 2").mkdir(parents=True)
    for path in (inside / "a.WAV", inside.parent / "a.wav", inside / "._a.wav", inside / "notes.txt"):
        shutil.copy(clip.path, path)
    run(inside.parent, "-o", tmp_path / "out")
    (tmp_path / "out" / "a.srt").write_text("corrected")
    shutil.copy(clip.path, inside / "b.wav")

    assert run(inside.parent, "-o", tmp_path / "out").status == 0
    assert names_in(tmp_path / "out") == ["a.srt", "day 2/a.srt", "day 2/b.srt"]
    assert (tmp_path / "out" / "a.srt").read_text() == "corrected"


def test_a_batch_goes_on_past_a_failure(scripted, clip, tmp_path, events):
    (broken := tmp_path / "broken.mp4").write_bytes(b"\0" * 500)

    with pytest.raises(SomeFailed, match="1 of 2") as caught:
        captioner.transcribe_files([broken, clip.path], model="scripted")

    assert list(caught.value.failures) == [broken]
    assert [result.outputs for result in caught.value.written] == [(tmp_path / "talk.srt",)]
    assert any(isinstance(event, Notice) and "broken.mp4" in event.text for event in events)


def test_text_and_progress_come_while_the_job_runs(scripted, tmp_path, events):
    clips_when_shown = []

    with listening(lambda event: isinstance(event, Recognised) and clips_when_shown.append(scripted.clips)):
        captioner.transcribe(repeated_talk(tmp_path / "long.wav", 4), model="scripted")
    captioner.transcribe(tmp_path / "long.wav", model="scripted")

    assert clips_when_shown == [1, 2, 3, 4]
    shares = [event.done / event.total for event in events if isinstance(event, Progress)]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(set(shares)) >= 5


def test_an_interrupted_batch_carries_on_where_it_stopped(run, scripted, tmp_path, home):
    paths = [repeated_talk(tmp_path / name, 4) for name in ("a.wav", "b.wav")]
    stop_after(scripted, 6)

    assert run(*paths).status == 130
    assert names_in(tmp_path) == ["a.srt", "a.wav", "b.wav"]
    again = run(*paths)

    assert (again.status, scripted.clips) == (0, 8)
    assert "Carrying on with b.wav" in again.err
    assert (tmp_path / "b.srt").read_text().count("Mind the gap.") == 4
    assert len(history.entries()) == 2
    assert names_in(home / "data" / "unfinished") == []


def test_a_file_that_has_changed_is_begun_again(run, scripted, tmp_path):
    stop_after(scripted, 2)
    run(repeated_talk(tmp_path / "a.wav", 4))
    scripted.text = "Stand clear."

    run(repeated_talk(tmp_path / "a.wav", 3), "--format", "txt")

    assert (tmp_path / "a.txt").read_text().split() == ["Stand", "clear."] * 3


def test_a_file_job_waits_while_live_captions_run(scripted, clip):
    from concurrent.futures import ThreadPoolExecutor

    from captioner.pipeline.priority import claim_priority, release_priority

    clips_while_waiting = []

    def end_live_captions(event):
        if isinstance(event, Progress) and "live captions" in event.task:
            clips_while_waiting.append(scripted.clips)
            live.submit(release_priority).result()

    with ThreadPoolExecutor(1) as live, listening(end_live_captions):
        live.submit(claim_priority).result()
        transcript = captioner.transcribe(clip.path, model="scripted")

    assert clips_while_waiting == [0]
    assert "Mind the gap." in transcript.text


class German(Translator):
    clips, before = 0, staticmethod(lambda: None)

    def translate(self, sentences, source, target):
        self.before()
        self.clips += 1
        return ["Vorsicht an der Kante." for _ in sentences]

    @hookimpl
    def captioner_translators(self):
        yield TranslatorSpec(name="german", load=lambda setup: self)


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [([], ["Vorsicht an der Kante."]), (["--show", "both"], ["Mind the gap.", "Vorsicht an der Kante."])],
)
def test_cues_show_the_translation_alone_or_both_languages(run, add_plugin, tmp_path, arguments, lines):
    add_plugin(German(), "german")

    run(repeated_talk(tmp_path / "a.wav", 1), "--translate-to", "de", "--translator", "german", *arguments)

    assert sorted((tmp_path / "a.srt").read_text().strip().splitlines()[2:]) == lines


def test_asking_a_direct_model_for_both_languages_gets_a_notice(cli, tmp_path):
    path = write_wav(tmp_path / "a.wav", speak("Guten Morgen, meine Damen und Herren.", "de"))
    choices = ("--model", "whisper-tiny", "--language", "de", "--translate-to", "en")

    assert "writes only the translation" in cli("transcribe", path, *choices, "--show", "both").err


def test_an_interrupted_translation_carries_on_too(run, scripted, add_plugin, tmp_path, monkeypatch):
    monkeypatch.setattr("captioner.jobs.recording_translation.PASSAGE_SEGMENTS", 1)
    add_plugin(german := German(), "german")
    arguments = (repeated_talk(tmp_path / "a.wav", 4), "--translate-to", "de", "--translator", "german")
    stop_after(german, 3)

    assert [run(*arguments).status, run(*arguments).status] == [130, 0]

    assert (scripted.clips, german.clips) == (4, 4)
    assert (tmp_path / "a.srt").read_text().count("Vorsicht") == 4


def test_a_cluster_writes_the_same_files_and_goes_on_past_a_failure(run, scripted, tmp_path):
    distributed = pytest.importorskip("distributed")
    paths = [repeated_talk(tmp_path / name, 2) for name in ("a.wav", "b.wav")]
    run(paths[1], "-o", tmp_path / "here.srt")

    def fail_once():
        scripted.before = lambda: None
        raise RuntimeError("out of order")

    scripted.before = fail_once
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **settings) as cluster:
        result = run(*paths, "--scheduler", cluster.scheduler_address)

    assert result.status == 1
    assert "a.wav: Something went wrong (RuntimeError: out of order)" in result.err
    assert (tmp_path / "b.srt").read_text() == (tmp_path / "here.srt").read_text()
