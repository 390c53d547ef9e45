import pytest

from captioner.domain.transcript import Word, text_of
from captioner.pipeline.seams import Seams


def heard(text, start_ms):
    return [Word(each, start_ms + at, start_ms + at + 1) for at, each in enumerate(text.split())]


@pytest.mark.parametrize(
    ("before", "pause_ms", "after", "joined"),
    [
        ("It is our own day.", 500, "but they have", "But they have"),
        ("Was it the end?", 500, "she asked", "she asked"),
        ("It is sold.", 500, "iPhones are", "iPhones are"),
        ("the system, and", 500, "The use of it", "the use of it"),
        ("the system, and", 5000, "The use of it", "The use of it"),
        ("the system, and", 500, "Paris is", "Paris is"),
        ("so it is, and", 500, "IT is", "IT is"),
        ("the system of Dr.", 500, "van Dyke", "van Dyke"),
    ],
)
def test_a_stretchs_first_word_agrees_with_the_mark_before_it(before, pause_ms, after, joined):
    seams = Seams(1500)

    assert text_of(seams.joined(heard(before, 0))) == before
    assert text_of(seams.joined(heard(after, pause_ms))) == joined
