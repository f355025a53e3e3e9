"""The driver without a server: runs the steps of many jobs on one warm worker process a core."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from queue import LifoQueue
from typing import BinaryIO

import msgspec

from converters.child import serve
from converters.runner import WarmChild
from converters.tuning import TUNED_FOR_PAGES
from pipeline.errors import NotSanitized
from pipeline.files import locked
from pipeline.home import home_folder
from workers.spool import Job, Spool
from workers.steps import Step, next_steps, run_step, step_deadline_s

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Driver:
    """Older jobs go first, so that results come early and the spool stays small."""

    def __init__(self) -> None:
        self._waiting: dict[Job, list[Step]] = {}
        self._running: dict[Future[None], tuple[Job, Step]] = {}
        self._threads = ThreadPoolExecutor(CORES)

    @property
    def jobs(self) -> list[Job]:
        return list(self._waiting)

    @property
    def has_room(self) -> bool:
        return len(self._waiting) <= CORES

    def add(self, job: Job) -> None:
        self._waiting[job] = next_steps(job)
        self._start_steps()

    def advance(self) -> None:
        """Wait for a step to finish, and start what follows. A job that has ended leaves `jobs`."""
        finished, _ = wait(self._running, return_when=FIRST_COMPLETED)
        touched = {self._running.pop(future)[0] for future in finished}
        for future in finished:
            future.result()
        for job in touched:
            self._waiting[job] = next_steps(job)
        busy = {job for job, _ in self._running.values()}
        self._waiting = {job: steps for job, steps in self._waiting.items() if steps or job in busy}
        self._start_steps()

    def _start_steps(self) -> None:
        for job, steps in self._waiting.items():
            while steps and len(self._running) < CORES:
                if (job, step := steps.pop(0)) not in self._running.values():
                    self._running[self._threads.submit(_run_on_worker, job, step)] = job, step


@contextmanager
def private_spool() -> Iterator[Spool]:
    """A spool for one run. Its lock dies with the process, which is how the next run knows what to sweep."""
    runs = home_folder("runs")
    with ExitStack() as stack:
        with locked(runs):
            for abandoned in runs.iterdir():
                with suppress(BlockingIOError, FileNotFoundError), locked(abandoned, wait=False):
                    shutil.rmtree(abandoned, ignore_errors=True)
            folder = Path(tempfile.mkdtemp(dir=runs))
            stack.enter_context(locked(folder))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield Spool(folder)


@cache
def _idle_workers(_home: Path, _pid: int) -> LifoQueue[WarmChild]:
    """Last in, first out: a worker starts only once the warm ones are all busy."""
    workers: LifoQueue[WarmChild] = LifoQueue()
    for _ in range(CORES):
        workers.put(WarmChild([sys.executable, "-P", "-m", __name__], env=TUNED_FOR_PAGES, confined=False))
    return workers


def _run_on_worker(job: Job, step: Step) -> None:
    idle = _idle_workers(home_folder(), os.getpid())
    worker = idle.get()
    try:
        worker.call(msgspec.msgpack.encode((os.fsencode(job.folder), step)), [], step_deadline_s(job))
    except NotSanitized as error:
        job.fail(error)
    finally:
        idle.put(worker)


def _handle(request: bytearray, _files: list[BinaryIO]) -> bytes:
    folder, step = msgspec.msgpack.decode(request, type=tuple[bytes, Step])
    run_step(Job(Path(os.fsdecode(folder))), step)
    return b""


if __name__ == "__main__":
    serve(_handle)
