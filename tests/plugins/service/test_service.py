import io
import logging
import time
import wave
from email.utils import formatdate

import numpy as np
import pytest

from captioner.domain.choices import Choices
from captioner.domain.errors import CaptionerError, UsageError
from captioner.extension import RecogniserSpec, Request, TranslatorSpec, Word
from captioner.models import catalogue
from captioner.storage import secrets
from captioner.storage.service import ServiceSettings, service_url
from captioner_plugins.service import retries
from captioner_plugins.service.client import Service
from tests.support.service import MockService, chat_reply, refusal, use_memory_keyring
from tests.support.speech import silence, speak, write_wav

KEY = "sk-not-a-real-key"
CLIP = np.full(16_000, 0.1, np.float32)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    use_memory_keyring(monkeypatch)
    catalogue.unload_all()
    monkeypatch.setattr(retries, "wait", (waited := []).append)
    return waited


@pytest.fixture
def server():
    with MockService(chat_reply("Hallo.")) as server:
        ServiceSettings.change(url=server.url, speech_model="ears", chat_model="mouth")
        yield server


def recognise(language="en", **request):
    return catalogue.load(RecogniserSpec, "service", Choices()).recognise([CLIP], Request(language, **request))[0]


def test_translations_keep_their_order_and_one_that_was_cut_off_is_dropped(server):
    def echo(asked):
        text = asked.body["messages"][0]["content"].rpartition("\n")[2]
        return chat_reply(None if text == "f" else text.upper(), "length" if text == "e" else "stop")

    server.replies = [echo]
    secrets.store_key(server.url, KEY)

    translations = catalogue.load(TranslatorSpec, "service", Choices()).translate("abcdef", "en", "de")

    first = server.requests[0]
    assert translations == ["A", "B", "C", "D", "", ""]
    assert (first.path, first.body["model"]) == ("/v1/chat/completions", "mouth")
    assert first.headers["Authorization"] == f"Bearer {KEY}"


def test_a_reasoning_model_is_asked_in_its_own_terms(server):
    server.replies = [refusal(400, "Unsupported: 'max_tokens'."), refusal(400, "No 'temperature'."), chat_reply("Ja.")]

    assert Service.configured().chat("Yes.").text == "Ja."
    assert set(server.requests[-1].body) == {"model", "messages", "max_completion_tokens"}


def test_timed_words_get_their_punctuation_from_the_text(server):
    words = [{"word": "Hello", "start": 0.1, "end": 0.4}, {"word": "Asha", "start": 0.5, "end": 0.9}]
    server.replies = [(200, {"text": " Hello, Asha.", "language": "english", "words": words})]

    result = recognise(vocabulary=["Asha"])

    form = server.requests[0].body
    assert (result.words, result.language) == ([Word("Hello,", 100, 400), Word("Asha.", 500, 900)], "en")
    assert (form["language"], form["prompt"], form["response_format"]) == (["en"], ["Asha"], ["verbose_json"])
    with wave.open(io.BytesIO(form["file"][0])) as sent:
        assert sent.getparams()[:4] == (1, 2, 16_000, 16_000)


def test_a_model_without_times_is_asked_for_plain_text_from_then_on(server):
    server.replies = [refusal(400, "response_format is wrong"), refusal(400, "Use languages."), (200, {"text": "Hi."})]

    assert [recognise().text, recognise().text] == ["Hi.", "Hi."]
    assert [set(asked.body) for asked in server.requests[2:]] == [{"model", "languages[]", "file"}] * 2


def test_long_audio_is_split_and_timed_by_its_pieces(server, tmp_path):
    import captioner

    server.replies = [(200, {"text": "Some words."})]
    path = write_wav(tmp_path / "long.wav", *[speak("The house is small."), silence(0.6)] * 24)

    transcript = captioner.transcribe(path, model="service", language="en")

    assert len(server.requests) >= 2
    assert max(len(asked.body["file"][0]) for asked in server.requests) < 25 * 32_000
    assert transcript.segments[-1].end_ms == pytest.approx(transcript.duration_ms, abs=1500)


@pytest.mark.parametrize(
    ("failure", "least", "most"),
    [
        *[(refusal(status), 0.3, 0.5) for status in (408, 409, 429, 500, 503)],
        (None, 0.3, 0.5),
        (refusal(429, retry_after_ms=1500, retry_after=9), 1.5, 1.5),
        (refusal(429, retry_after=9), 9, 9),
        (refusal(429, retry_after="soon"), 0.3, 0.5),
        (lambda _: refusal(503, retry_after=formatdate(time.time() + 100, usegmt=True)), 60, 100),
    ],
)
def test_a_passing_failure_is_tried_again_after_the_wait_that_was_asked_for(server, waits, failure, least, most):
    server.replies.insert(0, failure)

    assert Service.configured().chat("Hello.").text == "Hallo."
    assert len(waits) == 1
    assert least <= waits[0] <= most


@pytest.mark.parametrize(
    ("failure", "tries", "words"),
    [
        (refusal(500, f"Broke on {KEY}"), 3, "busy or failing"),
        (None, 3, "cannot be reached"),
        (refusal(429, retry_after=121), 1, "Try again later"),
        (refusal(429, "insufficient_quota"), 1, "no credit"),
        (refusal(401, f"Wrong key: {KEY[:9]}***"), 1, "refused the key"),
        (refusal(404, f"No such model for {KEY}"), 1, "No such model"),
        (refusal(307, location="/elsewhere"), 1, "redirects"),
        ((200, b"<html>"), 1, "does not answer like"),
        ((200, {"choices": []}), 1, "does not answer like"),
    ],
)
def test_a_lasting_failure_is_explained_without_the_key(server, monkeypatch, caplog, failure, tries, words):
    monkeypatch.setenv("CAPTIONER_SERVICE_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    server.replies = [failure]

    with pytest.raises(CaptionerError, match=words) as raised:
        Service.configured().chat("Hello.")

    assert len(server.requests) == tries
    assert KEY[:9] not in f"{raised.value} {caplog.text}"


def test_a_key_goes_only_to_the_server_that_it_is_for(server, monkeypatch, home):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another")
    secrets.store_key(server.url, KEY)

    with MockService(chat_reply("")) as other:
        Service.configured(other.url).chat("Hello.")

    assert "Authorization" not in other.requests[0].headers
    assert not any(KEY in path.read_text() for path in home.rglob("*.json"))
    secrets.forget_key(server.url)
    assert secrets.service_key(server.url) is None


def test_a_key_that_would_leak_is_refused_unquoted():
    for attempt in (
        lambda: Service("http://service.invalid/v1", KEY),
        lambda: service_url(f"https://me:{KEY}@service.invalid"),
        lambda: service_url(KEY),
        lambda: secrets.store_key("https://service.invalid", f"{KEY}\nHeader: 1"),
    ):
        with pytest.raises(UsageError) as raised:
            attempt()
        assert KEY not in str(raised.value)


def test_a_key_is_not_called_saved_where_there_is_no_keyring(monkeypatch):
    import keyring.backends.fail

    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())

    with pytest.raises(CaptionerError, match="CAPTIONER_SERVICE_KEY"):
        secrets.store_key("https://service.invalid", KEY)


def test_there_is_no_service_until_the_user_sets_one_up():
    with pytest.raises(UsageError, match="No service is set up"):
        recognise()
