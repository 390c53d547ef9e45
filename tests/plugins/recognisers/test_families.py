"""What holds for all three families, on real weights."""

import shutil
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

import captioner
from captioner.domain.choices import Choices
from captioner.domain.transcript import text_of
from captioner.evaluation.alignment import word_error_rate
from captioner.extension import RecogniserSpec, Recognition, Request, Word
from captioner.models import catalogue
from captioner_plugins.parakeet.recogniser import _shouts
from tests.support.speech import silence, speak

FIRST, SECOND = "The train leaves at noon.", "Please keep your ticket until the end of the journey."
MODELS = ("parakeet", "whisper-base", "wav2vec2")


def load(name, **options):
    return catalogue.load(RecogniserSpec, name, Choices(options=options))


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return request.param


def test_words_are_right_and_timed_where_they_are_spoken(model):
    first, second = speak(FIRST), speak(SECOND)
    (result,) = load(model).recognise([np.concatenate([first, silence(0.6), second])], Request("en"))

    assert word_error_rate(f"{FIRST} {SECOND}", text_of(result.words)) < 8
    keep = next(word for word in result.words if word.text.lower() == "keep")
    assert 100 < keep.start_ms - (len(first) / 16 + 600) < 800
    assert all(one.start_ms <= other.start_ms for one, other in pairwise(result.words))
    assert all(0 <= word.probability <= 1 for word in result.words)


def test_a_batch_gives_each_clip_its_own_words(model):
    clips = [speak(SECOND), speak(FIRST), speak(f"{FIRST} {SECOND}"), speak(FIRST, "linda")]
    recogniser = load(model)

    together = [text_of(result.words) for result in recogniser.recognise(clips, Request("en"))]

    assert together == [text_of(recogniser.recognise([clip], Request("en"))[0].words) for clip in clips]


def test_the_fast_path_agrees_with_the_unquantised_model(model):
    clips = [speak(f"{FIRST} {SECOND}", "linda")]

    (fast,), (exact,) = (load(model, runtime=each).recognise(clips, Request("en")) for each in ("auto", "torch"))

    assert word_error_rate(text_of(exact.words), text_of(fast.words)) == 0
    gaps = [abs(one.start_ms - other.start_ms) for one, other in zip(fast.words, exact.words, strict=True)]
    assert np.median(gaps) <= 40
    assert max(gaps) <= 500  # a word after a pause may start anywhere in it


@pytest.mark.parametrize("samples", [0, 1, 399, 1600])
def test_a_very_short_clip_is_no_error(model, samples):
    assert len(load(model).recognise([np.zeros(samples, np.float32)], Request("en"))) == 1


def test_the_vocabulary_mends_a_name_and_adds_nothing_else(model):
    clips = [speak("Yesterday we had lunch with Katharyn in the garden.", "linda")]
    terms = ("Katharyn", "Lunchester", "Gardenia", "Yevtushenko")

    plain, biased = (load(model).recognise(clips, Request("en", vocabulary=each))[0] for each in ((), terms))

    assert "katharyn" not in text_of(plain.words).lower()
    assert word_error_rate("Yesterday we had lunch with Katharyn in the garden.", text_of(biased.words)) == 0


def test_the_usual_path_imports_neither_torch_nor_transformers(model, clip):
    load(model)
    script = "import sys, captioner; captioner.transcribe(sys.argv[1], model=sys.argv[2]); print(*sys.modules)"

    imported = subprocess.check_output([sys.executable, "-c", script, clip.path, model], text=True).split()

    assert "openvino" in imported
    assert not {"torch", "transformers"} & set(imported)


def test_a_checkpoints_own_code_is_never_run(tmp_path, clip):
    source = catalogue.resolve(RecogniserSpec, "whisper-tiny").checkpoint.folder
    folder = shutil.copytree(source, tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = (folder / "config.json").read_text()
    (folder / "config.json").write_text(config.replace("{", '{"auto_map": {"AutoConfig": "own.Config"},', 1))

    transcript = captioner.transcribe(clip.path, model=folder, options={"runtime": "torch"})

    assert "ticket" in transcript.text
    assert not (tmp_path / "ran").exists()


def test_parakeet_is_brought_back_when_it_slips_into_capitals(monkeypatch):
    parakeet, clips = load("parakeet"), [speak(SECOND)]
    capitals = np.array([text.isupper() for text in parakeet._texts])
    monkeypatch.setattr(parakeet, "_banned", lambda language: np.float32(40) * capitals)
    monkeypatch.setattr("captioner_plugins.parakeet.recogniser._CALMING", 80)

    (result,) = parakeet.recognise(clips, Request("en"))

    assert result.words
    assert not any(word.text[1:].isupper() for word in result.words)


@pytest.mark.parametrize(
    ("text", "probability", "slipped"),
    [("a HEREDITIDY", 0.3, True), ("UNESCO said", 0.9, False), ("the NATO,", 0.3, False)],
)
def test_a_long_doubtful_word_in_capitals_is_a_slip(text, probability, slipped):
    result = Recognition([Word(each, 0, 1, probability) for each in text.split()])

    assert _shouts(result) is slipped
