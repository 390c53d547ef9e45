"""Requests to an OpenAI-compatible service. The key appears in no message."""

import ipaddress
import os
from functools import cache
from typing import Any, Self
from urllib.parse import urlsplit

import httpx2

from captioner.domain.errors import CaptionerError, UsageError
from captioner.storage.secrets import KEY_VARIABLE, origin, service_key
from captioner.storage.service import ServiceSettings, service_url
from captioner_plugins.service import retries
from captioner_plugins.translators.prompting import Prompt, Reply, messages

__all__ = ["Refused", "Reply", "Service"]

_TIMEOUT = httpx2.Timeout(300, connect=10)


class Refused(CaptionerError):
    """The service found fault with the request. `reason` is in its own words."""

    reason = ""


class Service:
    def __init__(self, url: str, key: str | None = None) -> None:
        self.url = service_url(url)
        self._key = key
        self._local = _is_local(self.url)
        self._limit_name = "max_tokens"
        self._chat_extras: dict[str, object] = {"temperature": 0}
        if key and not self._local and self.url.startswith("http:"):
            raise UsageError(f"The key would travel unencrypted to {origin(self.url)}. Use an https address.")

    @classmethod
    def configured(cls, url: str | None = None) -> Self:
        """The service at `url`, or else the one in the environment or in Settings."""
        if not (url := url or os.environ.get("CAPTIONER_SERVICE_URL") or ServiceSettings.load().url):
            raise UsageError("No service is set up. Give its address in Settings, or with --option url=ADDRESS.")
        return cls(url, service_key(service_url(url)))

    def chat(self, prompt: Prompt, model: str | None = None, max_tokens: int = 512) -> Reply:
        if not (model := model or ServiceSettings.load().chat_model):
            raise UsageError("The service's chat model is not named. Do so in Settings, or --option chat_model=NAME.")
        while True:
            body = {"model": model, "messages": messages(prompt), self._limit_name: max_tokens, **self._chat_extras}
            try:
                answer = self.post("chat/completions", json=body)
                break
            except Refused as error:  # reasoning models refuse these two
                if "max_tokens" in body and "max_tokens" in error.reason:
                    self._limit_name = "max_completion_tokens"
                elif "temperature" in body and "temperature" in error.reason:
                    self._chat_extras = {}
                else:
                    raise
        try:
            choice = answer["choices"][0]
            return Reply((choice["message"].get("content") or "").strip(), choice.get("finish_reason") == "length")
        except (LookupError, TypeError, AttributeError):
            raise self.unreadable() from None

    def post(self, path: str, **content: Any) -> dict[str, Any]:
        response = self._send(path, content)
        if not response.is_success:
            raise self._failure(response)
        try:
            return dict(response.json())
        except (ValueError, TypeError):
            raise self.unreadable() from None

    def unreadable(self) -> CaptionerError:
        return CaptionerError(f"{self.url} does not answer like an OpenAI-compatible service. Check the address.")

    def _send(self, path: str, content: dict[str, Any]) -> httpx2.Response:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        for attempt in range(retries.RETRIES + 1):
            try:
                response = _session(self._local).post(f"{self.url}/{path}", headers=headers, **content)
            except httpx2.RequestError:
                response = None
            if response is not None and (not retries.may_pass(response.status_code) or _out_of_quota(response)):
                break
            delay = retries.delay_s({} if response is None else response.headers, attempt)
            if attempt == retries.RETRIES or delay > retries.LONGEST_WAIT_S:
                break
            retries.wait(delay)
        if response is None:
            raise CaptionerError(f"The service at {self.url} cannot be reached. Check the address and that it runs.")
        return response

    def _failure(self, response: httpx2.Response) -> CaptionerError:
        status = response.status_code
        if status in (401, 403):  # such replies may quote a part of the key
            cause = "refused the key" if self._key else "needs a key"
            return CaptionerError(f"The service {cause} (HTTP {status}). Give one in Settings or in {KEY_VARIABLE}.")
        if _out_of_quota(response):
            return CaptionerError("The account at the service has no credit left. Add some, or use a local model.")
        if 300 <= status < 400:
            return CaptionerError(f"{self.url} redirects elsewhere, which is not followed. Give the final address.")
        reason = _reason(response)
        reason = " ".join((reason.replace(self._key, "[key]") if self._key else reason).split())[:300]
        detail = f"(HTTP {status}: {reason})" if reason else f"(HTTP {status})"
        if retries.may_pass(status):
            return CaptionerError(f"The service is busy or failing {detail}. Try again later.")
        refusal = Refused(f"The service refused the request {detail}. Check its address and the model's name.")
        refusal.reason = reason
        return refusal


@cache
def _session(local: bool) -> httpx2.Client:
    """What is meant for this computer must not go by way of a proxy."""
    return httpx2.Client(timeout=_TIMEOUT, trust_env=not local, follow_redirects=False)


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _out_of_quota(response: httpx2.Response) -> bool:
    return response.status_code == 429 and "insufficient_quota" in response.text


def _reason(response: httpx2.Response) -> str:
    try:
        body = response.json()
        error = body.get("error") or body.get("detail") or ""
    except (ValueError, AttributeError):
        return ""
    return str(error.get("message", "") if isinstance(error, dict) else error)
