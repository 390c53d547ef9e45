import json

import pytest

import captioner
from captioner.domain.transcript import Transcript
from captioner.subtitles.writing import write_subtitles
from tests.support.capped import oversized, refusal
from tests.support.files import BLANK_VIDEO, ffmpeg
from tests.support.subtitles import SENTENCES, one_after_another, said

FAULTY = "1\n00:00:01,000 --> 00:00:01,300\n<i>Hello.</i>\n\n2\n00:00:05,000 --> 00:00:07,000\nFine.\n\n"


@pytest.fixture
def faulty(tmp_path):
    (tmp_path / "talk.srt").write_text(FAULTY)
    return tmp_path / "talk.srt"


def test_converting_through_every_format_keeps_the_cues(cli, faulty):
    source = faulty
    for name in ("a.vtt", "b.ASS", "c.ttml", "d.srt"):
        assert cli("convert", source, "-o", source := faulty.with_name(name)) == (0, "", "")

    assert source.read_text() == FAULTY


def test_a_json_transcript_is_cut_by_the_profile(tmp_path):
    write_subtitles(tmp_path / "talk.json", one_after_another(*SENTENCES, per_second=11))

    report = captioner.check(
        captioner.convert(tmp_path / "talk.json", tmp_path / "a.srt", profile="dcmp"), profile="dcmp"
    )

    assert (report.violations, report.cues > 6) == ((), True)


def test_the_api_reads_and_writes_cues_by_plain_path(faulty):
    captioner.write_subtitles(f"{faulty}.vtt", captioner.read_subtitles(str(faulty)))

    assert [cue.text for cue in captioner.read_subtitles(f"{faulty}.vtt").cues] == ["Hello.", "Fine."]


def test_check_lists_violations_and_exits_with_1(cli, faulty):
    status, out, _ = cli("check", faulty)

    assert status == 1
    assert out.splitlines() == [
        "Cue 1 at 00:00:01.000: Its duration is 300 ms; the minimum is 833 ms. [too-short]",
        "1 violation in 2 cues (Netflix, English, 24 fps, unit: cluster).",
    ]
    assert json.loads(cli("check", faulty, "--json").out)["violations"][0]["rule"] == "too-short"


def test_fix_writes_a_copy_that_passes(cli, faulty):
    mended = faulty.with_name("mended.srt")

    assert cli("check", faulty, "--fix", "-o", mended).status == cli("check", mended).status == 0
    assert (faulty.read_text(), mended.read_text()) == (FAULTY, FAULTY.replace("01,300", "01,840"))


@pytest.mark.parametrize("name", ["talk.srt", "talk.en.srt", "talk.MP4.srt", "talk (2).srt"])
def test_the_frame_rate_is_that_of_the_video_beside_the_subtitles(cli, tmp_path, name):
    write_subtitles(tmp_path / name, one_after_another(*SENTENCES, frame_rate=25))
    alone = cli("check", tmp_path / name)

    ffmpeg(*BLANK_VIDEO, "-f", "lavfi", "-i", "anullsrc", "-t", 1, tmp_path / "talk.MP4")

    assert (alone.status, "--frame-rate" in alone.err) == (1, True)
    assert cli("check", tmp_path / name).status == 0
    assert captioner.check(tmp_path / name, frame_rate=50).limits.frame_rate == 50


def test_speakers_can_be_renamed(cli, tmp_path):
    turns = (said("Is it far?", 0, speaker="Speaker 1"), said("About a mile.", 4000, speaker="Speaker 2"))
    write_subtitles(source := tmp_path / "talk.json", Transcript(turns))

    cli("convert", source, "-o", tmp_path / "a.srt", "--rename", "Speaker 1=Ann", "--rename", "Speaker 2 = Bo")
    captioner.convert(source, tmp_path / "a.vtt")
    captioner.convert(tmp_path / "a.vtt", tmp_path / "b.vtt", rename={"Speaker 2": "Bo"})

    assert [cue.text for cue in captioner.read_subtitles(tmp_path / "a.srt").cues] == [
        "[Ann] Is it far?",
        "[Bo] About a mile.",
    ]
    assert [cue.speaker for cue in captioner.read_subtitles(tmp_path / "b.vtt").cues] == ["Speaker 1", "Bo"]


def test_files_past_the_size_limits_are_refused_in_little_memory(faulty, tmp_path):
    assert "limit of 50 MB" in refusal("check", oversized(tmp_path / "huge.srt", 50))
    assert "limit of 1 MB" in refusal("check", faulty, "--profile", oversized(tmp_path / "huge.toml", 1))


@pytest.mark.parametrize(
    ("name", "opening", "unit", "cause"),
    [
        ("a.ttml", "<tt><head>", "<a>", "nested more than 100"),
        ("a.ttml", '<!DOCTYPE tt [<!ENTITY a "bbbbbbbbbb">]><tt>', "&a;", "entities"),
        ("a.json", '{"segments": ', "[[[", "JSON is broken"),
    ],
)
def test_deep_nesting_is_refused_in_little_memory(tmp_path, name, opening, unit, cause):
    (tmp_path / name).write_text(opening + unit * 4_000_000)

    assert cause in refusal("check", tmp_path / name, megabytes=300)


def test_the_language_comes_from_the_file_name_unless_given(faulty):
    german = faulty.rename(faulty.with_name("talk.de.srt"))

    assert captioner.check(german).limits.characters_per_second == 17
    assert captioner.check(german, language="Telugu").limits.characters_per_second == 22


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["convert", "talk.srt", "-o", "talk.srt"], "also an input"),
        (["convert", "talk.srt", "-o", "talk.doc"], "not a format"),
        (["convert", "talk.srt", "-o", "talk.vtt", "--show", "all"], "cannot be shown"),
        (["convert", "talk.srt", "-o", "talk.vtt", "--rename", "Ann"], "old name and the new"),
        (["convert", "talk.srt", "-o", "talk.vtt", "--rename", "Ann=Bo"], "no speaker 'Ann'"),
        (["check", "talk.srt", "--fix"], "-o OUT"),
        (["check", "talk.srt", "--fix", "-o", "talk.srt"], "also an input"),
        (["check", "talk.srt", "--profile", "hbo"], "no profile"),
    ],
)
def test_a_wrong_call_exits_with_2_and_changes_nothing(cli, faulty, monkeypatch, arguments, cause):
    monkeypatch.chdir(faulty.parent)

    status, _, err = cli(*arguments)

    assert (status, cause in err) == (2, True)
    assert [path.read_text() for path in faulty.parent.iterdir()] == [FAULTY]
