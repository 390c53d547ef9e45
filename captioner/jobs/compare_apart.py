"""Runs a system in a process of its own, so that its memory can be measured and a crash costs one clip."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from captioner.domain.errors import CaptionerError, explain
from captioner.domain.events import Download, Event, emit, listening

Item = TypeVar("Item")
Result = TypeVar("Result")


def apart(function: Callable[[Item], Result], items: Iterable[Item], crashed: Result) -> Iterator[Result]:
    """`map(function, items)`, with its events relayed. An item that ends the process gives `crashed`."""
    waiting = list(items)[::-1]
    while waiting:
        with _child() as (orders, replies):
            while waiting:
                try:
                    result = _call(orders, replies, (function, waiting.pop()))
                except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                    yield crashed
                    break
                yield result


@contextmanager
def _child() -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    # Not multiprocessing, which would run the caller's script again. -P keeps the working folder off the import path.
    process = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError), process:
        try:
            yield process.stdin, process.stdout
        finally:
            process.kill()


def _call(orders: IO[bytes], replies: IO[bytes], order: object) -> Any:
    _send(orders, order)
    while isinstance(reply := pickle.load(replies), Event):
        emit(reply)
        if isinstance(reply, Download):
            _send(orders, "go on")
    if isinstance(reply, CaptionerError):
        raise reply
    return reply


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what libraries print must not mix with the replies
    orders: SimpleQueue[Any] = SimpleQueue()

    def take_orders() -> None:
        try:
            while True:
                orders.put(pickle.load(sys.stdin.buffer))
        finally:  # the parent has ended
            os._exit(0)

    def relay(event: Event) -> None:
        _send(replies, event)
        if isinstance(event, Download):
            orders.get()

    threading.Thread(target=take_orders, daemon=True).start()
    with listening(relay):
        while True:
            function, item = orders.get()
            try:
                _send(replies, function(item))
            except Exception as error:
                _send(replies, CaptionerError(explain(error)))


if __name__ == "__main__":
    _serve()
