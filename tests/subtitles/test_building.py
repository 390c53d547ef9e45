from dataclasses import replace
from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from captioner.domain.cues import Cue, Subtitles
from captioner.domain.transcript import Segment, Transcript, Word
from captioner.subtitles.building import build_cues
from captioner.subtitles.checks import check_cues
from captioner.subtitles.counting import clusters
from captioner.subtitles.lines import wrap
from captioner.subtitles.profiles import load_profile
from captioner.subtitles.showing import shown
from tests.support.subtitles import SENTENCES, letters, long_talk, one_after_another, said

ENGLISH = load_profile().limits("en")
GERMAN = (
    "Als sich der Nebel endlich lichtete, kam der Kapitän zum Kai herunter "
    "und sagte uns, dass die Überfahrt stürmisch werden würde."
)
CHINESE = "雾终于散去的时候，船长来到码头，告诉我们这次航行会很颠簸。"


def hard_faults(subtitles, profile=None):
    return [each for each in check_cues(subtitles, profile) if each.rule != "reading-speed"]


def texts(subtitles):
    return [cue.text for cue in subtitles.cues]


def translated(translation, language):
    return Transcript((said(SENTENCES[2], 2000, translation=translation),), "en", language)


@pytest.mark.parametrize("profile", ["netflix", "netflix-children", "bbc", "dcmp"])
def test_a_long_talk_keeps_every_word_and_every_hard_limit(profile):
    talk = long_talk(600)

    subtitles = build_cues(talk, profile)

    assert hard_faults(subtitles, profile) == []
    assert tuple(word for cue in subtitles.cues for word in cue.words) == talk.words
    assert " ".join(texts(subtitles)).split() == talk.text.split()


def test_ordinary_speech_is_readable_and_on_time():
    subtitles = build_cues(long_talk(600))

    assert check_cues(subtitles) == []
    assert sum(abs(cue.start_ms - cue.words[0].start_ms) <= 120 for cue in subtitles.cues) > 0.9 * len(subtitles.cues)


@st.composite
def speech(draw):
    """Any words at any pace, from speakers who may interrupt each other."""
    segments, at = [], 0
    token = st.sampled_from(["a", "the", "Yes.", "harbour,", "x" * 60, "ప్రపంచం", "海", "。", "—", "unquestionably"])
    for _ in range(draw(st.integers(0, 8))):
        words = []
        for text, length, pause in draw(st.lists(st.tuples(token, _LENGTHS, _LENGTHS), min_size=1, max_size=25)):
            words.append(Word(text, at, at + length))
            at += length + pause
        segment = Segment.of(words, draw(st.sampled_from(["en", "ja"])), draw(st.sampled_from([None, "Ann", "Bo"])))
        segments.append(replace(segment, translation=draw(st.sampled_from([None, "Ja.", GERMAN]))))
    return Transcript(tuple(segments), "en", "de", at, draw(st.sampled_from([None, 23.976, 25, 60])))


_LENGTHS = st.sampled_from([0, 0, 7, 90, 90, 333, 900, 9000])


@settings(max_examples=120, derandomize=True, deadline=None)
@given(speech(), st.sampled_from(["netflix", "dcmp"]))
def test_any_speech_gives_cues_within_the_hard_limits(transcript, profile):
    subtitles = build_cues(transcript, profile)
    translation = shown(transcript, profile, "translation")

    assert hard_faults(subtitles, profile) == hard_faults(translation, profile) == []
    assert letters(texts(subtitles)).replace("-", "") == letters(word.text for word in transcript.words)
    assert letters(cue.translation or "" for cue in subtitles.cues).replace("-", "") == letters(
        segment.translation or "" for segment in transcript.segments
    )


@pytest.mark.parametrize(
    "expected",
    [
        "It fits on one line, so it stays there.",
        "When the fog lifted at last,\nthe captain came down to the quay.",
        "We played cards in the lounge\nuntil the lights of the island rose.",
        "Quoi\u202f? Il reste encore 10\xa0km\njusqu'au port, capitaine\u202f!",
        "She handed the heavy brown parcel\nto Alice Morgan and left.",
        "The steward sold us\nsome bread and butter for the trip.",
        "We admired the captain's daughter\nfor keeping calm.",
        "Nobody knew that the ropes\nhad been cut before we sailed.",
        "Yesterday afternoon\nProfessor Alice Morgan opened the library.",
    ],
)
def test_lines_break_where_the_grammar_does(expected):
    assert wrap(expected.replace("\n", " "), ENGLISH) == expected


def test_cues_end_with_sentences_and_clauses():
    cues = build_cues(one_after_another(*SENTENCES[:2], SENTENCES[4])).cues

    assert [cue.text.replace("\n", " ") for cue in cues] == [
        SENTENCES[0],
        SENTENCES[1],
        "Mrs. Alice Morgan, who had made the trip every week for thirty years,",
        "said that she had never seen a calmer sea.",
    ]


def test_a_cue_does_not_join_the_end_of_one_clause_to_another():
    text = "Empty barrels were rolling around the deck, the gulls of the port were circling above the mast."

    assert [cue.words[-1].text for cue in build_cues(one_after_another(text)).cues] == ["deck,", "mast."]


def test_no_cue_stays_up_through_a_long_silence():
    words = (Word("Wait", 0, 400), Word("for", 400, 600), Word("it", 600, 900), Word("now", 5000, 5400))

    assert texts(build_cues(Transcript((Segment.of(words),)))) == ["Wait for it", "now"]


@pytest.mark.parametrize(("frame_rate", "gap"), [(None, 90), (25, 80), (50, 40), (1, 90)])
def test_short_gaps_are_closed_to_two_frames_of_the_video(frame_rate, gap):
    first, second = build_cues(one_after_another(SENTENCES[0], SENTENCES[5], frame_rate=frame_rate)).cues[:2]

    assert second.start_ms - first.end_ms == gap


def test_the_last_cue_ends_with_the_recording():
    talk = Transcript((said("Goodbye.", 9500, per_second=16),), duration_ms=10_000)

    assert [(cue.start_ms, cue.end_ms) for cue in build_cues(talk).cues] == [(9160, 10_000)]


def test_each_speaker_gets_a_cue_and_a_label_when_the_turn_changes():
    turns = [("Is it far?", "Ann"), ("About a mile.", "Bo"), ("It is all downhill.", "Bo")]
    talk = Transcript(tuple(said(text, 4000 * n, speaker=name) for n, (text, name) in enumerate(turns)))

    assert [(cue.text, cue.speaker) for cue in build_cues(talk).cues] == turns
    for content in (talk, build_cues(talk)):
        assert texts(shown(content, labels=True)) == ["[Ann] Is it far?", "[Bo] About a mile.", "It is all downhill."]
    assert texts(shown(talk, "bbc", labels=True))[0] == "ANN: Is it far?"


def test_a_quick_exchange_shares_a_cue_with_a_line_for_each_speaker():
    talk = Transcript((said("No.", 0, speaker="Ann"), said("Why not?", 250, speaker="Bo")))

    assert texts(build_cues(talk)) == ["-No.\n-Why not?"]


def test_an_interruption_appears_when_it_is_spoken():
    talk = Transcript((said(" ".join(SENTENCES), 0, speaker="Ann"), said("Really?", 3000, speaker="Bo")))

    assert next(cue for cue in build_cues(talk).cues if cue.speaker == "Bo").start_ms == pytest.approx(3000, abs=500)


def test_telugu_is_counted_in_clusters_and_never_cut_inside_one():
    line = " ".join(["స్త్రీ"] * 20)  # 39 clusters, 139 code points
    limits = load_profile().limits("te")

    assert wrap(line, limits) == line
    assert [len(clusters(part)) for part in wrap("స్త్రీ" * 50, limits).split("\n")] == [42, 8]


def test_chinese_breaks_after_punctuation_and_gains_no_spaces():
    subtitles = build_cues(one_after_another(CHINESE, "我用iPhone拍了照片。", language="zh", per_second=5))
    lines = [line for cue in subtitles.cues for line in cue.lines]

    assert check_cues(subtitles) == []
    assert "".join(lines) == CHINESE + "我用iPhone拍了照片。"
    assert all(line[-1] in "，。" for line in lines)


def test_japanese_lines_never_open_with_closing_punctuation_or_end_with_an_opening_bracket():
    text = "船長は「今日はちょっと波が高い」と言って、コーヒーを飲みながら（静かに）窓の外を見ていました。"

    lines = [
        line for cue in build_cues(one_after_another(text, language="ja", per_second=4)).cues for line in cue.lines
    ]

    assert "".join(lines) == text
    assert not [line for line in lines if line[0] in "」）、。ーょっ" or line[-1] in "「（" or len(line) > 13]


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    ("language", "per_second", "words"),
    [
        ("zh", 5, "政府 宣布 明年 将 继续 提高 农村 地区 的 教育 水平 并且 增加 医疗 方面 的 投入 以及 改善 交通 条件"),
        ("zh", 5, "我們 今天 下午 在 圖書館 討論 了 人工智慧 對 經濟 發展 的 影響 以及 未來 可能 出現 的 社會 問題"),
        ("ja", 7, "船長は 今日は ちょっと 波が 高いと 言って コーヒーを 飲みながら 窓の外を 見ていました。"),
        (
            "th",
            14,
            "วันนี้ เรา จะ พูดถึง การพัฒนา เศรษฐกิจ ของ ประเทศ และ ผล กระทบ ต่อ ประชาชน ใน ชนบท ซึ่ง ต้อง เผชิญ กับ ปัญหา ราคา",
        ),
    ],
)
def test_scripts_without_spaces_break_only_between_words(language, per_second, words, whole):
    text = words.replace(" ", "")
    segment = said(text, per_second=per_second)
    if whole:  # as a recogniser gives it that takes only spaces for the ends of words
        segment = Segment.of([Word(text, 0, segment.end_ms)])

    lines = [line for cue in build_cues(Transcript((segment,), language)).cues for line in cue.lines]

    assert len(lines) > 1
    assert "".join(lines) == text
    assert set(accumulate(lines)) <= set(accumulate(words.split()))


def test_a_segment_whose_words_are_missing_or_stale_is_still_shown_whole():
    stale = replace(said("one two three"), text="One, two, three, four!")

    assert texts(build_cues(Transcript((stale, Segment(5000, 7000, "No word times."))))) == [
        "One, two, three, four!",
        "No word times.",
    ]


@pytest.mark.parametrize(("translation", "language"), [(GERMAN, "de"), (CHINESE, "zh")])
def test_a_translation_covers_its_sentence_within_the_limits_of_its_language(translation, language):
    talk = translated(translation, language)

    for content in (talk, build_cues(talk)):
        subtitles = shown(content)

        assert (subtitles.language, hard_faults(subtitles)) == (language, [])
        assert letters(texts(subtitles)) == letters([translation])
        assert subtitles.cues[0].start_ms == pytest.approx(2000, abs=120)
        assert talk.segments[0].end_ms <= subtitles.cues[-1].end_ms <= talk.segments[0].end_ms + 1500


def test_both_languages_get_a_line_each_and_keep_pace():
    talk = translated(GERMAN, "de")

    for content in (talk, build_cues(talk)):
        subtitles = shown(content, show="both")

        assert hard_faults(subtitles) == []
        assert " ".join(cue.lines[0] for cue in subtitles.cues) == SENTENCES[2]
        assert " ".join(cue.lines[1] for cue in subtitles.cues) == GERMAN
        assert subtitles.cues[0].lines == ["When the fog lifted at last,", "Als sich der Nebel endlich lichtete,"]


def test_a_translation_too_long_for_its_cue_is_cut_inside_that_cue():
    cues = shown(Subtitles((Cue(1000, 7000, "Short.", translation=GERMAN),), "en", "de")).cues

    assert (len(cues), cues[0].start_ms, cues[-1].end_ms) == (2, 1000, 7000)
    assert all(b.start_ms - a.end_ms == 90 for a, b in pairwise(cues))
