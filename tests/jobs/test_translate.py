import json

import pytest

import captioner
from captioner.domain.cues import Cue, Subtitles
from captioner.jobs.translate import translate_subtitles
from captioner.subtitles.checks import check_cues
from captioner.subtitles.reading import read_subtitles
from captioner.subtitles.writing import write_subtitles
from tests.support.speech import silence, speak, write_wav
from tests.support.translation import TELUGU, Scripted, offer

CUES = (
    Cue(1000, 2000, "Chapter One"),
    Cue(3000, 5000, "When we arrived at the station,\nthe train had"),
    Cue(5100, 7000, "already left. Nobody was waiting."),
    Cue(8000, 9000, "- Where are you going?\n- Home."),
    Cue(10_000, 11_000, "[door closes]\nThank you."),
    Cue(12_000, 13_000, "♪ I love the summer ♪"),
    Cue(14_000, 15_000, "♪ ♪"),
)
SCRIPTED = ("--translator", "scripted", "--translate-to", "de")
T5 = ("--translator", "t5-small", "--translate-to", "de", "--language", "en")


@pytest.fixture
def srt(tmp_path):
    write_subtitles(tmp_path / "talk.srt", Subtitles(CUES))
    return tmp_path / "talk.srt"


def times(cues):
    return [(cue.start_ms, cue.end_ms) for cue in cues]


def test_whole_sentences_are_translated_and_the_cues_keep_their_times_and_marks(add_plugin, cli, srt):
    translator = offer(add_plugin, Scripted())

    done = cli("translate", srt, *SCRIPTED)

    cues = read_subtitles(srt.with_name("talk.de.srt")).cues
    assert (done.status, done.out.strip()) == (0, str(srt.with_name("talk.de.srt")))
    assert "seems to be in English" in done.err
    assert times(cues) == times(CUES)
    assert [cue.text for cue in cues[3:]] == [cue.text.upper() for cue in CUES[3:]]
    assert [cue.text.split() for cue in cues] == [cue.text.upper().split() for cue in CUES]
    assert {"Chapter One", "When we arrived at the station, the train had already left.", "Home.", "door closes"} < {
        *translator.asked
    }


def test_a_cue_that_grows_keeps_its_times_and_is_reported(add_plugin, cli, srt):
    offer(add_plugin, Scripted(lambda text: f"{text} {text} {text}"))

    done = cli("translate", srt, *SCRIPTED, "-o", srt.with_suffix(".vtt"))

    cues = read_subtitles(srt.with_suffix(".vtt")).cues
    assert times(cues) == times(CUES)
    assert max(len(line) for cue in cues for line in cue.lines) <= 42
    assert "check --fix" in done.err


def test_both_languages_can_be_shown_or_stored(add_plugin, cli, srt):
    offer(add_plugin, Scripted())

    cli("translate", srt, *SCRIPTED, "--show", "both", "-o", srt.with_suffix(".ass"))
    cli("translate", srt, *SCRIPTED, "-o", srt.with_suffix(".json"))

    both = read_subtitles(srt.with_suffix(".ass")).cues
    first = json.loads(srt.with_suffix(".json").read_bytes())["segments"][0]
    assert (times(both), both[0].text, both[-1].text) == (times(CUES), "Chapter One\nCHAPTER ONE", "♪ ♪")
    assert (first["text"], first["translation"]) == ("Chapter One", "CHAPTER ONE")


def test_a_sentence_does_not_run_into_another_speakers_cue(add_plugin):
    translator = offer(add_plugin, Scripted())
    cues = (Cue(0, 1000, "I think that", speaker="A"), Cue(1000, 2000, "you do not.", speaker="B"))

    result = translate_subtitles(Subtitles(cues, "en"), translate_to="de", translator="scripted")

    assert [cue.translation for cue in result.cues] == ["I THINK THAT", "YOU DO NOT."]
    assert (result.translated_to, len(translator.asked)) == ("de", 2)


@pytest.mark.parametrize(
    ("name", "text", "language"), [("a.hi.srt", CUES[2].text, "English"), ("a.srt", TELUGU, "Telugu")]
)
def test_the_language_is_told_from_the_text(add_plugin, cli, tmp_path, name, text, language):
    offer(add_plugin, Scripted(lambda _: "Gut."))
    write_subtitles(tmp_path / name, Subtitles((Cue(0, 5000, text),)))

    assert f"seems to be in {language}" in cli("translate", tmp_path / name, *SCRIPTED).err
    assert (tmp_path / "a.de.srt").exists()


def test_no_file_is_replaced_unasked(add_plugin, cli, srt):
    offer(add_plugin, Scripted())
    (output := srt.with_name("talk.de.srt")).write_text("mine")

    assert cli("translate", srt, *SCRIPTED, "-o", srt).status == 2
    assert "--force" in cli("translate", srt, *SCRIPTED).err
    assert output.read_text() == "mine"
    assert cli("translate", srt, *SCRIPTED, "--force").status == 0
    assert "CHAPTER" in output.read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "--translate-to"),
        (("--translate-to", "en"), "in English already"),
        (("--translate-to", "haw"), "No default system"),
        (("--translate-to", "ja", "--translator", "t5-small"), "does not translate English to Japanese"),
        (("--translate-to", "de", "--option", "nonsense=1"), "no option 'nonsense'"),
        (("--translate-to", "de", "--show", "original"), "nothing"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(cli, srt, arguments, words):
    done = cli("translate", srt, *arguments)

    assert (done.status, list(srt.parent.iterdir())) == (2, [srt])
    assert words in done.err


def test_t5_small_translates_subtitles_into_german(srt):
    cues = read_subtitles(captioner.translate(srt, language="en", translate_to="de", translator="t5-small")).cues

    assert times(cues) == times(CUES)
    assert "Zug" in cues[1].text + cues[2].text
    assert cues[5].text.startswith("♪ Ich") and cues[5].text.endswith(" ♪")


def test_english_speech_becomes_german_subtitles(cli, clip):
    done = cli("transcribe", clip.path, *T5, "--format", "srt,json")

    subtitles = read_subtitles(clip.path.with_suffix(".srt"))
    segments = json.loads(clip.path.with_suffix(".json").read_bytes())["segments"]
    assert done.status == 0
    assert "Zug" in subtitles.cues[0].text
    assert "Reise" in subtitles.cues[-1].text
    assert {problem.rule for problem in check_cues(subtitles, None)} <= {"reading speed"}
    assert [("train" in one["text"], "Zug" in one["translation"]) for one in segments] == [(True, True), (False, False)]


def test_live_english_shows_first_and_its_german_follows(cli, tmp_path):
    path = write_wav(tmp_path / "talk.wav", silence(0.3), speak("The house is small."), silence(0.5))

    done = cli("live", "--input", path, "--jsonl", *T5)

    events = [json.loads(line) for line in done.out.splitlines()]
    before = events[: next(at for at, event in enumerate(events) if "translation" in event)]
    assert "house is small" in " ".join(event["text"] for event in before if event["type"] == "final")
    assert ["Haus ist klein" in event["translation"] for event in events if "translation" in event] == [True]
