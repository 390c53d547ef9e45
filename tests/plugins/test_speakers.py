import io
import zipfile
from collections import Counter

import numpy as np
import pytest

import captioner
from captioner.domain.choices import Choices
from captioner.domain.sound import SAMPLES_PER_MS
from captioner.domain.transcript import Segment, spread_words
from captioner.pipeline.enrichment import Enrichment
from captioner_plugins.speakers.clustering import cluster
from captioner_plugins.speakers.weights import read_weights, wheel
from tests.support.files import Scripted
from tests.support.speech import silence, speak, write_wav

VOICES = ("john", "linda", "cori", "en-gb")
LINES = (
    "We should begin with the budget for next year.",
    "I think the figures are better than we expected.",
    "That may be true, but the roof still needs mending.",
    "Nobody has told me what the work is going to cost.",
    "The builder promised to send his offer on Monday.",
    "Then we can decide at the end of the week.",
    "I would rather wait until everybody has read it.",
    "Very well, let us move on to the next question.",
)


def conversation(voices, pause_s=0.4):
    """The sound, and a segment with the true speaker for each line."""
    parts, turns = [], []
    for line, voice in zip(LINES, voices * len(LINES), strict=False):
        start_ms = sum(map(len, parts)) // SAMPLES_PER_MS
        parts += [speech := speak(line, voice), silence(pause_s)]
        turns.append(Segment.of(spread_words(line.split(), start_ms, start_ms + len(speech) // 16), "en", voice))
    return np.concatenate(parts), turns


def labelled(audio, segments, **choices):
    """The segments as they are first heard, which is what live captions show, and as they end up."""
    enrichment = Enrichment(Choices(speakers=True, **choices))
    first = enrichment.enrich(segments, lambda part: audio[part.start_ms * 16 : part.end_ms * 16], Scripted())
    return first, enrichment.finish(first)


def pieces_by(voices):
    """Made-up vectors of 1.2 seconds each, for a sequence of numbered voices."""
    random = np.random.default_rng(0)
    vectors = 1.3 + random.normal(size=(max(voices) + 1, 256))[voices] + random.normal(size=(len(voices), 256))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.float32(1.2 * np.column_stack([vectors, np.ones(len(voices))]))


def numbers(segments):
    return [int(segment.speaker.removeprefix("Speaker ")) for segment in segments]


def test_four_voices_are_counted_and_get_their_own_words(tmp_path):
    audio, turns = conversation(VOICES)

    transcript = captioner.transcribe(
        write_wav(tmp_path / "a.wav", audio), model="parakeet", language="en", speakers=True
    )

    pairs = Counter(
        (segment.speaker, next(turn.speaker for turn in turns if (word.start_ms + word.end_ms) / 2 < turn.end_ms + 200))
        for segment in transcript.segments
        for word in segment.words
    )
    assert len({speaker for speaker, _ in pairs}) == 4
    assert sum(pairs[f"Speaker {number}", voice] for number, voice in enumerate(VOICES, 1)) >= 0.95 * pairs.total()


@pytest.mark.parametrize("count", [1, 2, 4])
def test_speakers_are_named_at_once_in_their_order_of_arrival(count):
    first, final = labelled(*conversation(VOICES[:count]))

    assert numbers(first) == numbers(final) == [1 + turn % count for turn in range(len(LINES))]


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_a_speaker_count_is_obeyed(count):
    first, final = labelled(*conversation(VOICES), speaker_count=count)

    assert set(numbers(final)) == set(range(1, count + 1))
    assert max(numbers(first)) <= count


def test_a_count_that_is_too_high_does_not_halve_a_speaker():
    truth = np.arange(60).repeat(2) % 2

    labels = cluster(pieces_by(truth), [1, 0] * 60, 4, same=0.86)

    assert sorted(Counter(labels).values())[:2] == [2, 2]
    assert len(set(labels)) == len(set(zip(labels, truth, strict=True))) == 4


def test_loudness_does_not_make_a_new_speaker():
    audio, turns = conversation(VOICES[:1])
    audio[turns[4].start_ms * 16 :] *= 0.03

    assert set(numbers(labelled(audio, turns)[1])) == {1}


def test_a_segment_is_split_where_the_speaker_changes():
    audio, turns = conversation(VOICES[:2])
    run_together = Segment.of([word for turn in turns[:4] for word in turn.words], "en")

    _, final = labelled(audio, [run_together])

    assert [(segment.speaker, segment.text) for segment in final] == [
        (f"Speaker {1 + turn % 2}", LINES[turn]) for turn in range(4)
    ]


def test_a_moment_of_silence_still_gets_a_speaker():
    _, final = labelled(silence(0.01), [Segment(0, 10, "Hm.")], speaker_count=3)

    assert final == [Segment(0, 10, "Hm.", speaker="Speaker 1")]


@pytest.mark.parametrize("count", [None, 6])
def test_hours_of_turns_are_given_to_the_right_voices(count):
    truth = np.random.default_rng(1).integers(6, size=1000).repeat(4)

    labels = cluster(pieces_by(truth), [1, 0, 0, 0] * 1000, count, same=0.86)

    assert len(set(labels)) == len(set(zip(labels, truth, strict=True))) == 6


@pytest.mark.slow
def test_the_weights_are_those_that_torch_reads():
    import torch

    with zipfile.ZipFile(wheel()) as archive:
        state = torch.load(io.BytesIO(archive.read("resemblyzer/pretrained.pt")), "cpu", weights_only=True)[
            "model_state"
        ]
    layers, projection, bias = read_weights()

    for number, (inputs, recurrent, biases) in enumerate(layers):
        assert np.array_equal(inputs, state[f"lstm.weight_ih_l{number}"])
        assert np.array_equal(recurrent, state[f"lstm.weight_hh_l{number}"])
        assert np.allclose(biases, state[f"lstm.bias_ih_l{number}"] + state[f"lstm.bias_hh_l{number}"])
    assert np.array_equal(projection, state["linear.weight"])
    assert np.array_equal(bias, state["linear.bias"])
