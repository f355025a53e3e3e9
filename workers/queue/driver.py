"""Sees every open job of a spool to its end, whatever is killed on the way."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import NamedTuple

from redis import RedisError

from pipeline.errors import Failed, Reason
from workers.queue.broker import ENDINGS, Broker
from workers.queue.tickets import issue_round, lost
from workers.spool import Job

CHECK_EVERY_S = 1
REST_PER_CHECK = 30
"""However long the backlog, checking it takes no more than a thirtieth of a core."""

log = logging.getLogger(__name__)


class OpenJob(NamedTuple):
    job: Job
    since: float
    """By the monotonic clock, so that time in which the service was off does not count."""
    ended: Future[None]

    def wake(self) -> None:
        with suppress(InvalidStateError):
            self.ended.set_result(None)


class Driver:
    """Workers pass a job on by themselves. This starts it, hears of its end, and steps in when it stalls."""

    def __init__(self, broker: Broker, deadline_s: float, on_end: Callable[[Job], None]) -> None:
        self.open: dict[str, OpenJob] = {}
        self._broker = broker
        self._deadline_s = deadline_s
        self._on_end = on_end
        self._stopping = threading.Event()
        self._was_well = True

    def add(self, job: Job) -> None:
        self.open[job.id] = OpenJob(job, time.monotonic(), Future())
        with suppress(OSError):
            self._broker.send(issue_round(job))

    def close_if_ended(self, job: Job) -> None:
        if not job.outcome() and job.folder.exists():
            return
        # Its worker may have been killed between the outcome and the deleting.
        job.delete_work()
        if entry := self.open.pop(job.id, None):
            try:
                self._on_end(job)
            finally:
                entry.wake()

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._run, name="driver", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            with suppress(RedisError):
                self._broker.redis.publish(ENDINGS, "")
            thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._listen()
            except Exception as error:
                if self._was_well:
                    log.warning("Jobs wait, since the queue or the spool is out of reach (%s).", type(error).__name__)
                self._was_well = False
                self._stopping.wait(CHECK_EVERY_S)

    def _listen(self) -> None:
        with self._broker.redis.pubsub(ignore_subscribe_messages=True) as endings:
            endings.subscribe(ENDINGS)
            while not self._stopping.is_set():
                started = time.thread_time()
                self._check_all()
                self._was_well = True
                until = time.monotonic() + max(CHECK_EVERY_S, REST_PER_CHECK * (time.thread_time() - started))
                while (left := until - time.monotonic()) > 0 and not self._stopping.is_set():
                    message = endings.get_message(timeout=left)
                    if message and (entry := self.open.get(message["data"].decode())):
                        self.close_if_ended(entry.job)

    def _check_all(self) -> None:
        entries = list(self.open.values())
        queued = self._broker.queued() if entries else set()
        for job, since, _ in entries:
            # On a full disk, one job that cannot end must not hold up those whose end makes room.
            with suppress(OSError):
                if time.monotonic() - since > self._deadline_s:
                    advice = "Check that every queue has a worker, or add workers."
                    job.fail(Failed(Reason.TIMEOUT, f"No result came within {self._deadline_s / 3600:g} h. {advice}"))
                else:
                    self._broker.send(lost(job, queued))
                self.close_if_ended(job)
