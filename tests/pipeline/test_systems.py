from types import SimpleNamespace

import pytest

from captioner.domain.choices import Choices
from captioner.domain.errors import UsageError
from captioner.domain.events import Notice
from captioner.extension import RecogniserSpec, TranslatorSpec
from captioner.models import catalogue
from captioner.models.download import Unavailable
from captioner.pipeline.systems import System, pick_system, split_system

SMALL_NETWORK = {"parakeet", "whisper-tiny", "whisper-base", "whisper-small", "whisper-turbo", "t5-small"}


@pytest.fixture
def network(monkeypatch):
    """The real cards, on a network that serves every model or only some."""
    state = SimpleNamespace(serves=None, asked=[])

    def resolve(kind, name):
        state.asked.append(name)
        if state.serves is not None and name not in state.serves:
            raise Unavailable(f"'{name}' was refused.")

    monkeypatch.setattr(catalogue, "resolve", resolve)
    return state


def notices(events):
    return [event.text for event in events if isinstance(event, Notice)]


def test_without_a_translation_the_network_is_not_asked(network):
    picks = [pick_system(Choices(), language) for language in (None, "de", "te")]

    assert picks == [System("parakeet"), System("parakeet"), System("indicwhisper")]
    assert pick_system(Choices(model="mine"), None) == System("mine")
    assert network.asked == []


@pytest.mark.parametrize(
    ("model", "system"),
    [
        (None, System("indicwhisper", "indictrans2")),
        ("indicwhisper", System("indicwhisper", "indictrans2")),
        ("wav2vec2-telugu", System("wav2vec2-telugu", "indictrans2")),
        ("seamless", System("seamless", direct=True)),
        ("sonar", System("sonar", direct=True)),
    ],
)
def test_each_of_the_papers_systems_has_one_name(network, model, system):
    assert pick_system(Choices(model=model, translate_to="en"), "te") == system


@pytest.mark.parametrize(
    ("given", "language", "system"),
    [
        ({"translate_to": "de"}, "en", System("parakeet", "opus-mt-en-de")),
        ({"translate_to": "te"}, "en", System("parakeet", "indictrans2-en")),
        ({"translate_to": "en"}, "en", System("parakeet")),
        ({"translate_to": "en", "model": "whisper-small"}, "de", System("whisper-small", direct=True)),
        ({"translate_to": "en", "model": "whisper-small"}, "en", System("whisper-small")),
        ({"translate_to": "en", "model": "whisper-turbo"}, "de", System("whisper-turbo", "opus-mt-de-en")),
        ({"translate_to": "en", "model": "whisper-small+nllb"}, "de", System("whisper-small", "nllb")),
        ({"translate_to": "fr", "translator": "t5-small"}, "en", System("parakeet", "t5-small")),
    ],
)
def test_the_system_suits_the_languages_and_what_was_named(network, events, given, language, system):
    assert pick_system(Choices(**given), language) == system
    assert notices(events) == []


@pytest.mark.parametrize(
    ("source", "target", "system"),
    [
        ("en", "de", System("parakeet", "t5-small")),
        ("es", "en", System("whisper-small", direct=True)),
        ("es", "de", System("whisper-small", "t5-small", direct=True, via="en")),
    ],
)
def test_the_next_system_stands_in_for_one_that_cannot_be_downloaded(network, events, source, target, system):
    network.serves, choices = SMALL_NETWORK, Choices(translate_to=target)

    assert pick_system(choices, source) == pick_system(choices, source) == system
    (notice,) = notices(events)
    assert f"so {system} is used" in notice
    assert len(network.asked) == len(set(network.asked))


def test_the_next_job_tries_the_best_system_again(network):
    network.serves = SMALL_NETWORK
    pick_system(Choices(translate_to="de"), "en")
    network.serves = None

    assert pick_system(Choices(translate_to="de"), "en").translator == "opus-mt-en-de"


@pytest.mark.parametrize(
    ("given", "language"),
    [
        ({"model": "whisper-turbo"}, "de"),  # its transcript would pass for a translation
        ({"translator": "nllb"}, "de"),  # what was named is never swapped
        ({}, "te"),  # Whisper's small models make Telugu up
    ],
)
def test_nothing_unfit_stands_in(network, given, language):
    network.serves = SMALL_NETWORK

    with pytest.raises(Unavailable):
        pick_system(Choices(translate_to="en", **given), language)


def test_a_pair_with_no_system_or_the_wrong_translator_is_refused_before_any_download(network):
    with pytest.raises(UsageError, match="English to Hawaiian"):
        pick_system(Choices(translate_to="haw"), "en")
    with pytest.raises(UsageError, match="Try indictrans2-en"):
        pick_system(Choices(translate_to="te", translator="indictrans2"), "en")
    assert network.asked == []


def test_a_remark_in_a_language_with_no_system_does_not_end_the_job(network, events):
    choices = Choices(translate_to="de", translator="t5-small")
    pick_system(choices, "en")

    assert pick_system(choices, "fr") == System("parakeet")
    assert "French is left untranslated" in notices(events)[0]


def test_no_default_is_non_commercial_or_a_service():
    defaults = [card for kind in (RecogniserSpec, TranslatorSpec) for _, card in catalogue.cards(kind) if card.rank]

    assert [card.name for card in defaults if "-NC" in card.licence or card.name == "service"] == []


def test_a_plus_in_a_folders_name_is_not_a_cascade(tmp_path):
    (folder := tmp_path / "c++").mkdir()

    assert split_system(Choices(model=str(folder))) == (str(folder), None)
    assert split_system(Choices(model=f"{folder}+{folder}", translate_to="de")) == (str(folder), str(folder))


@pytest.mark.parametrize(
    "given",
    [
        {"model": "a+b"},
        {"model": "a+", "translate_to": "de"},
        {"model": "a+b", "translator": "c", "translate_to": "de"},
    ],
)
def test_a_cascade_that_is_written_wrongly_is_refused(given):
    with pytest.raises(UsageError):
        split_system(Choices(**given))
