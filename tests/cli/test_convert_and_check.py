import json

import pytest

import captioner
from captioner.subtitles.writing import write_subtitles
from tests.support.subtitles import SENTENCES, one_after_another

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
