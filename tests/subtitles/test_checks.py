import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from captioner.domain.cues import Cue, Run, Style, Subtitles
from captioner.subtitles.building import build_cues
from captioner.subtitles.checks import check_cues
from captioner.subtitles.fixes import fix_cues
from tests.support.subtitles import SENTENCES, letters, long_talk

FAULTS = {
    "line-length": [Cue(0, 4000, "This line is one character over the limits.")],
    "lines": [Cue(0, 2000, "One,\ntwo,\nthree.")],
    "too-short": [Cue(0, 832, "Hi.")],
    "too-long": [Cue(0, 7001, "Hi.")],
    "reading-speed": [Cue(0, 1000, "Twenty-one characters")],
    "overlap": [Cue(0, 2001, "One."), Cue(2000, 4000, "Two.")],
    "gap": [Cue(0, 1918, "One."), Cue(2000, 4000, "Two.")],
    "empty": [Cue(0, 2000, " ")],
}


def rules(*cues, profile=None, **fields):
    return [each.rule for each in check_cues(Subtitles(cues, **fields), profile)]


def fixed(*cues):
    return fix_cues(Subtitles(cues)).cues


@pytest.mark.parametrize("rule", FAULTS)
def test_each_fault_is_found_and_mended(rule):
    cues = FAULTS[rule]

    assert rules(*cues) == [rule]
    assert rules(*fixed(*cues)) == []
    assert letters(cue.text for cue in fixed(*cues)) == letters(cue.text for cue in cues)


def test_cues_exactly_at_the_limits_pass():
    assert rules(Cue(0, 833, "Hi."), Cue(916, 7916, "x" * 42), Cue(8000, 9000, "x" * 10 + "\n" + "x" * 10)) == []


def test_the_gap_follows_the_frame_rate():
    cues = Cue(0, 1950, "One."), Cue(2000, 4000, "Two.")

    assert (rules(*cues), rules(*cues, frame_rate=50)) == (["gap"], [])


def test_the_bbc_counts_words_a_minute():
    [violation] = check_cues(Subtitles((Cue(0, 1000, "a b c d"),)), "bbc")

    assert violation.message == "Its reading speed is 240.0 words a minute; the limit is 180."


def test_the_script_chooses_the_limits_when_the_language_is_unknown():
    assert rules(Cue(0, 6000, "海" * 17)) == ["line-length"]
    assert rules(Cue(0, 6000, "స్త్రీ" * 42)) == []


def test_a_sign_at_the_top_may_overlap_speech():
    cues = Cue(0, 5000, "EXIT", position=8), Cue(1000, 3000, "This way.")

    assert (rules(*cues), fixed(*cues)) == ([], cues)


def test_good_cues_are_left_alone():
    subtitles = build_cues(long_talk(120))

    assert fix_cues(subtitles) == subtitles


def test_an_overfull_cue_is_split_inside_its_time_and_keeps_its_italics():
    text = SENTENCES[2]
    runs = (Run(text[:-6]), Run("rough.", Style(italic=True)))

    first, second = fixed(Cue(1000, 10_000, text, runs=runs))

    assert (first.start_ms, second.end_ms, rules(first, second)) == (1000, 10_000, [])
    assert [run.text for cue in (first, second) for run in cue.styled() if run.style.italic] == ["rough."]


def test_two_speakers_are_never_rewrapped_onto_one_line():
    cues = fixed(Cue(0, 6000, "-No.\n-Then you will have to walk all the way back home."))

    assert (cues[0].text, rules(*cues)) == ("-No.", [])


def test_a_cue_that_flashes_by_joins_the_next():
    assert fixed(Cue(0, 300, "Well,"), Cue(300, 2000, "perhaps.")) == (Cue(0, 2000, "Well,\nperhaps."),)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 9000), st.integers(-200, 12_000), st.sampled_from(SENTENCES)), max_size=8))
def test_mending_loses_no_word_and_leaves_no_cue_too_large(rows):
    cues, at = [], 0
    for step, length, text in rows:
        at += step
        cues.append(Cue(at, at + length, text))

    mended = fixed(*cues)

    assert sorted(letters(cue.text for cue in mended)) == sorted(letters(cue.text for cue in cues))
    assert not {"line-length", "too-long"} & set(rules(*mended))
    assert all(cue.end_ms > cue.start_ms for cue in mended)
