"""Worker processes: one for each queue, so that imports and releases never wait behind a model."""

import os
import signal
import socket
import subprocess
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from curation import jobs
from curation.errors import UserError
from curation.models import Job, Worker
from curation.models.jobs import Queue


def name_of(pid: int) -> str:
    return f"{pid}@{socket.gethostname()}"


def stop_on_signals() -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)


@contextmanager
def running(queues: Sequence[str]) -> Iterator[None]:
    """Keep a process running for each queue until the block ends. An unfinished job goes back to its queue."""

    def start(queue: str) -> subprocess.Popen[bytes]:
        # -P keeps the working directory off the path. A session of its own leaves Ctrl-C to us.
        command = [sys.executable, "-P", "-m", "lexicurate", "worker", "--queue", queue, "--child"]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True)

    processes = {queue: start(queue) for queue in queues}

    def revive() -> None:
        for queue, process in processes.items():
            if process.poll() is not None:
                jobs.sign_off(name_of(process.pid), has_crashed=True)
                processes[queue] = start(queue)

    try:
        with jobs.repeating(revive):
            yield
    finally:
        # A job is built to survive this at any moment, and a model's batch may take long to end by itself.
        for process in processes.values():
            process.kill()
            process.communicate()
        for process in processes.values():
            jobs.sign_off(name_of(process.pid))


def leave_with_parent() -> None:
    """Standard input is a pipe from the parent, which closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def work(queue: str) -> None:
    """Take jobs from the queue in this process, one at a time."""
    from curation.tasks import app  # Celery is slow to import

    name, device = name_of(os.getpid()), ""

    def is_idle() -> bool:
        return bool(device) and not Job.objects.filter(state=Job.State.RUNNING, worker=name).exists()

    def beat() -> None:
        seen = {"seen_at": timezone.now(), "queue": queue, "device": device}
        Worker.objects.update_or_create(name=name, defaults=seen)
        jobs.sweep(queue if is_idle() else "")

    def stand_by() -> None:
        """In a thread of its own, since loading a model may outlast the silence that marks a worker as dead."""
        if queue == Queue.GPU and is_idle():
            import_module("evaluation.standby").get_ready()

    SessionStore.clear_expired()  # nothing else would
    warnings.filterwarnings("ignore", "You're running the worker with superuser")  # as containers do
    beat()
    with jobs.repeating(beat), jobs.repeating(stand_by):
        device = find_device() if queue == Queue.GPU else "cpu"
        beat()
        # The solo pool never forks, and CUDA does not survive a fork.
        worker = app.Worker(
            hostname=name,
            queues=[queue],
            pool_cls="solo",
            quiet=True,
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        )
        worker.start()
    if worker.exitcode:
        raise UserError("The worker could not go on. Its log, above, says why.")


def find_device() -> str:
    from evaluation.encoders import devices  # loads torch

    return devices.describe(devices.best_device())
