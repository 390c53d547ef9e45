"""Each translation system on its real weights, wherever they can be downloaded."""

from contextlib import contextmanager

import pytest

import captioner
from captioner.domain.choices import Choices
from captioner.domain.languages import in_wrong_script
from captioner.domain.text import join_words
from captioner.extension import TranslatorSpec
from captioner.models import catalogue
from captioner.models.download import Unavailable
from captioner_plugins.indictrans2.indicwhisper import URL_VARIABLE
from tests.support.speech import CACHE, silence, speak, write_wav

pytestmark = [pytest.mark.weights, pytest.mark.timeout(7200)]

SENTENCES = {
    "en": "The children are playing in the park.",
    "de": "Die Kinder spielen im Park.",
    "te": "పిల్లలు పార్కులో ఆడుకుంటున్నారు.",
}
CHILDREN = {"en": ("children", "kids"), "de": ("kinder",), "te": ("పిల్ల",)}


@contextmanager
def skipped_if_unavailable():
    try:
        yield
    except Unavailable as error:
        pytest.skip(str(error))


def assert_about_children(text, language):
    assert any(word in text.lower() for word in CHILDREN[language]), text
    assert "\ufffd" not in text
    assert not in_wrong_script(text, language)


@pytest.mark.parametrize(
    ("name", "source", "target"),
    [
        *[(name, "te", "en") for name in ("indictrans2", "opus-mt-dra-en", "nllb", "hy-mt2")],
        *[(name, "en", "te") for name in ("indictrans2-en", "opus-mt-en-dra", "nllb", "hy-mt2")],
        ("opus-mt-en-de", "en", "de"),
        ("m2m100", "de", "en"),
    ],
)
def test_a_translator_carries_the_meaning_over(name, source, target):
    with skipped_if_unavailable():
        translator = catalogue.load(TranslatorSpec, name, Choices())

    assert translator.supports(source, target)
    assert_about_children(translator.translate([SENTENCES[source]], source, target)[0], target)


@pytest.mark.parametrize("model", ["indicwhisper+indictrans2", "wav2vec2-telugu+indictrans2", "seamless", "sonar"])
def test_each_of_the_papers_systems_turns_telugu_speech_into_english(model, tmp_path, monkeypatch):
    monkeypatch.setenv("CAPTIONER_HOME", str(CACHE / "weights"))  # keeps what is not on Hugging Face between runs
    monkeypatch.delenv(URL_VARIABLE, raising=False)
    path = write_wav(tmp_path / "te.wav", silence(0.5), speak(SENTENCES["te"], "te"), silence(0.5))

    with skipped_if_unavailable():
        transcript = captioner.transcribe(path, model=model, language="te", translate_to="en")

    # The voice is a robot's, so only the language is judged.
    english = join_words(segment.translation or segment.text for segment in transcript.segments)
    assert len(english.split()) >= 2
    assert not in_wrong_script(english, "en")
    assert "\ufffd" not in transcript.text
