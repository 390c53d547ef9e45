"""Workers by purpose, so that one kind of job never waits for another or evicts its models."""

import time
from typing import Literal

from captioner.worker.process import CANCEL_GRACE_S, Worker

Lane = Literal["models", "quick", "live", "training", "downloads"]

# How many idle workers stay. Training's memory is given back at once.
_KEPT: dict[Lane, int] = {"models": 1, "quick": 2, "live": 1, "training": 0, "downloads": 0}

_workers: dict[Lane, list[Worker]] = {lane: [] for lane in _KEPT}


def idle_worker(lane: Lane) -> Worker:
    """The oldest that is free, which is the likeliest to hold the models, or else a new one."""
    workers = _workers[lane]
    workers[:] = [worker for worker in workers if worker.alive]
    if not (worker := next((worker for worker in workers if worker.idle), None)):
        workers.append(worker := Worker())
    return worker


def trim(lane: Lane) -> None:
    for worker in [worker for worker in _workers[lane] if worker.idle][_KEPT[lane] :]:
        worker.close()


def close_idle(for_seconds: float = 0) -> None:
    """Let go of the models and plugins that workers have loaded."""
    for workers in _workers.values():
        for worker in workers:
            if worker.idle and time.monotonic() - worker.last_used >= for_seconds:
                worker.close()


def close_all() -> None:
    closing = [worker for workers in _workers.values() for worker in workers]
    busy = [worker for worker in closing if not worker.idle]
    for workers in _workers.values():
        workers.clear()
    for worker in closing:
        worker.close()
    for worker in busy:
        worker.wait(2 * CANCEL_GRACE_S)
