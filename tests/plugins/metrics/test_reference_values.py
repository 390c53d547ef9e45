import json
import random

import jiwer
import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

from captioner.evaluation.texts import Text
from captioner.jobs.score import score
from captioner_plugins.metrics import meteor
from tests.support.scores import garbled, scored, sentences, value

WORDS = ["a", "b", "c", "the", "The", "cat,", "(dog)", "4.50", "3-4", "it's", "&amp;", "కాలం", "కులం", ".", "e.g.", "-"]


def check_vectors(shared_data, wanted):
    cases = json.loads((shared_data.parent / "reference" / "metric-vectors.json").read_bytes())["cases"]
    checked = 0
    for case in cases:
        if expected := {name: figure for name, figure in case["scores"].items() if wanted(name)}:
            references = [Text.of(lines) for lines in case["references"]]
            report = score(references, Text.of(case["hypotheses"]), metrics=expected, normalize="none", samples=0)
            found = {name: each.value for name, each in report.systems[0].scores.items()}
            assert found == pytest.approx(expected, abs=0.01), case["name"]
            checked += 1
    assert checked >= 11


def test_the_published_vectors_hold(shared_data):
    check_vectors(shared_data, lambda name: name != "bertscore")


@pytest.mark.weights
def test_the_published_bertscore_vectors_hold(shared_data):
    check_vectors(shared_data, lambda name: name == "bertscore")


def random_lines(chance, count, longest):
    return [" ".join(chance.choices(WORDS, k=chance.randint(1, longest))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_error_rates_and_their_counts_are_jiwers(seed):
    chance = random.Random(seed)
    references, outputs = random_lines(chance, 300, 12), random_lines(chance, 300, 12)

    ours = scored(references, outputs, metrics="wer,mer,wil,wip,cer", normalize="none", samples=0).systems[0].scores

    theirs = jiwer.process_words(references, outputs)
    assert ours["wer"].counts == {name: getattr(theirs, name) for name in ours["wer"].counts}
    for name in ("wer", "mer", "wil", "wip"):
        assert ours[name].value == pytest.approx(100 * getattr(theirs, name))
    assert ours["cer"].value == pytest.approx(100 * jiwer.cer(references, outputs))


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(("name", "metric"), [("bleu", BLEU()), ("chrf++", CHRF(word_order=2)), ("ter", TER())])
def test_bleu_chrf_and_ter_are_sacrebleus(name, metric, count):
    chance = random.Random(count)
    references = [random_lines(chance, 80, 14) for _ in range(count)]
    outputs = [*random_lines(chance, 79, 14), ""]

    ours = score(list(map(Text.of, references)), Text.of(outputs), metrics=name, samples=0).systems[0].scores[name]

    assert ours.value == pytest.approx(metric.corpus_score(outputs, references).score)
    assert ours.signature.startswith(str(metric.get_signature()))


def test_ter_is_sacrebleus_on_long_and_lopsided_lines():
    references = sentences(8, lengths=(50, 80))
    outputs = garbled(references, 0.25)
    outputs[0], outputs[1], outputs[2] = outputs[0][-60:], outputs[1][200:], f"{references[3][:220]} {outputs[2]}"

    ours = scored(references, outputs, metrics="ter", samples=0, pair="line").systems[0].scores["ter"].lines

    assert ours == pytest.approx([TER().sentence_score(o, [r]).score for o, r in zip(outputs, references, strict=True)])


def test_rouge_counts_shared_words_pairs_and_order():
    scores = (
        scored("The cat sat on the mat.", "the mat, the cat sat", metrics="rouge-1,rouge-2,rouge-l").systems[0].scores
    )

    assert [each.value for each in scores.values()] == pytest.approx([200 * 5 / 11, 200 * 3 / 9, 200 * 3 / 11])


@pytest.mark.parametrize("metric", ["wer", "cer", "bleu", "chrf++", "ter", "rouge-1", "rouge-2", "rouge-l", "meteor"])
def test_a_telugu_vowel_sign_changes_every_score(metric):
    right, wrong = "కాలం చాలా వేగంగా మారుతోంది కదా", "కులం చాలా వేగంగా మారుతోంది కదా"

    perfect = value(right, right, metric)

    assert perfect == pytest.approx(0 if metric.endswith("er") else 100, abs=0.5)
    assert abs(value(right, wrong, metric) - perfect) > 3


def test_chinese_is_scored_by_characters():
    assert value("今天天气很好。", "今天天气不好", "wer") == pytest.approx(100 / 6)
    assert value("今天天气很好。", "今天天气不好。", "bleu") == pytest.approx(48.89, abs=0.01)


def test_meteor_matches_synonyms():
    assert value("she has a car", "she has a auto", "meteor") == value("she has a car", "she has a car", "meteor")


def test_meteor_without_wordnet_says_so_in_a_note_and_in_its_signature(monkeypatch):
    monkeypatch.setattr(meteor, "_find_wordnet", lambda chosen: None)

    report = scored("she has a car", "she has a auto", metrics="meteor")

    assert report.systems[0].scores["meteor"].value == pytest.approx(75 * (1 - 0.5 / 27))
    assert "syn:no" in report.systems[0].scores["meteor"].signature
    assert "wordnet-base" in report.notes[0]


@pytest.mark.weights
@pytest.mark.parametrize(
    ("reference", "near", "far"),
    [
        ("కాలం చాలా వేగంగా మారుతోంది.", "కాలం వేగంగా మారుతోంది.", "ఆమె పాట పాడింది."),
        ("Der Zug ist nicht gekommen.", "Der Zug kam nicht.", "Wir essen gern Suppe."),
    ],
)
def test_bertscore_takes_a_multilingual_encoder_for_other_languages(reference, near, far):
    scores = [system.scores["bertscore"] for system in scored(reference, near, far, metrics="bertscore").systems]

    assert "xlm-roberta-base" in scores[0].signature
    assert scores[0].value > scores[1].value


@pytest.mark.weights
def test_bertscore_reads_a_long_segment_to_its_end():
    text = "The train leaves at noon and the bus leaves at one. " * 60

    assert value(text + "Thank you.", text + "Purple zebras juggle.", "bertscore") < 99.99


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("The cat sat.", True),
        ("THE TRAIN TO LA PAZ LEAVES AT NOON, SO KEEP YOUR TICKET UNTIL THE END", True),
        ("Der Zug kommt heute leider eine halbe Stunde nach dem Bus an.", False),
        ("రైలు", False),
    ],
)
def test_bertscore_takes_the_english_encoder_only_for_english(text, english):
    from captioner.extension import Task
    from captioner_plugins.metrics.bertscore import _is_english

    assert _is_english(Task([[text]])) is english
