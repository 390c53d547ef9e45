"""Reading users' text files and writing outputs safely."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from captioner.domain.errors import CaptionerError, UsageError
from captioner.domain.events import format_size

MAX_TEXT_BYTES = 200_000_000


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1) if os.fstat(file.fileno()).st_size <= limit else None
    except FileNotFoundError:
        raise CaptionerError(f"There is no file {path}. Check the name.") from None
    except OSError as error:
        raise CaptionerError(f"Cannot read {path}: {error.strerror}. Choose a file that you may read.") from None
    if data is None or len(data) > limit:
        raise CaptionerError(f"{path} is larger than the limit of {format_size(limit)}. Split it into parts.")
    return data


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file in any common encoding, with "\\n" for line ends."""
    import chardet

    data = read_bytes(path, limit)
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, encoding_era=era, prefer_superset=True, max_bytes=max(len(data), 1))["encoding"]
    try:
        return data.decode(encoding or "").removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    except (LookupError, UnicodeError):
        raise CaptionerError(f"{path} is not a text file. Save it as UTF-8 text.") from None


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yields a hidden file beside `path` that takes its place only if the block succeeds."""
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    draft.touch(0o600 if private else 0o666, exist_ok=False)
    try:
        if path.exists() and not private:
            draft.chmod(path.stat().st_mode | 0o600)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Fail before the work starts if `path` is one of the inputs or cannot be written."""
    if path.exists():
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise UsageError(f"The output {path} is also an input and would be lost. Choose another name.")
        if not path.is_file():
            raise UsageError(f"The output {path} is not an ordinary file. Give a file name.")
    try:
        with tempfile.TemporaryFile(dir=path.resolve().parent, buffering=0) as probe:
            probe.write(b"\0")
    except FileNotFoundError:
        raise CaptionerError(f"The folder {path.parent} does not exist. Create it or choose another.") from None
    except OSError as error:
        raise CaptionerError(f"Cannot write to {path.parent}: {error.strerror}. Choose another folder.") from None
