"""The service's jobs, from admission to expiry. Every door goes through here."""

import asyncio
import errno
import logging
import secrets
import shutil
import time
from collections.abc import Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from pathlib import Path

from inkout.service.metrics import Metrics
from inkout.service.settings import Settings
from pipeline.errors import Failed, NotSanitized, Reason
from pipeline.home import home_folder
from pipeline.limits import Limits
from workers.options import Options
from workers.queue.broker import Broker
from workers.queue.driver import Driver
from workers.spool import Job, Outcome, Spool
from workers.steps import storage_failure

DISK_FULL = "The disk that holds INKOUT_HOME is nearly full. Make room, then try again."
CANCELLED = Failed(Reason.INTERNAL, "The job was cancelled.")

log = logging.getLogger(__name__)


class Busy(Exception):
    """There is no room for another job just now."""


class Jobs:
    def __init__(self, broker: Broker, settings: Settings) -> None:
        self.spool = Spool(home_folder("spool"))
        self.results = home_folder("results")
        self.driver = Driver(broker, settings.deadline_hours * 3600, self._note_end)
        self.metrics = Metrics(self.driver.open, broker)
        self.held: dict[Path, str] = {}
        """Dropped files that have not moved yet, and the ids of their jobs, which must not expire."""
        self._settings = settings

    def resume(self) -> None:
        """Take up what an earlier run left open, and sweep what it left half done."""
        self.spool.sweep()
        for job in self.spool.jobs():
            if not job.outcome():
                self.driver.add(job)

    def check_room(self, size: int, limits: Limits, *, urgent: bool) -> None:
        """Raise `Busy` unless a file of this size can be taken."""
        backlog, entries = self._settings.backlog, list(self.driver.open.values())
        if len(entries) >= backlog and sum(entry.job.record.urgent == urgent for entry in entries) >= backlog:
            raise Busy(f"{backlog} jobs are waiting already. Try again shortly.")
        # A file above the limits is refused before it is stored, and must not wait for room.
        needed = self._settings.min_free_mb * 1_000_000 + (size if size <= largest_file(limits) else 0)
        if shutil.disk_usage(self.spool.folder).free < needed:
            raise Busy(DISK_FULL)

    @contextmanager
    def upload(self) -> Iterator[Path]:
        """A private file in the spool, to fill and to hand to `admit`."""
        path = self.spool.folder / f".upload-{secrets.token_hex(8)}"
        try:
            with _storage_errors():
                path.touch(mode=0o600)
                yield path
        finally:
            path.unlink(missing_ok=True)

    def admit(
        self,
        source: Path,
        options: Options,
        *,
        door: str,
        urgent: bool = False,
        out: Path | None = None,
        name: str = "",
        job_id: str = "",
    ) -> Job:
        """Start a job, or return the one that has this id. It blocks, and raises `NotSanitized` or `Busy`."""
        if job := self.spool.job(job_id):
            return job
        uploaded = source.parent == self.spool.folder
        try:
            with _storage_errors():
                self.check_room(0 if uploaded else source.stat().st_size, options.limits, urgent=urgent)
                out = out or self.results
                job = self.spool.admit(
                    source, options, out, name=name, move=uploaded, job_id=job_id, door=door, urgent=urgent
                )
        except NotSanitized as error:
            self.metrics.count(Outcome.of_error(error))
            raise
        self.driver.add(job)
        return job

    def admit_bytes(self, content: bytes, options: Options, *, door: str, urgent: bool = False) -> Job:
        with self.upload() as path:
            path.write_bytes(content)
            return self.admit(path, options, door=door, urgent=urgent)

    def outcome(self, job: Job) -> Outcome | None:
        """None until the job has ended and all that is unmasked is gone."""
        return None if job.id in self.driver.open else job.outcome()

    async def wait(self, job: Job, seconds: float) -> Outcome | None:
        if seconds and (entry := self.driver.open.get(job.id)):
            await asyncio.wait([asyncio.wrap_future(entry.ended)], timeout=seconds)
        return self.outcome(job)

    def wait_in_thread(self, job: Job, seconds: float | None = None) -> Outcome | None:
        if entry := self.driver.open.get(job.id):
            futures.wait([entry.ended], timeout=seconds)
        return self.outcome(job)

    def stop_waiting(self) -> None:
        for entry in list(self.driver.open.values()):
            entry.wake()

    def cancel(self, job: Job) -> Outcome | None:
        """End the job, unless it has ended or is gone. It blocks while the job is being published."""
        with suppress(FileNotFoundError):
            job.fail(CANCELLED)
        self.driver.close_if_ended(job)
        return job.outcome()

    def forget(self, job: Job) -> None:
        """Cancel and delete a job. An artifact in a user's own output folder stays."""
        outcome = self.cancel(job)
        if outcome and outcome.artifact and Path(outcome.artifact).parent == self.results:
            shutil.rmtree(outcome.artifact, ignore_errors=True)
        with suppress(FileNotFoundError):
            self.spool.remove(job)

    def expire(self) -> None:
        now, held = time.time(), set(self.held.values())
        for job in self.spool.jobs():
            if job.id not in held and (self.expires_at(job) or now) < now:
                self.forget(job)

    def expires_at(self, job: Job) -> float | None:
        ended_at = job.ended_at()
        return ended_at and ended_at + self._settings.keep_hours * 3600

    def _note_end(self, job: Job) -> None:
        if outcome := job.outcome():
            self.metrics.count(outcome)
            self.metrics.seconds.observe(time.time() - job.record.admitted_at)
            log.info("Job %s: %s%s", job.id, outcome.status, f" ({outcome.reason})" if outcome.reason else "")


def largest_file(limits: Limits) -> int:
    return max(limits.office_bytes, limits.pdf_or_image_bytes)


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Busy(DISK_FULL) from None
        raise storage_failure(error) from None
