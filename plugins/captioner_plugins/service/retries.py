"""When to ask a service again, and how long to wait first."""

import random
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from captioner.domain.events import Progress, emit

RETRIES = 2
LONGEST_WAIT_S = 120
_STEP_S = 0.25


def may_pass(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


def delay_s(headers: Mapping[str, str], attempt: int) -> float:
    """As long as the server asks, or else half a second, doubling."""
    for name, read in (
        ("retry-after-ms", lambda text: float(text) / 1000),
        ("retry-after", float),
        ("retry-after", lambda text: parsedate_to_datetime(text).timestamp() - time.time()),
    ):
        with suppress(KeyError, ValueError, OverflowError):
            if (asked := float(read(headers[name]))) > 0:
                return asked
    return min(0.5 * 2.0**attempt, 8) * random.uniform(0.75, 1)


def wait(seconds: float) -> None:
    """A listener can cancel the wait."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        emit(Progress("Waiting for the service"))
        time.sleep(min(left, _STEP_S))
