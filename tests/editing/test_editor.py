from dataclasses import replace

import pytest

from captioner.domain.cues import Cue, Run, Style
from captioner.domain.errors import CaptionerError, UsageError
from captioner.editing.finding import Search
from captioner.editing.retiming import parse_time
from captioner.editing.words import is_doubtful
from captioner.subtitles.checks import check_cues
from tests.support.editor import cue, editor_of, many_cues, three_cues


def timed(one):
    return [(word.text, word.start_ms, word.end_ms) for word in one.words]


def times(editor):
    return [(one.start_ms, one.end_ms) for one in editor.cues]


def texts(editor):
    return [one.text for one in editor.cues]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I like nice cream", [("I", 0, 400), ("like", 400, 800), ("nice", 800, 1200), ("cream", 1200, 1600)]),
        ("I like icecream", [("I", 0, 400), ("like", 400, 800), ("icecream", 800, 1600)]),
        ("Like\ncream!", [("Like", 400, 800), ("cream!", 1200, 1600)]),
        ("ice cream too", [("ice", 800, 1200), ("cream", 1200, 1600), ("too", 1600, 2000)]),
    ],
)
def test_word_times_survive_a_change_of_text(text, expected):
    editor = editor_of(cue("I like ice cream", 0))

    editor.set_text(0, text)

    assert timed(editor.cues[0]) == expected


def test_retyping_a_word_letter_by_letter_keeps_its_time_and_undoes_at_once():
    editor = editor_of()

    for text in ("", "n", "no", "noon."):
        editor.set_text(0, f"The train leaves at {text}", typing=True)

    assert timed(editor.cues[0])[-1] == ("noon.", 2600, 3000)
    assert editor.cues[0].words[-1].probability is None
    editor.undo()
    assert (editor.cues, editor.undo_label) == (three_cues(), None)


def test_a_new_capital_ends_a_doubt_but_a_new_comma_does_not():
    editor = editor_of(cue("ask ana or bo", 0, ["ana", "bo"]))

    editor.set_text(0, "ask Ana or bo,")

    assert [word.text for word in editor.cues[0].words if is_doubtful(word)] == ["bo,"]


def test_styling_survives_typing_splitting_and_merging():
    runs = (Run("We saw "), Run("Hamlet", Style(italic=True)), Run(" twice"))
    editor = editor_of(Cue(0, 4000, "We saw Hamlet twice", runs=runs))

    editor.set_text(0, "They saw Hamlet thrice")
    editor.split(0, 2)
    editor.merge(0)

    assert [run.text.strip() for run in editor.cues[0].styled() if run.style.italic] == ["Hamlet"]


def test_a_split_falls_on_the_word_and_shares_out_the_translation():
    editor = editor_of(
        cue("Mind the gap, please stand back.", 0, translation="Achtung Lücke, bitte treten Sie zurück."), frame_rate=25
    )

    editor.split(0, 3)

    assert [(one.text, one.translation) for one in editor.cues] == [
        ("Mind the gap,", "Achtung Lücke,"),
        ("please stand back.", "bitte treten Sie zurück."),
    ]
    assert times(editor) == [(0, 1120), (1200, 2800)]


def test_merging_two_speakers_makes_a_dialogue():
    editor = editor_of(cue("Ready?", 0, speaker="A"), cue("Yes.", 1000, speaker="B"))

    editor.merge(0)

    assert texts(editor) == ["-Ready?\n-Yes."]
    assert [word.start_ms for word in editor.cues[0].words] == [0, 1000]


def test_a_word_passed_to_the_next_cue_takes_its_time_along():
    editor = editor_of(cue("I saw the", 0, speaker="A"), cue("red car.", 1700, speaker="B"))

    editor.pass_word(0, forward=True)

    assert [(one.text, one.start_ms, one.speaker) for one in editor.cues] == [
        ("I saw", 0, "A"),
        ("the red car.", 800, "B"),
    ]


def test_cues_stay_in_order_when_one_is_inserted_or_moved_past_another():
    editor = editor_of()

    assert editor.insert(3500, 4500, "[bell]") == 1
    assert editor.retime(0, 20_000, 22_000) == 3
    editor.delete([1])

    assert texts(editor) == ["[bell]", "Mind the gap, says Ana.", "The train leaves at moon."]
    assert editor.cues[2].words[0].start_ms == 20_000


def test_an_edge_snaps_to_a_word_or_a_neighbour_and_otherwise_to_a_frame():
    editor = editor_of(frame_rate=25)

    assert editor.snap(0, 1430, is_end=False, reach_ms=50) == 1400
    assert editor.snap(0, 4890, is_end=True, reach_ms=50) == 4920
    assert editor.snap(0, 4215, is_end=True, reach_ms=50) == 4200


def test_shift_sync_and_frame_rate_move_cues_and_words_alike():
    editor = editor_of(cue("One", 1000), cue("Two", 3_600_000))

    editor.shift(-500)
    assert times(editor) == [(500, 1300), (3_599_500, 3_600_300)]
    editor.sync((500, 1000), (3_599_500, 7_199_000))
    assert times(editor) == [(1000, 2600), (7_199_000, 7_200_600)]
    editor.change_frame_rate(23.976, 25)
    assert editor.cues[1].start_ms == editor.cues[1].words[0].start_ms == round(7_199_000 * 24 / 1.001 / 25)


@pytest.mark.parametrize(
    "edit",
    [
        lambda editor: editor.shift(-4000),
        lambda editor: editor.retime(0, end_ms=500),
        lambda editor: editor.split(0, 0),
        lambda editor: editor.merge(2),
        lambda editor: editor.delete([0, 3]),
        lambda editor: editor.sync((1000, 2000), (1000, 3000)),
        lambda editor: editor.change_frame_rate(0, 25),
        lambda editor: editor.reflow("no-such-profile"),
        lambda editor: editor.replace_text(Search("(", is_pattern=True), ""),
        lambda editor: editor.replace_text(Search("a", is_pattern=True), r"\2"),
    ],
)
def test_an_impossible_edit_is_refused_and_changes_nothing(edit):
    editor = editor_of()

    with pytest.raises(UsageError):
        edit(editor)

    assert (editor.cues, editor.undo_label) == (three_cues(), None)


def test_replacing_works_across_a_line_break_and_in_translations_and_takes_text_literally():
    editor = editor_of(cue("In new\nyork, a.b", 0, translation="New York"), cue("Renew yorkers, axb", 3000))

    assert editor.replace_text(Search("new york", whole_words=True), r"New \1") == 2
    assert editor.replace_text("a.b", "ok") == 1
    assert editor.replace_text(Search(r"(\w+)ers", is_pattern=True), r"\1ies") == 1

    assert texts(editor) == ["In New\n\\1, ok", "Renew yorkies, axb"]
    assert editor.cues[0].translation == r"New \1"


def test_speakers_can_swap_names_or_be_merged():
    editor = editor_of(*(cue("Hi", 2000 * at, speaker=name) for at, name in enumerate("ABC")))

    editor.rename_speakers({"A": "B", "B": "A", "C": "A"})

    assert [one.speaker for one in editor.cues] == ["B", "A", "A"]


def test_reflowing_keeps_every_word_and_meets_the_new_profile():
    editor = editor_of(*many_cues(12))
    words = [word for one in editor.cues for word in one.words]

    editor.reflow("dcmp")

    assert [word for one in editor.cues for word in one.words] == words
    assert {found.rule for found in check_cues(editor.display.subtitles, "dcmp")} <= {"reading-speed"}
    assert editor.undo() and editor.document.profile is None


@pytest.mark.parametrize(
    ("cues", "rule", "label"),
    [
        ([Cue(0, 4000, "This line is a little too long for the profile")], "line-length", "Break the lines again"),
        ([Cue(0, 7000, "These words are many. " * 5 + "So")], "line-length", "Split it"),
        ([Cue(0, 300, "Hi")], "too-short", "Show it longer"),
        ([Cue(0, 300, "Hi,"), Cue(390, 3000, "you.")], "too-short", "Merge with the next"),
        ([Cue(0, 1000, "Far too much to read in a second")], "reading-speed", "Show it longer"),
        ([Cue(0, 20_000, "Hi")], "too-long", "End it earlier"),
        ([Cue(0, 3000, "One"), Cue(2000, 4000, "Two")], "overlap", "End it earlier"),
        ([Cue(0, 1000, "")], "empty", "Delete it"),
        (
            [Cue(0, 4000, "Hi", translation="Diese Zeile ist etwas zu lang für das Profil")],
            "line-length",
            "Break the lines again",
        ),
    ],
)
def test_each_problem_comes_with_a_fix_that_mends_it(cues, rule, label):
    editor = editor_of(*cues)
    [problem] = editor.problems(0)

    assert (problem.rule, problem.fix.label) == (rule, label)
    editor.fix(problem.fix)
    assert not [found for index in range(len(editor.cues)) for found in editor.problems(index)]


def test_a_problem_that_only_the_user_can_mend_says_how():
    line = "Forty characters of text stand in a line"
    editor = editor_of(Cue(0, 2000, f"{line}\n{line}"), Cue(2090, 6000, line))

    [problem] = editor.problems(0)

    assert problem.fix is None and problem.message.endswith("Shorten the text by 50%.")


def test_fixing_all_also_mends_a_cue_that_a_speakers_name_makes_too_long():
    line = "Forty characters of text stand in a line"
    editor = editor_of(
        Cue(0, 6000, f"{line}\n{line}", speaker="Lakshmi"),
        cue("Yes.", 7000, speaker="B"),
        Cue(9000, 9100, "Oh"),
        labels=True,
    )

    editor.fix_all()

    assert not [found for index in range(len(editor.cues)) for found in editor.problems(index)]
    assert " ".join(texts(editor)).split() == f"{line} {line} Yes. Oh".split()


def test_a_jobs_result_never_overwrites_an_edit_made_meanwhile():
    editor = editor_of()
    before = editor.cues
    editor.set_text(1, "Keep it.")

    editor.put_recognised(before[:1], [cue("The train leaves at noon.", 1000)])
    with pytest.raises(CaptionerError, match="edited meanwhile"):
        editor.put_recognised(before[1:2], [cue("Lost.", 5000)])
    editor.add_translations([replace(one, translation="Alt") for one in before], "de")

    assert texts(editor)[:2] == ["The train leaves at noon.", "Keep it."]
    assert [one.translation for one in editor.cues] == [None, None, "Alt"]


def test_times_are_read_as_people_type_them():
    assert list(map(parse_time, ("1:02:03.45", "02:03,450", "-1.5", "+.25 s", "90"))) == [
        3_723_450,
        123_450,
        -1500,
        250,
        90_000,
    ]


def test_reflowing_two_texts_gives_each_half_of_the_lines():
    editor = editor_of(*(replace(one, translation=one.text.upper()) for one in many_cues(4)), show="both")

    editor.reflow()

    assert {len(one.lines) for one in editor.display.all_seen().cues} == {2}
