import pytest

from captioner.domain.transcript import Word, text_of
from captioner_plugins.decoding.terms import Terms
from captioner_plugins.whisper.hints import hints

TERMS = Terms(["Okonkwo", "Phronsie", "New Guntur", "Tolkien"])


def heard(text, probability=0.3):
    return [Word(each, 100 * at, 100 * at + 90, probability) for at, each in enumerate(text.split())]


def test_only_clips_with_a_near_miss_are_hinted_and_its_term_comes_last():
    clips = [heard("ask a conco", 0.2), heard("it is Phronsie", 1), [], heard("so said Fronzy", 0.9)]

    prompts = hints(TERMS, clips, lambda text: list(text.encode()))

    assert list(prompts) == [0, 3]
    assert bytes(prompts[0]).endswith(b" Okonkwo.")
    assert bytes(prompts[3]).endswith(b" Phronsie.")
    assert len(prompts[0]) == len(prompts[3])


def test_a_term_takes_the_place_and_time_of_the_words_that_it_sounds_like():
    words = TERMS.corrected(heard("Please ask a conco about it."), heard("Police ask Okonkwo about that."))

    assert text_of(words) == "Please ask Okonkwo about it."
    assert (words[2].start_ms, words[2].end_ms) == (200, 390)


@pytest.mark.parametrize("hinted", ["Tolkien, Phronsie, Okonkwo.", "we met Tolkien yesterday", "we Okonkwo met", ""])
def test_a_derailed_pass_changes_nothing(hinted):
    plain = heard("we met friends yesterday")

    assert TERMS.corrected(plain, heard(hinted)) == plain
