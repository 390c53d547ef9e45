"""Failures that a user can act on. A message is one or two plain sentences: the cause, then the remedy."""

import errno
from importlib.util import find_spec


class CaptionerError(Exception):
    """The job failed (exit 1)."""


class UsageError(CaptionerError):
    """The job was asked for wrongly (exit 2)."""


class Cancelled(BaseException):
    """Raised by a listener to stop a job. Like KeyboardInterrupt, it passes `except Exception`."""


def explain(error: BaseException) -> str:
    """Any exception as a sentence for the user."""
    if isinstance(error, CaptionerError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Close other programs or choose a smaller model."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space and try again."
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}. Check the path and its permissions."
    return f"Something went wrong ({type(error).__name__}: {error}). Run 'captioner doctor' to look for a cause."


def require_extra(module: str, extra: str) -> None:
    """Fail with the command that installs `extra` if its `module` is missing."""
    if find_spec(module) is None:
        raise CaptionerError(f"This needs the '{extra}' extra. In Captioner's folder, run: pip install \".[{extra}]\"")
