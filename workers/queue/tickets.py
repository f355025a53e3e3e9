"""A job goes in rounds. Each task of a round is a file, `work/tickets/<stage>-<page>-<page>...`.

The file exists until its steps have run, is locked while they run, and its size counts the workers that died on it.
So a message can be lost or doubled without harm, and whoever removes a round's last ticket issues the next round.
"""

import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from pipeline.files import locked
from workers.spool import Job
from workers.steps import Stage, Step, next_steps

PAGES_A_TICKET = 4
"""Enough to make a message cheap beside its work, and too few to hold up an attachment. OCR goes page by page."""


class Ticket(NamedTuple):
    job: Job
    name: str

    @property
    def stage(self) -> Stage:
        return Stage(self.name.partition("-")[0])

    @property
    def steps(self) -> list[Step]:
        return [Step(self.stage, int(page)) for page in self.name.split("-")[1:]]

    @property
    def file(self) -> Path:
        return _folder(self.job) / self.name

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
    def counted(self) -> Iterator[int]:
        """Yield how many workers have died on it. This one counts as dead until it leaves the block."""
        with self.file.open("r+b") as file:
            deaths = os.fstat(file.fileno()).st_size
            # Truncating takes no room on a full disk.
            file.truncate(deaths + 1)
            try:
                yield deaths
            finally:
                file.truncate(deaths)


def issue_round(job: Job) -> list[Ticket]:
    """Return the new tickets: none while the last round is open, or once the job has ended."""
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


def unattended(job: Job) -> list[Ticket]:
    """The open tickets that no worker holds."""
    tickets = []
    for file in sorted(_folder(job).iterdir()):
        with (ticket := Ticket(job, file.name)).held() as free:
            if free:
                tickets.append(ticket)
    return tickets


def _names(steps: list[Step]) -> Iterator[str]:
    for stage in Stage:
        pages = [str(step.page) for step in steps if step.stage is stage]
        count = len(pages) if stage is Stage.OCR else math.ceil(len(pages) / PAGES_A_TICKET)
        for index in range(count):
            yield "-".join([stage, *pages[index * len(pages) // count : (index + 1) * len(pages) // count]])


def _folder(job: Job) -> Path:
    return job.work / "tickets"
