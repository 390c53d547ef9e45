import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import captioner
from captioner.domain.choices import Choices
from captioner.domain.errors import UsageError
from captioner.domain.transcript import Segment, Transcript, Word
from captioner.pipeline.enrichment import Enrichment
from tests.support.files import Scripted, plain_words
from tests.support.speech import silence, speak, write_wav

_PAUSES_MS = {"/": 250, "//": 800}


def heard(script, language="en"):
    """'/' is a short pause, '//' a long one and '|' the end of a segment."""
    segments, time_ms = [], 0
    for part in script.split("|"):
        words = []
        for text in part.split():
            if text not in _PAUSES_MS:
                words.append(Word(text, time_ms, time_ms + 280))
            time_ms += _PAUSES_MS.get(text, 300)
        segments += [Segment.of(words, language)] if words else []
    return segments


def punctuated(segments, *, punctuates=False, finish=True, **choices):
    enrichment, recogniser = Enrichment(Choices(**choices)), Scripted()
    recogniser.punctuates = punctuates
    first = enrichment.enrich(segments, lambda _: silence(0), recogniser)
    return enrichment.finish(first) if finish else first


def texts(*arguments, **choices):
    return [segment.text for segment in punctuated(*arguments, **choices)]


def test_wav2vec2_gets_sentences_and_capitals_by_default(tmp_path):
    lines = ["I will travel to London on Monday.", "Can you meet me at the station?"]
    path = write_wav(tmp_path / "a.wav", speak(lines[0]), silence(0.7), speak(lines[1]))

    transcript = captioner.transcribe(path, model="facebook/wav2vec2-base-960h")

    assert [segment.text for segment in transcript.segments] == lines


@pytest.mark.parametrize(
    ("script", "sentences"),
    [
        ("WE WENT HOME EARLY // IT WAS LATE", ["We went home early.", "It was late."]),
        ("we wanted to stay / but i was tired", ["We wanted to stay, but I was tired."]),
        ("she opened the // heavy door", ["She opened the heavy door."]),
        ("where is mister gray // do sit down", ["Where is Mister Gray?", "Do sit down."]),
        ("when he came we left", ["When he came we left."]),
        ("how many are there", ["How many are there?"]),
        ("we walked along | until it grew dark", ["We walked along until it grew dark."]),
    ],
)
def test_pauses_and_grammar_give_english_its_marks(script, sentences):
    assert texts(heard(script)) == sentences


@pytest.mark.parametrize(
    ("language", "script", "sentences"),
    [
        ("te", "నేను ఇంటికి వెళ్ళాను // వర్షం పడింది", ["నేను ఇంటికి వెళ్ళాను.", "వర్షం పడింది."]),
        ("hi", "मैं घर गया // बारिश हुई", ["मैं घर गया।", "बारिश हुई।"]),
        ("zh", "我 回 家 了 // 下 雨 了", ["我回家了。", "下雨了。"]),
        ("it", "vedo i treni // sono rossi", ["Vedo i treni.", "Sono rossi."]),
    ],
)
def test_other_languages_get_their_own_marks_from_pauses(language, script, sentences):
    assert texts(heard(script, language)) == sentences


def test_a_live_sentence_runs_on_when_it_cannot_have_ended():
    assert texts(heard("we went to the | station"), finish=False) == ["We went to the", "station."]


def test_the_vocabulary_shows_how_names_are_written():
    found = texts(heard("iphone sales rose in new delhi and new towns"), vocabulary=["iPhone", "New Delhi"])

    assert found == ["iPhone sales rose in New Delhi and new towns."]


@pytest.mark.parametrize("choices", [{"punctuates": True}, {"options": {"punctuate": "false"}}])
def test_text_is_left_alone_when_no_punctuation_is_wanted(choices):
    assert texts(heard("we went home"), **choices) == ["we went home"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["the", "we", "is", "and", "what", "home", "/", "//", "|"]), max_size=150))
def test_no_word_is_lost_or_moved(script):
    before = Transcript(tuple(heard(" ".join(script))))

    after = Transcript(tuple(punctuated(before.segments)))

    assert plain_words(after.text) == plain_words(before.text)
    assert [word.start_ms for word in after.words] == [word.start_ms for word in before.words]
    assert all(len(segment.words) <= 36 for segment in after.segments)


@pytest.mark.slow
def test_a_classifier_marks_each_word_by_its_last_token(tmp_path):
    import torch
    from transformers import BertConfig, BertForTokenClassification, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "go", "##ing", "on"]
    sizes = {"vocab_size": 8, "hidden_size": 2, "num_hidden_layers": 0, "num_attention_heads": 1}
    model = BertForTokenClassification(BertConfig(id2label={0: "0", 1: "."}, **sizes))
    with torch.no_grad():  # a full stop after '##ing' and nothing else
        model.bert.embeddings.word_embeddings.weight[:] = torch.tensor([[9.0, 0]] * 6 + [[0, 9.0], [9.0, 0]])
        model.classifier.weight[:] = torch.eye(2)
    model.save_pretrained(tmp_path)
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(tmp_path)

    found = texts(heard("go on going " * 90), options={"punctuation-model": str(tmp_path)})

    assert found == ["Go on going."] * 90


def test_a_checkpoint_of_another_kind_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"id2label": {"0": "negative", "1": "positive"}}')

    with pytest.raises(UsageError, match="not a punctuation model"):
        texts(heard("we went home"), options={"punctuation-model": str(tmp_path)})
