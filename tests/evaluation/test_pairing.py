import random

import pytest

from captioner.domain.errors import CaptionerError
from captioner.evaluation import resegment
from captioner.evaluation.alignment import word_error_rate
from captioner.evaluation.pairing import pair
from captioner.evaluation.texts import Line, Text
from tests.support.scores import garbled, sentences


def texts(paired):
    return [line.text for line in paired.lines]


def keyed(**lines):
    return Text("keyed", [Line(text, key) for key, text in lines.items()])


def timed(*cues):
    return Text("timed", [Line(text, "", start, end) for start, end, text in cues])


def recut(lines, chance):
    words = " ".join(lines).split()
    cuts = sorted(chance.choices(range(len(words) + 1), k=chance.randrange(12)))
    return [" ".join(words[start:end]) for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


@pytest.mark.parametrize("seed", range(60))
def test_resegmenting_keeps_every_word_and_adds_no_error(seed):
    chance = random.Random(seed)
    references = sentences(chance.randint(1, 9), seed, (1, 7), list("abcdefgh"))
    references.insert(chance.randrange(len(references)), "")
    outputs = recut(garbled(references, chance.uniform(0.05, 1), seed)[chance.randrange(2) :], chance)

    result = resegment.by_words(references, outputs)

    assert " ".join(result).split() == " ".join(outputs).split()
    assert word_error_rate(references, result) == pytest.approx(
        word_error_rate(" ".join(references), " ".join(outputs))
    )


def test_a_very_long_output_is_cut_in_stages_to_the_same_result(monkeypatch):
    references = sentences(600)
    outputs = [" ".join(garbled(references[:200] + references[260:], 0.15))]
    exact = word_error_rate(references, resegment.by_words(references, outputs))
    monkeypatch.setattr(resegment, "_EXACT_WORDS", 1000)
    monkeypatch.setattr(resegment, "_STRIDE", 1500)

    assert word_error_rate(references, resegment.by_words(references, outputs)) == pytest.approx(exact, abs=0.05)


def test_an_extra_word_stays_with_the_line_that_the_output_put_it_on():
    assert resegment.by_words(["we left", "it rained"], ["we", "left", "- Well, it rained"]) == [
        "we left",
        "- Well, it rained",
    ]


def test_text_without_spaces_is_resegmented_too():
    assert resegment.by_words(["今天天气很好。", "我们去公园。"], ["今天天气不好。我们去公园。"]) == [
        "今天天气不好。",
        "我们去公园。",
    ]


def test_as_many_lines_cut_in_other_places_are_resegmented_and_reported(events):
    reference = Text.of(["the train leaves at nine in the morning", "please keep your ticket"])

    paired = pair(reference, Text.of(["the train leaves at", "nine in the morning please keep your ticket"]))

    assert texts(paired) == [line.text for line in reference.lines]
    assert any("re-segmented" in getattr(event, "text", "") for event in events)


@pytest.mark.parametrize("rate", [0.02, 0.3, 0.95])
def test_parallel_lines_stay_as_they_are_however_poor(rate):
    references = sentences(400)
    outputs = garbled(references, rate)
    outputs[7] = outputs[-1] = ""

    assert texts(pair(Text.of(references), Text.of(outputs))) == outputs


@pytest.mark.parametrize("output", ["a b\nc d", "a b\nc d\n\n\n", "\na b\n\nc d\n", "a b\r\nc d\r\n"])
def test_blank_lines_do_not_upset_the_pairing(output):
    paired = pair(Text.of("a b\nc d\n"), Text.of(output))

    assert (texts(paired), paired.recut) == (["a b", "c d"], "")


def test_pairing_by_line_refuses_another_number_of_lines():
    with pytest.raises(CaptionerError, match="1 lines and the reference has 2"):
        pair(Text.of("a\nb"), Text.of("a b"), "line")


def test_ids_pair_in_any_order_and_the_missing_and_extra_ones_are_reported(events):
    paired = pair(keyed(a="one", b="two", c="three"), keyed(c="3", z="26", a="1"))

    assert (texts(paired), list(paired.failures)) == (["1", "", "3"], [1])
    assert ["the id b" in events[0].text, "the id z" in events[1].text] == [True, True]


@pytest.mark.parametrize(("ours", "theirs"), [("Talk", "talk"), ("clips/a.wav", "a"), ("a", "a.en"), ("007", "7")])
def test_an_id_is_known_in_another_spelling(ours, theirs):
    assert texts(pair(keyed(**{ours: "x", "other": "y"}), keyed(**{"other": "2", theirs: "1"}))) == ["1", "2"]


@pytest.mark.parametrize(("ours", "theirs"), [("1.1", "1.2"), ("a/x.wav", "b/x.wav"), ("a.en", "a.de")])
def test_an_id_is_not_taken_for_its_neighbour(ours, theirs):
    assert texts(pair(keyed(**{ours: "x", "other": "y"}), keyed(**{theirs: "wrong", "other": "y"}))) == ["", "y"]


def test_two_outputs_for_one_id_are_refused():
    with pytest.raises(CaptionerError, match=r"Both a\.de and a\.en"):
        pair(keyed(a="x"), keyed(**{"a.de": "1", "a.en": "2"}))


def test_ids_that_never_agree_are_refused():
    with pytest.raises(CaptionerError, match="shares no id"):
        pair(keyed(a="one"), keyed(b="one"))


def test_by_time_each_word_goes_to_the_cue_that_it_was_spoken_in():
    reference = timed((0, 2000, "eins zwei"), (2000, 4000, "drei vier"), (9000, 9500, "fünf"))

    paired = pair(reference, timed((0, 3000, "aaa bbb ccc"), (3000, 4000, "ddd"), (8000, 8500, "eee")), "time")

    assert texts(paired) == ["aaa bbb", "ccc ddd", "eee"]
