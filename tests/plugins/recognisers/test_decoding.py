import random
from itertools import pairwise

import numpy as np

from captioner_plugins.decoding.boost import Booster, Spelling
from captioner_plugins.decoding.tokens import Token, words_from
from captioner_plugins.whisper.merging import merge_neighbours, thin_padding
from captioner_plugins.whisper.timing import token_edges


def tokens(*pieces):
    return [Token(piece, 100 * at, 100 * at + 100, 0.9) for at, piece in enumerate(pieces)]


def test_telugu_cut_into_tokens_at_any_byte_comes_back_whole():
    text = "ఈ రోజు వాతావరణం చాలా బాగుంది."
    data, chance = text.encode(), random.Random(1)
    for _ in range(50):
        edges = [0, *sorted(chance.sample(range(1, len(data)), 30)), len(data)]

        words = words_from(tokens(*(data[start:end] for start, end in pairwise(edges))))

        assert [word.text for word in words] == text.split()


def test_a_character_cut_off_at_the_end_is_dropped_not_replaced():
    assert [word.text for word in words_from(tokens("రోజు".encode()[:-1]))] == ["రోజ"]


def test_a_word_runs_from_its_first_token_to_its_last_but_for_punctuation():
    words = words_from(tokens(b" Good", b" morn", b"ing", b"."))

    assert [(word.text, word.start_ms, word.end_ms) for word in words] == [("Good", 0, 100), ("morning.", 100, 300)]


def test_chinese_gets_a_time_for_each_character():
    assert [word.start_ms for word in words_from(tokens("你".encode(), "好".encode()))] == [0, 100]


def bonus(*spelt):
    pieces = [b" An", b"na", b"bel", b" went", b"."]
    booster, spelling, total = Booster(["Anna"], pieces, 1, 10, -1), Spelling(), 0
    for token in (*map(pieces.index, spelt), None):
        spelling, change = booster.step(spelling, token)
        total += change
    return total


def test_only_a_whole_term_keeps_its_bonus():
    assert bonus(b" An", b"na") == bonus(b" An", b"na", b".") == bonus(b" went", b" An", b"na", b" went") == 3
    assert bonus(b" An") == bonus(b" An", b" went") == bonus(b" An", b"na", b"bel") == 0


def test_merging_keeps_the_time_and_the_mean_of_the_frames():
    chance = np.random.default_rng(0)
    for spoken in (1, 2, 3, 50, 700, 1499, 1500):
        sizes = thin_padding(spoken, 1500)
        frames = chance.normal(size=(len(sizes), 8)).astype(np.float32)

        merged, merged_sizes = merge_neighbours(frames.copy(), sizes, spoken, 0.6)

        assert merged_sizes.sum() == 1500
        assert len(sizes) - len(merged) == (spoken - round(spoken * 0.6) if spoken > 2 else 0)
        np.testing.assert_allclose(merged_sizes @ merged, sizes @ frames, atol=1e-2)


def test_tokens_start_where_their_attention_does():
    looks = np.full((3, 30), 0.001, np.float32)
    looks[0, :8] = looks[1, 8:21] = looks[2, 21:] = 0.1

    assert token_edges(looks, np.ones(30, int), 30).tolist() == [0, 8, 21]
