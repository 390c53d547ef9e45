"""The keys of services, in the system keyring or the environment. A stored key goes only to the server it is for."""

import os
from contextlib import suppress
from urllib.parse import urlsplit

from captioner.domain.errors import CaptionerError, UsageError

KEY_VARIABLE = "CAPTIONER_SERVICE_KEY"
_KEYRING_NAME = "captioner"
_OPENAI = "https://api.openai.com"


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


def service_key(url: str) -> str | None:
    key = os.environ.get(KEY_VARIABLE) or stored_key(url)
    if not key and origin(url) == _OPENAI:
        key = os.environ.get("OPENAI_API_KEY")
    return _checked(key) if key else None


def stored_key(url: str) -> str | None:
    import keyring

    try:
        return keyring.get_password(_KEYRING_NAME, origin(url))
    except keyring.errors.KeyringError:
        return None


def store_key(url: str, key: str) -> None:
    import keyring

    key = _checked(key)
    with suppress(keyring.errors.KeyringError):
        keyring.set_password(_KEYRING_NAME, origin(url), key)
    if stored_key(url) != key:
        raise CaptionerError(f"The system keyring is locked or missing, so the key was not saved. Set {KEY_VARIABLE}.")


def forget_key(url: str) -> None:
    import keyring

    if stored_key(url) is not None:
        keyring.delete_password(_KEYRING_NAME, origin(url))


def _checked(key: str) -> str:
    # An HTTP library would quote a malformed key in its error.
    if not (key := key.strip()) or not all("!" <= character <= "~" for character in key):
        raise UsageError("The service's key is empty or holds a space or an unusual character. Copy it again.")
    return key
