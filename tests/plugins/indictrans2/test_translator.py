from types import SimpleNamespace

import pytest
import regex

from captioner.domain.choices import Choices
from captioner.extension import TranslatorSpec
from captioner.models import catalogue
from tests.support.translation import ENGLISH, TELUGU, train_pieces

pytest.importorskip("indicnlp")
from captioner_plugins.indictrans2.text import prepare, restore

TRAIN = "రైలు వచ్చింది."


@pytest.fixture
def engine(monkeypatch):
    """In CTranslate2's place: notes its input, and gives it back without the tags."""
    seen = SimpleNamespace(sources=[], settings={})

    def translate_batch(sources, **settings):
        seen.sources += sources
        seen.settings = settings
        return [SimpleNamespace(hypotheses=[source[2:]]) for source in sources]

    def build(folder, **_):
        seen.folder = folder
        return SimpleNamespace(translate_batch=translate_batch)

    monkeypatch.setattr("ctranslate2.Translator", build)
    return seen


def conversion(folder, text):
    model = folder / "indic-en-200m-ct2" / "ctranslate2_model"
    pieces = train_pieces(model / "vocab" / "model.SRC", text)
    (model / "config.json").write_text("{}")
    return model, pieces


def load(folder):
    return catalogue.load(TranslatorSpec, str(folder), Choices())


def test_telugu_reaches_the_model_in_devanagari_pieces_after_two_whole_tags(tmp_path, engine):
    model, _ = conversion(tmp_path, prepare(TELUGU, "te")[0])
    translator = load(tmp_path)

    translator.translate([TRAIN], "te", "en")

    (source,) = engine.sources
    assert (engine.folder, engine.settings["beam_size"]) == (str(model), 5)
    assert (source[:2], "".join(source[2:])) == (["tel_Telu", "eng_Latn"], "▁रैलु▁वच्चिंदि▁.")
    assert [translator.supports(*pair) for pair in (("te", "en"), ("en", "te"), ("de", "en"))] == [True, False, False]


def taught(folder, source, target):
    """A real CTranslate2 model in the published layout, which has learnt one pair of token lists by heart."""
    import torch
    from ctranslate2.converters.transformers import M2M100Loader
    from transformers import M2M100Config, M2M100ForConditionalGeneration

    size = 4 + len(source) + len(target)
    vocabularies = [["<s>", "<pad>", "</s>", "<unk>", *dict.fromkeys(side)] for side in (source, target)]
    given, wanted = (
        torch.tensor([[known.index(token) for token in (*side, "</s>")]])
        for side, known in zip((source, target), vocabularies, strict=True)
    )
    torch.manual_seed(0)
    layers = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
    model = M2M100ForConditionalGeneration(M2M100Config(vocab_size=size, d_model=64, **layers)).eval()
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    while (loss := model(input_ids=given, labels=wanted).loss) > 0.02:
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    with torch.no_grad():
        spec = M2M100Loader().get_model_spec(model)
        reads, writes = ([*known, *map(str, range(len(known), size))] for known in vocabularies)
        spec.register_source_vocabulary(reads)
        spec.register_target_vocabulary(writes)
        spec.config.add_source_eos, spec.config.decoder_start_token = True, "</s>"
        spec.validate()
        spec.optimize()
        spec.save(str(folder))


@pytest.mark.parametrize(
    ("text", "languages", "tags", "written", "expected"),
    [
        (TRAIN, ("te", "en"), ["tel_Telu", "eng_Latn"], "▁The ▁train ▁' s ▁here ▁.", "The train's here."),
        ("The train.", ("en", "te"), ["eng_Latn", "tel_Telu"], "▁रै लु ▁वच् चिंदि ▁.", TRAIN),
    ],
)
def test_a_real_ctranslate2_model_gives_text_in_the_targets_script(tmp_path, text, languages, tags, written, expected):
    model, pieces = conversion(tmp_path, prepare(text, languages[0])[0])
    taught(model, [*tags, *pieces], written.split())

    assert load(tmp_path).translate([text], *languages) == [expected]


def test_a_sentence_longer_than_the_model_takes_is_split_and_not_cut(tmp_path, engine):
    conversion(tmp_path, ENGLISH)
    long = " ".join(f"word{at}" for at in range(70))

    assert load(tmp_path).translate([long, "Short one."], "en", "te") == [long, "Short one."]
    assert len(engine.sources) > 2
    assert max(map(len, engine.sources)) < 160


def test_addresses_and_numbers_pass_by_the_model_unchanged():
    text, literals = prepare("Mail a.b@example.org or see https://example.org/a?b=1 at 10:30, for 5%.", "en")

    assert text == "Mail < ID1 > or see < ID2 > at < ID3 > , for < ID4 > ."
    assert restore("< ID3 > कु , [आईडी2] .", "te", literals) == "10:30 కు, https://example.org/a?b=1."
    assert restore("It 's < ID4 > , < ID9 >", "en", literals).strip() == "It's 5%,"
    assert prepare("౧౨.౫", "te")[1] == ["12.5"]


def test_telugu_survives_the_way_to_devanagari_and_back(shared_data):
    def letters(text):  # the normaliser reads a colon after a letter as the visarga
        return regex.findall(r"[\p{Telugu}--[\d\u0c03]]", text, flags=regex.V1)

    for line in (shared_data / "telugu-english-text" / "te.txt").read_text(encoding="utf-8").splitlines():
        text, literals = prepare(line, "te")
        back = restore(text, "te", literals)

        assert not letters(text)
        assert not regex.search(r"\p{Devanagari}|\ufffd", back)
        assert letters(back) == letters(line.replace("\u0c46\u0c56", "\u0c48"))
