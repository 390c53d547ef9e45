"""The worker's side: runs one job at a time and relays its events."""

import math
import multiprocessing
import os
import pkgutil
import signal
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue

from captioner.domain.errors import Cancelled, explain
from captioner.domain.events import Download, Event, Progress, listening
from captioner.worker.messages import Call, Cancel, Consent, Ending, Failed, Finished, Remote, Run, Stopped

_PROGRESS_EVERY_S = 0.05
_TIDY_UP_S = 1.0


def main(orders: Connection, replies: Connection) -> None:
    """A worker process. `orders` closes when the parent ends, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal is the window's to handle
    multiprocessing.current_process().daemon = False  # a job may start processes of its own
    server = Server(orders, replies)

    def take_orders() -> None:
        server.take_orders()
        time.sleep(_TIDY_UP_S)
        _exit()

    threading.Thread(target=take_orders, daemon=True).start()
    server.run_jobs()
    _exit()


def _exit() -> None:
    try:
        kill_descendants(os.getpid())
    finally:
        os._exit(0)


def kill_descendants(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


class _Running:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.remotes = {key: value.make() for key, value in run.kwargs.items() if isinstance(value, Remote)}
        self.answers: SimpleQueue[bool] = SimpleQueue()
        self.cancelled = False
        self.task = ""
        self.reported_at = -math.inf

    def cancel(self) -> None:
        self.cancelled = True
        self.answers.put(False)

    def is_news(self, progress: Progress) -> bool:
        complete = progress.total is not None and progress.done >= progress.total
        if not complete and progress.task == self.task and time.monotonic() - self.reported_at < _PROGRESS_EVERY_S:
            return False
        self.task, self.reported_at = progress.task, time.monotonic()
        return True


class Server:
    """`take_orders` and `run_jobs` each need a thread."""

    def __init__(self, orders: Connection, replies: Connection) -> None:
        self._orders = orders
        self._replies = replies
        self._replying = threading.Lock()
        self._jobs: SimpleQueue[_Running | None] = SimpleQueue()
        self._latest = _Running(Run(""))

    def take_orders(self) -> None:
        while True:
            try:
                self._obey(self._orders.recv())
            except (EOFError, OSError):
                break
            except Exception as error:  # an order that cannot be unpickled or carried out
                self._latest.cancel()
                self._reply(Failed(explain(error)))
                break
        self._latest.cancel()
        self._jobs.put(None)

    def run_jobs(self) -> None:
        while running := self._jobs.get():
            try:
                self._reply(self._run(running))
            except Exception as error:  # a result that cannot be pickled
                self._reply(Failed(explain(error)))

    def _obey(self, order: object) -> None:
        match order:
            case Run():
                self._latest = _Running(order)
                self._jobs.put(self._latest)
            case Call(method, args):
                for remote in self._latest.remotes.values():
                    getattr(remote, method)(*args)
            case Consent(given):
                self._latest.answers.put(given)
            case Cancel():
                self._latest.cancel()

    def _run(self, running: _Running) -> Ending:
        def relay(event: Event) -> None:
            if running.cancelled:
                raise Cancelled
            if not isinstance(event, Progress) or running.is_news(event):
                self._reply(event)
            if isinstance(event, Download) and not running.answers.get():
                raise Cancelled  # a job that can do without the model may carry on

        run = running.run
        try:
            with listening(relay):
                job = pkgutil.resolve_name(run.job) if isinstance(run.job, str) else run.job
                return Stopped() if running.cancelled else Finished(job(*run.args, **{**run.kwargs, **running.remotes}))
        except Cancelled:
            return Stopped()
        except (Exception, SystemExit) as error:
            if os.environ.get("CAPTIONER_DEBUG"):
                traceback.print_exc()
            return Failed(explain(error))

    def _reply(self, message: Event | Ending) -> None:
        with self._replying, suppress(OSError):  # the parent has gone, which `take_orders` will see too
            self._replies.send(message)
