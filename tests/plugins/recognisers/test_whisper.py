import json
import shutil

import pytest

import captioner
from captioner.domain.choices import Choices
from captioner.domain.languages import foreign_letters
from captioner.domain.transcript import text_of
from captioner.extension import RecogniserSpec, Request
from captioner.models import catalogue
from tests.support.speech import speak

GERMAN = "Guten Morgen. Das Wetter ist heute sehr schön, und wir gehen mit den Kindern in den Garten."


def load(name, **options):
    return catalogue.load(RecogniserSpec, str(name), Choices(options=options))


def edited_copy(tmp_path, **files):
    folder = shutil.copytree(catalogue.resolve(RecogniserSpec, "whisper-tiny").checkpoint.folder, tmp_path / "model")
    for name, change in files.items():
        path = folder / f"{name}.json"
        path.write_text(json.dumps(change(json.loads(path.read_bytes()))))
    return folder


@pytest.mark.parametrize("careful", [False, True])
def test_the_language_is_detected(careful):
    for text, voice, language in ((GERMAN, "de", "de"), ("The train leaves at noon.", "john", "en")):
        shares = load("whisper-base").detect_language(speak(text, voice), careful)

        assert max(shares, key=shares.get) == language


def test_german_is_translated_directly():
    (result,) = load("whisper-base").recognise([speak(GERMAN, "de")], Request("de", "en"))

    assert "morning" in text_of(result.words).lower()
    assert result.language == "en"


def test_telugu_is_written_in_its_own_script_with_no_broken_character():
    (result,) = load("whisper-tiny").recognise([speak("ఈ రోజు వాతావరణం చాలా బాగుంది", "te")], Request("te"))

    text = text_of(result.words)
    assert text
    assert "\ufffd" not in text
    assert all(letter.isascii() for letter in foreign_letters("te").findall(text))


def test_an_old_fine_tune_with_an_outdated_generation_config_loads(tmp_path, clip):
    old = {"use_cache": False, "forced_decoder_ids": [[1, 50299], [2, 50359], [3, 50363]], "suppress_tokens": []}
    folder = edited_copy(tmp_path, generation_config=lambda _: old)
    (folder / "tokenizer.json").unlink()

    assert load(folder).detect_language(speak("Hello."), careful=True) == {"te": 1}
    assert "ticket" in captioner.transcribe(clip.path, model=folder, language="en").text


def test_a_model_with_a_short_decoder_like_turbos_does_not_claim_to_translate(tmp_path):
    folder = edited_copy(tmp_path, config=lambda config: config | {"decoder_layers": 2})

    assert not load(folder, runtime="torch").translates_to
    assert "en" in load("whisper-tiny").translates_to


def test_output_that_reaches_the_token_limit_is_marked(monkeypatch):
    whisper = load("whisper-tiny")
    monkeypatch.setattr(whisper, "_positions", 8)

    assert whisper.recognise([speak("Please keep your ticket until the end.")], Request("en"))[0].truncated
