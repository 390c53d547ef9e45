import pytest
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from captioner.evaluation import significance, wording
from tests.support.scores import garbled, scored, sentences

REFERENCES = sentences(60, lengths=(5, 12))


def test_p_values_and_intervals_are_sacrebleus(monkeypatch):
    monkeypatch.setattr(significance, "_CELLS", 7_001)  # the draws do not depend on how they are batched
    outputs = [garbled(REFERENCES, 0.2, seed) for seed in (1, 2)]
    metrics = {"bleu": BLEU(), "chrf++": CHRF(word_order=2)}

    report = scored(REFERENCES, *outputs, metrics=metrics)

    _, theirs = PairedTest(list(zip("ab", outputs, strict=True)), metrics, [REFERENCES], "bs")()
    for measure, name in zip(report.measures, ("BLEU", "chrF2++"), strict=True):
        low, high = report.systems[1].scores[measure.name].interval
        assert (high - low) / 2 == pytest.approx(theirs[name][1].ci, abs=1e-3)
        assert report.difference(report.systems[1], measure).p == pytest.approx(theirs[name][1].p_value)


@pytest.mark.parametrize("size", [1, 3, 60])
def test_identical_systems_give_p_of_one(size):
    output = garbled(REFERENCES[:size], 0.3)

    report = scored(REFERENCES[:size], output, output, metrics="wer,bleu,ter,rouge-l")

    assert [report.difference(report.systems[1], measure).p for measure in report.measures] == [1] * 4
    assert wording.findings(report)[0] == "b and a have the same WER (p = 1)."


def test_a_clear_lead_is_called_real_whichever_way_the_metric_runs():
    report = scored(REFERENCES, garbled(REFERENCES, 0.4), garbled(REFERENCES, 0.05), metrics="wer,bleu")

    assert [report.difference(report.systems[1], measure).verdict for measure in report.measures] == ["better"] * 2
    assert "WER points better than a, and that is unlikely to be chance" in wording.findings(report)[0]
    assert "WER points worse than b" in wording.findings(report.against("b"))[0]


def test_a_lead_on_a_handful_of_segments_is_not_called_real():
    report = scored(REFERENCES[:3], garbled(REFERENCES[:3], 0.9), REFERENCES[:3], metrics="wer")

    difference = report.difference(report.systems[1], report.measures[0])

    assert (difference.verdict, difference.p) == ("too few", 0.25)


def test_one_segment_has_no_interval_and_no_test():
    report = scored("a b c", "a x c", "a b c", metrics="wer")

    assert report.systems[0].scores["wer"].interval is None
    assert report.difference(report.systems[1], report.measures[0]).p is None
