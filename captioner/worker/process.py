"""The window's side of one worker. No call here waits for the worker."""

import multiprocessing
import pickle
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue

from captioner.domain.errors import explain
from captioner.domain.events import Event
from captioner.worker import serving
from captioner.worker.messages import Call, Cancel, Consent, Ending, Failed, Run, Stopped

Reply = Callable[[Event | Ending], None]

CANCEL_GRACE_S = 1.0
_SPAWN = multiprocessing.get_context("spawn")


class Worker:
    """Replies arrive on a thread of the worker's own."""

    def __init__(self) -> None:
        self.alive = True
        self.last_used = time.monotonic()
        self._process: BaseProcess | None = None
        self._reply: Reply | None = None
        self._deadline: threading.Timer | None = None
        self._lock = threading.RLock()
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._reader = threading.Thread(target=self._read, name="captioner replies", daemon=True)
        self._reader.start()

    @property
    def idle(self) -> bool:
        return self.alive and self._reply is None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def run(self, run: Run, reply: Reply) -> None:
        """`reply` gets the job's events and then one Ending."""
        order = pickle.dumps(run)
        with self._lock:
            if self.alive:
                self._reply = reply
                self._outbox.put(order)
            else:
                reply(Failed(_last_words(None)))

    def send(self, reply: Reply, order: Call | Consent) -> None:
        """For the job that `reply` listens to. An order that comes too late must not reach the next."""
        with self._lock:
            if self._reply is reply:
                self._outbox.put(pickle.dumps(order))

    def cancel(self, reply: Reply) -> None:
        """Stop the job that `reply` listens to at its next event, which keeps the models loaded, or else by force."""
        with self._lock:
            if self._reply is reply and self._deadline is None:
                self._outbox.put(pickle.dumps(Cancel()))
                self._deadline = threading.Timer(CANCEL_GRACE_S, self._kill, [reply])
                self._deadline.daemon = True
                self._deadline.start()

    def close(self) -> None:
        """The worker gets a moment to tidy up after its job."""
        with self._lock:
            self.alive = False
            self._outbox.put(None)
            if self._reply:
                self.cancel(self._reply)

    def wait(self, seconds: float) -> None:
        self._reader.join(seconds)

    def launch(self, orders: Connection, replies: Connection) -> BaseProcess | None:
        process = _SPAWN.Process(target=serving.main, args=(orders, replies), name="Captioner worker", daemon=True)
        with orders, replies:
            process.start()
        return process

    def _kill(self, reply: Reply) -> None:
        with self._lock:
            if self._reply is not reply:
                return
            self.alive = False
            self._outbox.put(None)
            if self._process and self._process.pid:
                serving.kill_descendants(self._process.pid)
                self._process.kill()
        self._end(Stopped())

    def _write(self, orders: Connection) -> None:
        with orders, suppress(OSError):
            while order := self._outbox.get():
                orders.send_bytes(order)

    def _read(self) -> None:
        try:
            their_orders, orders = _SPAWN.Pipe(duplex=False)
            replies, their_replies = _SPAWN.Pipe(duplex=False)
            self._process = self.launch(their_orders, their_replies)
            threading.Thread(target=self._write, args=(orders,), name="captioner orders", daemon=True).start()
            with replies, suppress(EOFError, OSError):
                while True:
                    self._pass_on(replies.recv())
            self.alive = False
            if self._process:
                self._process.join(5)
            ending = Failed(_last_words(self._process.exitcode if self._process else None))
        except Exception as error:
            ending = Failed(explain(error))
        with self._lock:
            self.alive = False
            self._outbox.put(None)
        self._end(Stopped() if self._deadline else ending)

    def _pass_on(self, message: Event | Ending) -> None:
        if isinstance(message, Ending):
            self._end(message)
        elif reply := self._reply:
            reply(message)

    def _end(self, ending: Ending) -> None:
        with self._lock:
            self.last_used = time.monotonic()
            reply, self._reply = self._reply, None
            if self._deadline:
                self._deadline.cancel()
                self._deadline = None
        if reply:
            reply(ending)


def _last_words(exit_code: int | None) -> str:
    if exit_code == -9:
        return (
            "The system stopped this job, probably because memory ran out. "
            "Close other programs or choose a smaller model, then try again."
        )
    cause = signal.strsignal(-exit_code) if exit_code and exit_code < 0 else f"exit code {exit_code}"
    return (
        f"The process that ran this job crashed ({cause}). Try again; if it crashes again, choose another model "
        "or set the device to Processor in Settings."
    )
