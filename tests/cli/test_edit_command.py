import pytest

from captioner.subtitles.reading import read_subtitles

SRT = """1
00:00:10,000 --> 00:00:14,000
The moon and the honeymoon are both here.

2
00:01:40,000 --> 00:01:42,000
Bye.
"""


@pytest.fixture
def edit(cli, tmp_path):
    (source := tmp_path / "talk.srt").write_text(SRT)
    return lambda *options: cli("edit", source, "-o", tmp_path / "new.vtt", *options)


@pytest.mark.parametrize(
    ("options", "starts"),
    [
        (["--shift", "-1.5"], [8500, 98_500]),
        (["--frame-rate", "24=25"], [9600, 96_000]),
        (["--sync", "10=11", "--sync", "1:40=3:11", "--shift", "1"], [12_000, 192_000]),
    ],
)
def test_all_cues_are_retimed(edit, tmp_path, options, starts):
    assert edit(*options).status == 0

    assert [cue.start_ms for cue in read_subtitles(tmp_path / "new.vtt").cues] == starts
    assert (tmp_path / "talk.srt").read_text() == SRT


def test_whole_words_are_replaced_and_then_reflowed(edit, tmp_path):
    assert "1" in edit("--replace", "Moon=sun", "--reflow", "dcmp").err

    first = read_subtitles(tmp_path / "new.vtt").cues[0]
    assert (" ".join(first.lines), len(first.lines)) == ("The sun and the honeymoon are both here.", 2)


@pytest.mark.parametrize(
    "options",
    [[], ["--sync", "1=2"], ["--shift", "soon"], ["--shift", "-60"], ["--frame-rate", "a=b"], ["--replace", "a"]],
)
def test_a_wrong_call_writes_nothing(edit, tmp_path, options):
    assert edit(*options).status == 2
    assert not (tmp_path / "new.vtt").exists()
