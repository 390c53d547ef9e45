import os
import random
import signal
import subprocess
import sys
import threading
import time
from queue import SimpleQueue

import psutil
import pytest

from captioner.domain.events import Download, Notice, Progress
from captioner.storage.processes import is_running, process_mark
from captioner.worker import lanes
from captioner.worker.messages import Call, Consent, Ending, Failed, Finished, Remote, Run, Stopped
from tests.support import worker_jobs as jobs


class Job:
    def __init__(self, job, *args, lane="models", **kwargs):
        self.worker, self._replies, self.events = lanes.idle_worker(lane), SimpleQueue(), []
        self._reply = self._replies.put
        self.worker.run(Run(job, args, kwargs), self._reply)

    def next(self):
        return self._replies.get(timeout=60)

    def send(self, order):
        self.worker.send(self._reply, order)

    def cancel(self):
        self.worker.cancel(self._reply)
        return self.end()

    def end(self):
        while not isinstance(message := self.next(), Ending):
            self.events.append(message)
        return message


@pytest.fixture(autouse=True)
def workers():
    yield
    lanes.close_all()


def all_end(marks):
    deadline = time.monotonic() + 30
    while any(map(is_running, marks)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not any(map(is_running, marks))


def test_a_job_runs_in_another_process_that_stays_for_the_next():
    assert Job("os:getpid").end().result != os.getpid()
    assert [Job(jobs.count_runs).end() for _ in range(3)] == [Finished(1), Finished(2), Finished(3)]


def test_a_flood_of_progress_is_thinned_but_its_end_and_every_notice_arrive():
    job = Job(jobs.chatter, 20_000)

    assert job.end() == Finished(20_000)
    assert job.events[-2:] == [Progress("Counting", 20_000, 20_000), Notice("తెలుగు <b>done</b>")]
    assert len(job.events) < 2_000


def test_large_arguments_and_results_pass():
    assert Job("builtins:bytes", bytes(5_000_000)).end() == Finished(bytes(5_000_000))


def test_failures_are_sentences_and_the_worker_carries_on():
    Job(jobs.count_runs).end()

    assert Job(jobs.refuse).end() == Failed("No. Try another.")
    assert "cannot pickle" in Job(jobs.unpicklable).end().text
    assert "no_such_module" in Job("no_such_module:job").end().text
    assert "SystemExit" in Job("sys:exit", 3).end().text
    assert Job(jobs.count_runs).end() == Finished(2)


def test_cancelling_a_job_that_reports_keeps_what_was_loaded(monkeypatch):
    monkeypatch.setattr("captioner.worker.process.CANCEL_GRACE_S", 30)
    Job(jobs.count_runs).end()
    job = Job(jobs.forever)
    job.next()

    assert job.cancel() == Stopped()
    assert Job(jobs.count_runs).end() == Finished(2)


def test_cancelling_a_stuck_job_ends_its_processes():
    job = Job(jobs.stuck)
    marks = [process_mark(int(pid)) for pid in job.next().text.split()]

    assert job.cancel() == Stopped()
    assert all_end(marks)
    assert Job(jobs.count_runs).end() == Finished(1)


def test_a_late_cancel_or_order_does_not_stop_the_next_job():
    first = Job(jobs.count_runs)
    first.end()
    second = Job(jobs.steered, signal=Remote(threading.Event))
    second.next()

    first.worker.cancel(first._reply)
    first.send(Call("of_another_job"))
    second.send(Call("set"))

    assert second.worker is first.worker
    assert second.end() == Finished(True)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize(("name", "words"), [("SIGSEGV", "crashed (Segmentation fault"), ("SIGKILL", "memory ran out")])
def test_a_native_crash_is_explained_and_the_next_job_works(name, words):
    assert words in Job(jobs.die, getattr(signal, name)).end().text
    assert Job(jobs.count_runs).end() == Finished(1)


@pytest.mark.parametrize(("given", "ending"), [(True, Finished("downloaded")), (False, Stopped())])
def test_a_download_waits_for_consent(given, ending):
    job = Job(jobs.download)
    assert isinstance(job.next(), Download)

    job.send(Consent(given))

    assert job.end() == ending


def test_a_job_may_carry_on_after_a_download_is_declined():
    job = Job(jobs.do_without)
    job.next()

    job.send(Consent(False))

    assert job.end() == Finished("did without")


def test_however_jobs_and_cancels_interleave_each_job_gets_its_own_ending():
    chance = random.Random(5)
    for number in range(1, 200):
        job = Job(jobs.chatter, number)
        if chance.random() < 0.5:
            time.sleep(chance.random() / 1000)
            assert job.cancel() in (Stopped(), Finished(number))
        else:
            assert job.end() == Finished(number)
        assert all(event.total == number for event in job.events if isinstance(event, Progress))


def test_a_job_never_waits_for_another_and_spare_workers_go():
    long = Job(jobs.steered, signal=Remote(threading.Event))
    short, live = Job("os:getpid"), Job("os:getpid", lane="live")
    pids = {short.end().result, live.end().result}
    long.send(Call("set"))
    long.end()

    lanes.trim("models")

    assert len(pids | {long.worker.pid}) == 3
    assert (long.worker.alive, short.worker.alive, live.worker.alive) == (True, False, True)


def test_a_worker_gives_its_memory_back_only_after_a_long_rest():
    rested, busy = Job(jobs.count_runs), Job(jobs.steered, signal=Remote(threading.Event), lane="live")
    rested.end()

    lanes.close_idle(for_seconds=3600)
    assert rested.worker.alive

    rested.worker.last_used = busy.worker.last_used = time.monotonic() - 3601
    lanes.close_idle(for_seconds=3600)
    assert (rested.worker.alive, busy.worker.alive) == (False, True)


def test_workers_end_when_their_parent_is_killed():
    script = (
        "import time; from captioner.worker import lanes, messages;"
        "lanes.idle_worker('live');"
        "run = messages.Run('tests.support.worker_jobs:stuck');"
        "lanes.idle_worker('models').run(run, lambda event: print(event.text, flush=True)); time.sleep(120)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        marks = [process_mark(child.pid) for child in psutil.Process(parent.pid).children(recursive=True)]
        parent.kill()

    assert len(marks) >= 3
    assert all_end(marks)
