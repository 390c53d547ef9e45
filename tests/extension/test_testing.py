import pytest

from captioner.extension import (
    Enricher,
    EnricherSpec,
    MeanMetric,
    MetricSpec,
    Recogniser,
    RecogniserSpec,
    Recognition,
    Segment,
    Translator,
    TranslatorSpec,
    Word,
)
from captioner.extension.registry import registry
from captioner.extension.testing import check_plugin, check_spec


def faulty(kind, base, **methods):
    return kind(name="faulty", load=lambda setup: type("Faulty", (base,), methods)())


def hearing(result):
    return faulty(RecogniserSpec, Recogniser, recognise=lambda self, clips, request: [result] * len(clips))


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        (faulty(RecogniserSpec, Recogniser, recognise=lambda *_: []), "one result for each clip"),
        (hearing(Recognition([Word("a", 0.0, 0.1)])), "whole milliseconds"),
        (hearing(Recognition([Word(" a", 0, 50)])), "no space around"),
        (hearing(Recognition([Word("a", 0, 1500)])), "outside its audio"),
        (hearing(Recognition(text="a")), "word_times=False"),
        (faulty(TranslatorSpec, Translator, translate=lambda *_: ["one"]), "one translation for each"),
        (faulty(TranslatorSpec, Translator, translate=lambda self, texts, *_: sorted(texts)), "in the order"),
        (faulty(EnricherSpec, Enricher, enrich=lambda *_: [Segment(0, 1, "a")]), "within its time"),
        (faulty(MetricSpec, MeanMetric, rate=lambda self, a, b: 100 * (a != b)), "lower_is_better"),
        (faulty(MetricSpec, MeanMetric, rate=lambda *_: float("nan")), "finite"),
        (MetricSpec(name="faulty", load=lambda setup: None), "base class"),
    ],
)
def test_a_broken_contract_is_named(spec, fault):
    with pytest.raises(AssertionError, match=f"faulty: .*{fault}"):
        check_spec(spec)


def test_a_heavy_import_at_the_top_of_a_plugin_is_found(tmp_path, monkeypatch):
    (tmp_path / "hasty.py").write_text(
        "import PySide6\nfrom captioner.extension import MetricSpec, hookimpl\n"
        "@hookimpl\ndef captioner_metrics(): yield MetricSpec(name='hasty', load=print)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)

    with pytest.raises(AssertionError, match="imports PySide6 at once"):
        check_plugin("hasty")


@pytest.mark.parametrize("name", ["wer", "cer", "bleu", "chrf++", "ter", "rouge-l"])
def test_the_built_in_metrics_keep_the_contract(name):
    check_spec(registry().specs(MetricSpec)[name])
