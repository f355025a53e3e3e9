"""A job goes in rounds. Each task of a round is a file, `work/tickets/<stage>-<page>-<page>...`.

The file exists until its steps have run, is locked while they run, and its size counts the workers that died on it.
So a message can be lost or doubled without harm, and whoever removes a round's last ticket issues the next round.
"""

import errno
import math
import os
from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from pipeline.files import locked
from workers.spool import Job
from workers.steps import Stage, Step, next_steps, storage_failure

PAGES_A_TICKET = 4
"""Enough to make a message cheap beside its work, and few enough to spread a short document. OCR goes page by page."""


class Ticket(NamedTuple):
    job: Job
    name: str

    @property
    def id(self) -> str:
        return f"{self.job.id}/{self.name}"

    @property
    def stage(self) -> Stage:
        return Stage(self.name.partition("-")[0])

    @property
    def steps(self) -> list[Step]:
        return [Step(self.stage, int(page)) for page in self.name.split("-")[1:]]

    @property
    def file(self) -> Path:
        return _folder(self.job) / self.name

    @property
    def deaths(self) -> int:
        try:
            return self.file.stat().st_size
        except FileNotFoundError:
            return 0

    @property
    def is_urgent(self) -> bool:
        # A file that kills workers must use up its tries on one ticket, before it kills one on each of the others.
        return self.job.record.urgent or self.deaths > 0

    def leave(self, steps: list[Step]) -> "Ticket":
        """Become a ticket for these steps alone."""
        rest = Ticket(self.job, _name(steps))
        self.file.rename(rest.file)
        return rest

    @contextmanager
    def held(self) -> Iterator[bool]:
        """Yield False if its steps have run, or are running elsewhere."""
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(self.file, wait=False))
                ours = self.file.exists()
            except (BlockingIOError, FileNotFoundError):
                ours = False
            yield ours

    @contextmanager
    def counted(self) -> Iterator[None]:
        """This worker counts as dead until it leaves the block."""
        with self.file.open("r+b") as file:
            deaths = os.fstat(file.fileno()).st_size
            # Truncating takes no room on a full disk.
            file.truncate(deaths + 1)
            try:
                yield
            finally:
                file.truncate(deaths)


def issue_round(job: Job) -> list[Ticket]:
    """Return the new tickets: none while the last round is open, or once the job has ended."""
    try:
        return _issue_round(job)
    except OSError as error:
        # On a full disk the driver asks again.
        if error.errno != errno.ENOSPC:
            job.fail(storage_failure(error))
        return []


def _issue_round(job: Job) -> list[Ticket]:
    lock = job.work / "tickets.lock"
    lock.touch(mode=0o600)
    with locked(lock):
        _folder(job).mkdir(mode=0o700, exist_ok=True)
        with os.scandir(_folder(job)) as still_open:
            if any(still_open):
                return []
        tickets = [Ticket(job, name) for name in _names(next_steps(job))]
        for ticket in tickets:
            ticket.file.touch(mode=0o600)
    return tickets


def lost(job: Job, queued: Container[str]) -> list[Ticket]:
    """The tickets whose ids are in no queue and that no worker holds, or a round that is due and nobody has issued."""
    try:
        tickets = [Ticket(job, file.name) for file in sorted(_folder(job).iterdir())]
    except FileNotFoundError:
        tickets = []
    if not tickets:
        return issue_round(job)
    return [ticket for ticket in tickets if ticket.id not in queued and _is_free(ticket)]


def _is_free(ticket: Ticket) -> bool:
    with ticket.held() as free:
        return free


def _names(steps: list[Step]) -> Iterator[str]:
    for stage in Stage:
        its = [step for step in steps if step.stage is stage]
        count = len(its) if stage is Stage.OCR else math.ceil(len(its) / PAGES_A_TICKET)
        for index in range(count):
            yield _name(its[index * len(its) // count : (index + 1) * len(its) // count])


def _name(steps: list[Step]) -> str:
    return "-".join([steps[0].stage, *(str(step.page) for step in steps)])


def _folder(job: Job) -> Path:
    return job.work / "tickets"
