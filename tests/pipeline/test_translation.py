from dataclasses import replace

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError
from captioner.domain.events import Notice
from captioner.domain.text import split_words
from captioner.domain.transcript import Segment, spread_words
from captioner.pipeline.sentences import LONGEST, Gatherer, sentence_spans, share_out
from captioner.pipeline.translation import Translation, translate_segments
from tests.support.translation import TELUGU, Scripted, offer

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
texts = st.lists(st.sampled_from([*TELUGU.split(), "one", "two,", "three.", "Dr.", "你好。"]), min_size=1, max_size=150)


def said(text, start_s, end_s, language="en", speaker=None):
    return Segment.of(spread_words(split_words(text), int(start_s * 1000), int(end_s * 1000)), language, speaker)


def into(target):
    return Choices(translate_to=target, translator="scripted")


def test_a_fragment_waits_for_the_rest_of_its_sentence(add_plugin):
    translator, translation = offer(add_plugin, Scripted()), Translation(into("de"))
    parts = [said("Ask Dr.", 0, 1), said("Rao to keep", 1, 2), said("the ticket.", 4, 5), said("And then", 5, 6)]

    assert translation.push(parts[:2]) == []
    (sentence,) = translation.push(parts[2:])

    assert (sentence.start_ms, sentence.end_ms, len(sentence.words)) == (0, 5000, 7)
    assert sentence.translation == "ASK DR. RAO TO KEEP THE TICKET."
    assert [segment.translation for segment in translation.flush()] == ["AND THEN"]
    assert translator.asked == ["Ask Dr. Rao to keep the ticket.", "And then"]


@pytest.mark.parametrize(
    "parts",
    [
        [said("Well, I", 0, 1, speaker="A"), said("no.", 1, 2, speaker="B")],
        [said("Well, I", 0, 1), said("no.", 9, 10)],
        [said("Well, I", 0, 1), said("non.", 1, 2, "fr")],
        [said("no marks here", 0, 1), said("so a pause ends it", 2, 3)],
    ],
)
def test_a_sentence_ends_with_its_speaker_its_language_or_a_long_pause(add_plugin, parts):
    offer(add_plugin, Scripted())

    assert translate_segments(parts, into("de")) == [replace(part, translation=part.text.upper()) for part in parts]


def test_only_what_needs_it_is_translated_and_each_sentence_once(add_plugin):
    translator = offer(add_plugin, Scripted())
    parts = [said("Schon deutsch.", 0, 1, "de"), said("Yes.", 1, 2), said("Yes.", 2, 3), said("1984.", 3, 4)]

    result = translate_segments([*parts, said("HE WAS SHOUTING", 9, 10)], into("de"))

    assert [segment.translation for segment in result] == [None, "YES.", "YES.", "1984.", "HE WAS SHOUTING"]
    assert translator.batches == [["Yes.", "He was shouting"]]


def test_without_a_target_segments_pass_through():
    parts = [said("one", 0, 1), said("two.", 1, 2)]

    assert Translation(Choices()).push(parts) == translate_segments(parts, Choices()) == parts


def test_telugu_comes_out_in_whole_clusters_and_never_in_another_script(add_plugin, events):
    replies = {"One.": f"\u0c3f{TELUGU} \ufffd\u0c41", "Two more.": "दो और", "Three more.": "", "NASA.": "NASA."}
    offer(add_plugin, Scripted(replies.get))

    result = translate_segments([said(text, at, at + 1) for at, text in enumerate(replies)], into("te"))

    assert [segment.translation for segment in result] == [TELUGU, None, None, "NASA."]
    assert [event.text[:33] for event in events if isinstance(event, Notice)] == ["2 sentences are left untranslated"]


def test_a_translator_that_only_echoes_is_an_error(add_plugin):
    offer(add_plugin, Scripted(str))

    with pytest.raises(CaptionerError, match="no usable English"):
        translate_segments([said(TELUGU, 0, 5, "te")], into("en"))


def test_a_loop_is_cut_unless_the_speaker_repeated_it_too(add_plugin):
    offer(add_plugin, Scripted(lambda _: "nein " * 14))

    result = translate_segments([said("No.", 0, 1), said("no " * 14, 1, 9)], into("de"))

    assert [len(segment.translation.split()) for segment in result] == [1, 14]


@seeded
@given(texts, st.lists(st.integers(1, 80), min_size=1, max_size=6))
def test_sharing_out_loses_nothing_and_breaks_no_cluster(words, weights):
    text = " ".join(words)

    parts = share_out(text, weights)

    assert len(parts) == len(weights)
    assert all(parts)
    assert not any(regex.match(r"[\p{M}\u200c]", part) for part in parts)
    if len(words) >= len(weights):
        assert "".join("".join(parts).split()) == "".join(words)


@seeded
@given(texts)
def test_sentences_cover_every_word_and_none_is_overlong(words):
    words = [word.rstrip(".。") for word in words] if len(words) % 2 else words

    spans = list(sentence_spans(words))

    assert [word for start, end in spans for word in words[start:end]] == words
    assert all(0 < len(" ".join(words[start:end])) <= 1.6 * LONGEST for start, end in spans)


@seeded
@given(texts, st.integers(1, 9))
def test_gathering_keeps_every_word_in_order(words, step):
    timed, gatherer = spread_words(words, 0, 400 * len(words)), Gatherer()

    sentences = [*gatherer.add(Segment.of(timed[at : at + step]) for at in range(0, len(timed), step))]

    assert tuple(word for sentence in sentences + gatherer.flush() for word in sentence.words) == timed
