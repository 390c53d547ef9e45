import random

import pytest

from captioner.domain.errors import UsageError
from captioner.evaluation.alignment import Step, align_words, confusions, word_error_rate
from captioner.evaluation.normalisers import NORMALISERS, basic, normaliser
from tests.support.scores import garbled, scored, sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello, Dr. Rao! It’s WELL-LIT.", "hello dr rao its well lit"),
        ("$4.50, not 450; 1,000 at 10:30", "4.50 not 450 1000 at 10.30"),
        ("the U.S.A.\u00a0now\t♪", "the usa now"),
        ("Cafe\u0301 STRASSE Straße", "café strasse strasse"),
        ("మార్కెట్\u200cలో, కాలం।", "మార్కెట్లో కాలం"),
    ],
)
def test_basic_ignores_case_and_punctuation(text, expected):
    assert basic(text) == expected


@pytest.mark.parametrize("name", NORMALISERS)
def test_no_normaliser_drops_vowel_signs(name):
    assert normaliser(name).apply("కాలం కులం किताब") == "కాలం కులం किताब"


def test_whispers_english_normaliser_evens_out_numbers_and_spelling():
    assert word_error_rate("Mr. Rao's twenty one colours", "mister rao is 21 colors", "whisper-english") == 0


def test_an_unknown_normaliser_is_refused_with_the_choices():
    with pytest.raises(UsageError, match="whisper-english"):
        normaliser("strict")


def test_an_alignment_marks_all_four_kinds():
    assert align_words("so the cat sat down", "The hat sat down again.") == [
        Step("deletion", "so", ""),
        Step("hit", "the", "the"),
        Step("substitution", "cat", "hat"),
        Step("hit", "sat", "sat"),
        Step("hit", "down", "down"),
        Step("insertion", "", "again"),
    ]


def test_alignments_show_exactly_what_the_error_rate_counts():
    references = sentences(100)
    outputs = garbled(references, random.Random(3).random())

    kinds = [step.kind for pair in zip(references, outputs, strict=True) for step in align_words(*pair)]

    score = scored(references, outputs, metrics="wer", pair="line").systems[0].scores["wer"]
    assert score.counts == {f"{kind}s": kinds.count(kind) for kind in set(kinds)}
    assert score.value == pytest.approx(word_error_rate(references, outputs))


def test_the_commonest_confusion_comes_first():
    pairs = [("a big dog", "a dog"), ("their dog", "there dog"), ("Their cat", "there cat")]

    assert confusions(pairs, "basic") == [(Step("substitution", "their", "there"), 2), (Step("deletion", "big", ""), 1)]
