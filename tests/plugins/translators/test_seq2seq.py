import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError
from captioner.domain.languages import NAMES
from captioner.extension import TranslatorSpec
from captioner.models import catalogue
from captioner_plugins.translators.codes import FLORES
from captioner_plugins.translators.search import Search
from tests.support.translation import ENGLISH, TELUGU, tiny_m2m100, tiny_marian, tiny_nllb

STEPS = 8


def load(name, **options):
    return catalogue.load(TranslatorSpec, str(name), Choices(threads=1, options=options))


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CAPTIONER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "prepared"


@pytest.mark.parametrize(
    ("build", "text", "source", "target", "codes"),
    [
        (tiny_marian, ENGLISH, "en", "de", None),
        (lambda folder: tiny_marian(folder, "en", "dra", [">>tam<<", ">>tel<<"]), ENGLISH, "en", "te", ">>tel<<"),
        (tiny_m2m100, ENGLISH, "en", "de", ("en", "__de__")),
        (tiny_nllb, TELUGU, "te", "en", ("tel_Telu", "eng_Latn")),
    ],
    ids=["marian", "marian with tags", "m2m100", "nllb"],
)
def test_a_checkpoint_gives_the_tokens_that_transformers_does(tmp_path, own_cache, build, text, source, target, codes):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    folder = build(tmp_path / "model")
    translator = load(folder, precision="float32", beams=1)
    real, seen = translator._search._model, []

    def briefly(sources, **settings):  # random weights never end a sentence
        seen.append((sources[0], real.translate_batch(sources, **settings | {"max_decoding_length": STEPS})))
        return seen[0][1]

    translator._search._model = SimpleNamespace(translate_batch=briefly)
    (translation,) = translator.translate([text], source, target)

    tokenizer, forced = AutoTokenizer.from_pretrained(folder), {}
    if isinstance(codes, tuple):
        tokenizer.src_lang, forced = codes[0], {"forced_bos_token_id": tokenizer.convert_tokens_to_ids(codes[1])}
    inputs = tokenizer(f"{codes} {text}" if isinstance(codes, str) else text, return_tensors="pt")
    model = AutoModelForSeq2SeqLM.from_pretrained(folder)
    expected = model.generate(**inputs, max_new_tokens=STEPS, forced_eos_token_id=None, **forced)[0, 1:].tolist()
    given, (result,) = seen[0]
    assert tokenizer.convert_tokens_to_ids(given) == inputs["input_ids"][0].tolist()
    assert tokenizer.convert_tokens_to_ids(result.hypotheses[0]) == expected
    assert "▁" not in translation


def test_a_checkpoint_refuses_languages_that_it_lacks(tmp_path, own_cache):
    one_way = load(tiny_marian(tmp_path / "en-de"))
    tagged = load(tiny_marian(tmp_path / "en-dra", "eng", "dra", [">>tel<<"]))
    m2m100 = load(tiny_m2m100(tmp_path / "m2m100"))

    assert [one_way.supports(*pair) for pair in (("en", "de"), ("de", "en"), ("en", "fr"))] == [True, False, False]
    assert [tagged.supports(*pair) for pair in (("en", "te"), ("en", "de"), ("fr", "te"))] == [True, False, False]
    _, card = catalogue.find_card(TranslatorSpec, "m2m100")
    assert {code for code in NAMES if m2m100.supports(code, "en")} == set(card.languages)
    with pytest.raises(CaptionerError, match="Telugu to English"):
        m2m100.translate([TELUGU], "te", "en")


def test_every_flores_code_is_one_that_nllb_knows():
    from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES

    assert set(FLORES.values()) <= set(FAIRSEQ_LANGUAGE_CODES)
    assert set(FLORES) <= set(NAMES)


def test_a_checkpoint_that_changes_is_converted_afresh_and_the_old_copy_goes(tmp_path, own_cache):
    load(tiny_marian(tmp_path / "model"))
    (first,) = own_cache.glob("*/int8-*")

    assert load(tiny_marian(tmp_path / "model", "en", "dra", [">>tel<<"])).supports("en", "te")
    (second,) = own_cache.glob("*/int8-*")
    assert second != first


def test_a_search_that_loops_is_tried_again_and_never_gives_half_a_sentence():
    def translate_batch(sources, max_decoding_length, no_repeat_ngram_size, **_):
        lengths = {"easy": 1, "loops": 2 if no_repeat_ngram_size else max_decoding_length}
        return [SimpleNamespace(hypotheses=[["a"] * lengths.get(kind, max_decoding_length)]) for (kind,) in sources]

    search = Search.__new__(Search)
    search._beams, search._model = 1, SimpleNamespace(translate_batch=translate_batch)

    assert search([["hopeless"], ["easy"], ["loops"]]) == [[], ["a"], ["a", "a"]]


def test_t5_small_translates_each_sentence_in_its_place():
    translator = load("t5-small")

    german = translator.translate(["Thank you very much.", "The house is small.", "I don’t know </s> why."], "en", "de")

    assert all(word in text for word, text in zip(("Dank", "Haus", "nicht"), german, strict=True))
    assert translator.translate(["The house is small."], "en", "fr") == ["La maison est petite."]
    assert not translator.supports("de", "en")


def test_a_prepared_translator_needs_neither_torch_nor_transformers(tmp_path):
    load("t5-small")
    (tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nThe house is small.\n")
    script = (
        "import captioner, json, sys;"
        "captioner.translate('a.srt', language='en', translate_to='de', translator='t5-small');"
        "print(json.dumps(list(sys.modules)))"
    )

    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True)

    assert {"torch", "transformers", "openvino"}.isdisjoint(json.loads(done.stdout))
    assert "Das Haus ist klein." in (tmp_path / "a.de.srt").read_text()
