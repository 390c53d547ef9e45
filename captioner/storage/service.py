"""Which OpenAI-compatible service the user has chosen, if any."""

from typing import ClassVar
from urllib.parse import urlsplit

from captioner.domain.errors import UsageError
from captioner.storage.settings import Settings


class ServiceSettings(Settings):
    section: ClassVar[str] = "service"
    url: str = ""
    speech_model: str = ""
    chat_model: str = ""


def service_url(text: str) -> str:
    """The address that the API's paths follow. A bare server gets the usual /v1."""
    try:
        parts = urlsplit(text.strip())
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and len(text.split()) == 1
    except ValueError:
        sound = False
    # The text is never quoted, as it may hold a key.
    if not sound:
        raise UsageError("The service's address is not a web address. Write it like http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UsageError("The service's address may hold no password or query. Give the key on its own.")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/') or '/v1'}"
