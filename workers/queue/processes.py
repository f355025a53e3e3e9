"""Starts Redis and the workers, starts them again when they die, and leaves none behind."""

import hashlib
import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from converters.runner import WATCHDOG, active_sandbox
from converters.tuning import TUNED_FOR_PAGES
from pipeline.errors import UsageError
from pipeline.home import home_folder
from workers.local import CORES
from workers.queue import QUEUES

STOP_S = 3
RESTART_AT_MOST_EVERY_S = 1
LONGEST_SOCKET_PATH = 100
BYTES_A_WORKER = 2**30

log = logging.getLogger(__name__)


class Program:
    """A command that is kept running, in a process group that dies with this process."""

    def __init__(self, name: str, command: Sequence[str], cwd: Path) -> None:
        self.name = name
        self.deaths = 0
        self._command = command
        self._cwd = cwd
        self._turn = threading.Lock()
        self._stopping = threading.Event()
        self._start()
        self._keeper = threading.Thread(target=self._keep_running, name=name, daemon=True)
        self._keeper.start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def ask_to_stop(self) -> None:
        with self._turn:
            self._stopping.set()
            self._process.terminate()

    def stop(self) -> None:
        """After `ask_to_stop`."""
        self._keeper.join(STOP_S)
        if self._keeper.is_alive():
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            self._keeper.join()

    def _start(self) -> None:
        env = {name: value for name, value in os.environ.items() if not name.startswith("CELERY_")} | TUNED_FOR_PAGES
        # Celery's warning about root is for pickled messages.
        env |= {"INKOUT_HOME": str(home_folder()), "PYTHONWARNINGS": "ignore:You're running the worker with superuser"}
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.DEVNULL, cwd=self._cwd, env=env, start_new_session=True, umask=0o077
        )
        watchdog = ["/bin/sh", "-c", WATCHDOG, "inkout-watchdog", str(self.pid)]
        quiet = subprocess.DEVNULL
        self._watchdog = subprocess.Popen(watchdog, stdin=subprocess.PIPE, stderr=quiet, start_new_session=True)

    def _keep_running(self) -> None:
        while True:
            started = time.monotonic()
            status = self._process.wait()
            self._watchdog.communicate()
            self._stopping.wait(started + RESTART_AT_MOST_EVERY_S - time.monotonic())
            with self._turn:
                if self._stopping.is_set():
                    return
                log.warning("%s ended with status %d, and is started again.", self.name, status)
                self.deaths += 1
                self._start()


@contextmanager
def _stopped_afterwards(programs: list[Program]) -> Iterator[list[Program]]:
    try:
        yield programs
    finally:
        for program in programs:
            program.ask_to_stop()
        for program in programs:
            program.stop()


def workers_that_fit() -> int:
    """One a core, as far as the memory goes."""
    return max(1, min(CORES, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // BYTES_A_WORKER))


@contextmanager
def running_workers(count: int, queues: Sequence[str] = QUEUES) -> Iterator[list[Program]]:
    if count:
        # It raises `UsageError` here, rather than in every worker.
        active_sandbox()
    celery = [sys.executable, "-P", "-m", "celery", "--quiet", "--app", "workers.queue.worker", "worker"]
    options = ["--pool", "solo", "--concurrency", "1", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    command = [*celery, *options, "--queues", ",".join(queue for queue in QUEUES if queue in queues)]
    # Celery imports from its working directory, so that is one of ours.
    with _stopped_afterwards([Program("A worker", command, home_folder("spool")) for _ in range(count)]) as workers:
        yield workers


@contextmanager
def running_redis() -> Iterator[list[Program]]:
    """A private Redis, unless INKOUT_REDIS_URL names another."""
    if os.environ.get("INKOUT_REDIS_URL"):
        yield []
        return
    if not (program := shutil.which("redis-server")):
        raise UsageError("redis-server is not installed. Run `inkout doctor`, or set INKOUT_REDIS_URL.")
    # The spool refills the queues, so files that a crash has damaged need not keep Redis from starting.
    shutil.rmtree(home_folder("redis"))
    folder = home_folder("redis")
    if (link := _socket_folder()) != folder:
        link.unlink(missing_ok=True)
        link.symlink_to(folder)
    command = [program, "--port", "0", "--unixsocket", "redis.sock", "--unixsocketperm", "600", "--save", ""]
    command += ["--appendonly", "yes", "--auto-aof-rewrite-min-size", "4mb", "--logfile", "redis.log"]
    try:
        with _stopped_afterwards([Program("Redis", [*command, "--loglevel", "warning"], folder)]) as programs:
            yield programs
    finally:
        if link != folder:
            link.unlink(missing_ok=True)


def redis_url() -> str:
    url = os.environ.get("INKOUT_REDIS_URL") or f"unix://{_socket_folder()}/redis.sock"
    if not url.startswith(("redis://", "rediss://", "unix://", "redis+socket://")):
        raise UsageError("INKOUT_REDIS_URL must look like redis://:PASSWORD@HOST:6379/0 or unix:///PATH.")
    return url.replace("redis+socket://", "unix://", 1)


def _socket_folder() -> Path:
    """The private Redis' folder, or a link to it where its path is too long for a socket or unfit for a URL."""
    folder = home_folder("redis")
    path = os.fsencode(folder / "redis.sock")
    if len(path) <= LONGEST_SOCKET_PATH and quote(path) == os.fsdecode(path):
        return folder
    return Path("/tmp", f"inkout-{hashlib.sha256(path).hexdigest()[:16]}")
