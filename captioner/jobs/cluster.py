"""Runs one function over many items, in this process or on a Dask cluster."""

import ipaddress
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar
from urllib.parse import urlsplit

from captioner.domain.errors import CaptionerError, UsageError, require_extra
from captioner.domain.events import Event, Notice, Progress, emit, listening

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_S = 10
_AHEAD = 1_000  # items on the cluster at once
_POLL_S = 0.5
_one_at_a_time = threading.Lock()  # a worker's threads share its models


def spread(function: Callable[[Item], Result], items: Iterable[Item], scheduler: str | None = None) -> Iterator[Result]:
    """`map(function, items)`, in order. An item whose worker dies is run again on another.

    On a cluster, `function` must pickle (a module-level function, or a partial of one) and paths must be absolute.
    Its exceptions and Notices come back; its other events do not.
    """
    if scheduler is None:
        return map(function, items)
    return _on_cluster(function, list(items), check_scheduler(scheduler))


def check_scheduler(scheduler: str) -> str:
    """The full address, if it may be used. Nothing is looked up or contacted."""
    address = scheduler.strip() if "://" in scheduler else f"tcp://{scheduler.strip()}"
    try:
        parts = urlsplit(address)
        well_formed = parts.hostname and parts.port and parts.scheme in ("tcp", "tls") and "@" not in parts.netloc
    except ValueError:
        well_formed = False
    if not well_formed:
        raise UsageError(f"'{scheduler}' is not a scheduler's address. Write tcp://127.0.0.1:PORT or tls://HOST:PORT.")
    address = f"{parts.scheme}://{parts.netloc}"
    if not _is_private(address):
        raise UsageError(
            f"A scheduler beyond this computer needs TLS, or others could read and run its jobs. "
            f"Start the cluster with certificates and give tls://{parts.netloc}."
        )
    require_extra("distributed", "cluster")
    return address


def _is_private(address: str) -> bool:
    parts = urlsplit(address)
    if parts.scheme in ("tls", "inproc") or parts.hostname == "localhost":
        return True
    try:
        return ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False


@contextmanager
def _client(address: str) -> Iterator[Any]:
    from distributed import Client, Security

    security = Security(require_encryption=address.startswith("tls:") or None)
    if address.startswith("tls:") and not (security.tls_ca_file and security.tls_client_cert):
        raise UsageError(
            "TLS needs the cluster's certificates. Set DASK_DISTRIBUTED__COMM__TLS__CA_FILE, "
            "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY."
        )
    try:
        client = Client(address, security=security, timeout=CONNECT_S, set_as_default=False, direct_to_workers=False)
    except (OSError, RuntimeError) as error:
        raise CaptionerError(
            f"Cannot reach the scheduler at {address} ({error.__cause__ or error}). "
            "Check that it is running, and its address and certificates."
        ) from None
    with client:
        yield client


def _on_cluster(function: Callable[[Item], Result], items: list[Item], address: str) -> Iterator[Result]:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    with _client(address) as client:
        _count_workers(client)
        submitted = (client.submit(_run, function, item, pure=False, priority=-n) for n, item in enumerate(items))
        pending = deque(islice(submitted, _AHEAD))
        for done in range(len(items)):
            try:
                result, notices = _wait(client, pending.popleft(), done, len(items))
            except KilledWorker:
                raise CaptionerError(
                    f"Item {done + 1} stopped every worker that tried it. Give the workers more memory."
                ) from None
            except CancelledError:
                raise CaptionerError(f"The scheduler at {address} has gone. Start it and run the job again.") from None
            pending.extend(islice(submitted, 1))
            for notice in notices:
                emit(notice)
            yield result


def _wait(client: Any, future: Any, done: int, total: int) -> Any:
    while True:
        try:
            return future.result(timeout=_POLL_S)
        except TimeoutError:
            if future.done():  # it has just finished, or the function itself timed out
                return future.result()
            if client.status == "running" and not _count_workers(client):
                emit(Progress("Waiting for a worker to join the cluster"))
            else:
                emit(Progress("Working on the cluster", done, total))


def _count_workers(client: Any) -> int:
    workers = client.nthreads()
    for address in workers:
        if not _is_private(address):
            raise UsageError(f"The worker {address} is beyond loopback and has no TLS. Use tls:// throughout.")
    return len(workers)


def _run(function: Callable[[Item], Result], item: Item) -> tuple[Result, list[Notice]]:
    notices: list[Notice] = []

    def keep(event: Event) -> None:
        if isinstance(event, Notice):
            notices.append(event)

    with _one_at_a_time, listening(keep):
        return function(item), notices
