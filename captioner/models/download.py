"""One file from the network: with progress, resumable after a cancel or a kill, and checked."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from captioner.domain.errors import CaptionerError
from captioner.domain.events import format_size
from captioner.storage.locks import exclusively

_ATTEMPTS = 4
_TIMEOUT_S = 60


class Unavailable(CaptionerError):
    """Something that has to be downloaded cannot be had just now."""


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn the network's failures into sentences about `name`."""
    import httpx2
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    try:
        yield
    except (httpx2.HTTPStatusError, HfHubHTTPError) as error:
        status = error.response.status_code
        if status in (401, 403, 404):
            raise Unavailable(
                f"'{name}' was not found, or access to it was refused (HTTP {status}). "
                "Check the name; for a gated model, accept its terms and set HF_TOKEN."
            ) from None
        raise Unavailable(f"The server could not send '{name}' (HTTP {status}). Try again later.") from None
    except (httpx2.TransportError, OfflineModeIsEnabled):
        raise Unavailable(
            f"'{name}' is not on this computer and the network cannot be reached. Connect and try again."
        ) from None


def check_space(folder: Path, size: int, name: str) -> None:
    if (free := shutil.disk_usage(folder).free) < size:
        raise CaptionerError(
            f"'{name}' needs {format_size(size)}, but the disk has {format_size(free)} free. Free some space."
        )


def partial_file(target: Path) -> Path:
    return target.with_name(f"{target.name}.incomplete")


def download(
    url: str,
    target: Path,
    on_bytes: Callable[[int], None],
    *,
    size: int | None = None,
    sha256: str | None = None,
    headers: Mapping[str, str] | None = None,
) -> None:
    """`target` appears only when it is whole. `on_bytes` is told how much is there so far."""
    import httpx2

    target.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_file(target)
    with exclusively(target, "Waiting for another download"), explained(target.name):
        if target.exists():
            return
        partial.touch()
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                if partial.stat().st_size != size:
                    _append(url, partial, on_bytes, dict(headers or {}))
                break
            except (httpx2.ReadError, httpx2.ReadTimeout, httpx2.RemoteProtocolError):
                if not attempts_left:
                    raise
        with partial.open("rb") as file:
            intact = sha256 is None or hashlib.file_digest(file, "sha256").hexdigest() == sha256
        if not intact or size not in (None, partial.stat().st_size):
            partial.unlink()
            raise Unavailable(f"'{target.name}' arrived damaged and was discarded. Try again.")
        partial.replace(target)


def _append(url: str, partial: Path, on_bytes: Callable[[int], None], headers: dict[str, str]) -> None:
    from huggingface_hub import get_session

    headers["Accept-Encoding"] = "identity"
    if have := partial.stat().st_size:
        headers["Range"] = f"bytes={have}-"
    with get_session().stream("GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_S) as response:
        if response.status_code == 416:  # nothing is left to send
            return
        response.raise_for_status()
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            for block in response.iter_bytes(1 << 20):
                file.write(block)
                on_bytes(file.tell())
