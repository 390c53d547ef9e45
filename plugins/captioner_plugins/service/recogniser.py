"""Recognition by a service, a short clip at a time."""

import io
import wave
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from captioner.domain.errors import UsageError
from captioner.domain.languages import language_code
from captioner.domain.text import split_words
from captioner.domain.transcript import spread_words
from captioner.extension import SAMPLE_RATE, Audio, Recogniser, Recognition, Request, Word
from captioner.storage.service import ServiceSettings
from captioner_plugins.service.client import Refused, Service
from captioner_plugins.service.parallel import in_parallel

_TIMED = {"response_format": "verbose_json", "timestamp_granularities[]": ["word", "segment"]}


class ServiceRecogniser(Recogniser):
    batch_size = 8
    fixed_window = True  # a request costs much the same however short

    def __init__(self, url: str | None, model: str | None) -> None:
        self._url, self._model = url, model
        self._refusals: set[tuple[str, str, str]] = set()  # address, model and what it would not take
        Service.configured(url)

    def window_ms(self, language: str | None) -> int:
        # Far below any size limit, and short enough to time by itself where the service gives no times.
        return 10_000 if language == "te" else 20_000

    def recognise(self, clips: Sequence[Audio], request: Request) -> list[Recognition]:
        service = Service.configured(self._url)  # Settings may have changed since this was loaded
        if not (model := self._model or ServiceSettings.load().speech_model):
            raise UsageError(
                "The service's speech model is not named. Do so in Settings, or --option speech_model=NAME."
            )
        return in_parallel(lambda clip: self._ask(service, model, clip, request), clips)

    def _ask(self, service: Service, model: str, clip: Audio, request: Request) -> Recognition:
        if not clip.any():
            return Recognition()
        while True:
            refused = {field for *who, field in tuple(self._refusals) if who == [service.url, model]}
            fields: dict[str, object] = {"model": model, **({} if "times" in refused else _TIMED)}
            if request.language:
                fields["languages[]" if "language" in refused else "language"] = request.language
            if request.vocabulary:
                fields["prompt"] = ", ".join(request.vocabulary)[:800]
            try:
                answer = service.post("audio/transcriptions", data=fields, files={"file": _wav(clip)})
                break
            except Refused as error:
                about_times = any(word in error.reason for word in ("response_format", "verbose_json", "timestamp"))
                if about_times and "times" not in refused:
                    self._refusals.add((service.url, model, "times"))
                elif "languages" in error.reason and "language" in fields:
                    self._refusals.add((service.url, model, "language"))
                else:
                    raise
        try:
            return _recognition(answer)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise service.unreadable() from None


def _wav(clip: Audio) -> tuple[str, bytes, str]:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.clip(clip, -1, 1) * 32767).astype("<i2").tobytes())
    return "speech.wav", buffer.getvalue(), "audio/wav"


def _recognition(answer: dict[str, Any]) -> Recognition:
    text, language = answer["text"].strip(), None
    with suppress(UsageError):
        language = language_code(answer.get("language") or "")
    written = split_words(text)
    words = _timed(answer.get("words") or (), "word")
    if len(words) == len(written):  # timed words come without their punctuation
        words = [replace(word, text=spelling) for word, spelling in zip(words, written, strict=True)]
    else:
        words = _timed(answer.get("segments") or (), "text")
    return Recognition(words, text, language)


def _timed(items: Sequence[dict[str, Any]], key: str) -> list[Word]:
    return [
        word
        for item in items
        for word in spread_words(split_words(item[key]), round(item["start"] * 1000), round(item["end"] * 1000))
    ]
