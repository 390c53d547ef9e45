import json
import os

import pytest

from captioner.domain.errors import Cancelled, CaptionerError
from captioner.domain.events import Download, Progress, emit, listening
from captioner.extension import Recogniser, RecogniserSpec, Recognition, Translator, TranslatorSpec, hookimpl
from captioner.jobs import compare_runs
from captioner.jobs.compare import compare
from captioner.jobs.compare_apart import apart
from tests.support.speech import silence, speak, write_wav

SAID = "The train leaves at noon."


class Parrot(Recogniser):
    languages = ("en",)

    def __init__(self, text):
        self.text, self.heard = text, 0

    def recognise(self, clips, request):
        self.heard += len(clips)
        return [Recognition(text=self.text) for _ in clips]


class German(Translator):
    def translate(self, sentences, source, target):
        return ["Der Zug fährt mittags." for _ in sentences]


class Plugin:
    def __init__(self):
        self.good, self.poor = Parrot(SAID), Parrot("The rain leaves at noon.")

    @hookimpl
    def captioner_recognisers(self):
        yield RecogniserSpec(name="good", load=lambda setup: self.good)
        yield RecogniserSpec(name="poor", load=lambda setup: self.poor)

    @hookimpl
    def captioner_translators(self):
        yield TranslatorSpec(name="german", load=lambda setup: German())


@pytest.fixture
def fakes(add_plugin, monkeypatch):
    monkeypatch.setattr(compare_runs, "_warm_up", lambda audio, choices: None)
    add_plugin(plugin := Plugin())
    return plugin


@pytest.fixture
def manifest(tmp_path):
    rows = ["id,audio,language,transcript,translation,speaker,verified,split"]
    for name, split in (("a", "dev"), ("b", "test")):
        write_wav(tmp_path / f"{name}.wav", silence(0.3), speak(SAID), silence(0.3))
        rows.append(f"{name},{name}.wav,en,{SAID},Der Zug fährt mittags.,{name.upper()},yes,{split}")
    (tmp_path / "manifest.csv").write_text("\n".join(rows) + "\n")
    return tmp_path / "manifest.csv"


def add_row(manifest, row):
    manifest.write_text(manifest.read_text() + row + "\n")


def rates(report):
    return {system.name: system.scores["wer"].value for system in report.systems}


def test_systems_are_reported_with_scores_speed_and_memory(cli, fakes, manifest):
    done = cli("compare", manifest, "--system", "good", "--system", "poor", "--json")

    good, poor = json.loads(done.out)["systems"]
    assert [(each["name"], each["scores"]["wer"]["value"]) for each in (good, poor)] == [("good", 0), ("poor", 20)]
    assert good["speed"] == pytest.approx(good["audio_seconds"] / good["seconds"])
    assert good["audio_seconds"] > 3
    assert good["peak_memory_mb"] > 20


def test_a_cascade_is_scored_against_the_translation(fakes, manifest):
    report = compare(manifest, "poor+german", translate_to="de")

    assert {name: score.value for name, score in report.systems[0].scores.items()} == {
        "bleu": 100,
        "chrf++": 100,
        "ter": 0,
    }


def test_a_clip_that_fails_is_shown_and_counted_and_tried_again(cli, fakes, manifest):
    add_row(manifest, f"c,c.wav,en,{SAID},,C,yes,test")

    done = cli("compare", manifest, "--system", "good", "--metric", "wer")

    assert "33.33" in done.out
    assert "good failed on c: " in done.out
    assert "The audio is missing in row 4" in done.err
    write_wav(manifest.with_name("c.wav"), speak(SAID))
    assert rates(compare(manifest, "good")) == {"good": 0}


def test_an_interrupted_comparison_carries_on_and_a_finished_one_is_reused(fakes, manifest):
    def stop_after_one(event):
        if isinstance(event, Progress) and event.task == "Running good" and event.done == 1:
            raise Cancelled

    with pytest.raises(Cancelled), listening(stop_after_one):
        compare(manifest, "good")
    each_clip = fakes.good.heard
    first = compare(manifest, "good")
    again = compare(manifest, "good", metrics="ter")

    assert fakes.good.heard == 2 * each_clip > 0
    assert again.systems[0].cost == first.systems[0].cost


def test_changed_audio_and_a_fresh_run_are_recognised_again(fakes, manifest):
    compare(manifest, "good")
    fakes.good.text = "The rain leaves at noon."
    write_wav(manifest.with_name("a.wav"), speak(SAID))

    assert rates(compare(manifest, "good")) == {"good": 10}
    assert rates(compare(manifest, "good", fresh=True)) == {"good": 20}


def test_only_verified_clips_of_the_chosen_split_are_references(fakes, manifest):
    add_row(manifest, "c,a.wav,en,A draft by a model,,C,no,test")

    report = compare(manifest, "good", split="test")

    assert [item.id for item in report.items] == ["b"]
    assert "1 of 2 clips (not verified)" in report.notes[0]


def test_a_corpus_with_a_training_part_is_scored_on_its_test_part_unless_told_otherwise(fakes, manifest):
    add_row(manifest, f"c,a.wav,en,{SAID},,C,yes,train")

    scored = {split: compare(manifest, "good", split=split).items for split in (None, "validation", "all")}

    assert ["".join(item.id for item in items) for items in scored.values()] == ["b", "a", "abc"]


def test_a_wrong_system_is_refused_before_any_other_runs(cli, fakes, manifest):
    done = cli("compare", manifest, "--system", "good", "--system", "nonesuch")

    assert (done.status, fakes.good.heard) == (2, 0)


def test_a_comparison_in_which_everything_fails_is_a_failure(fakes, manifest):
    with pytest.raises(CaptionerError, match=r"Every clip failed.*does not know German"):
        compare(manifest, "good", language="de")


def test_a_cluster_gives_the_same_scores(fakes, manifest):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}

    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **settings) as cluster:
        report = compare(manifest, ["good", "poor"], scheduler=cluster.scheduler_address)

    assert rates(report) == {"good": 0, "poor": 20}


def test_a_process_that_dies_costs_one_item():
    assert list(apart(os._exit, [1, 1], "crashed")) == ["crashed", "crashed"]


def test_a_process_apart_relays_its_events_and_stops_when_a_download_is_declined():
    def decline(event):
        if event.name == "large":
            raise Cancelled

    results = apart(emit, [Download("small", 1, "MIT"), Download("large", 9, "MIT")], "crashed")
    with listening(decline):
        assert next(results) is None
        with pytest.raises(Cancelled):
            next(results)
