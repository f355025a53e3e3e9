"""The Celery app of one worker process. It runs each task inline, so it never holds a message while it works."""

import faulthandler
import gc
import logging
import signal
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from celery import signals
from celery.exceptions import WorkerTerminate

from pipeline.detection.detector import detector_for
from pipeline.errors import Failed, Reason
from pipeline.home import home_folder
from pipeline.policy import Policy
from workers import stages
from workers.queue.broker import TASK, Broker
from workers.queue.processes import redis_url
from workers.queue.tickets import Ticket, issue_round
from workers.spool import Job, Spool
from workers.steps import Stage, Step, disk_is_full, step_deadline_s, try_step

TRIES = 3
GRACE_S = 10
WAIT_FOR_ROOM_S = 30
"""Not for ever: the job itself may be what fills the disk."""

log = logging.getLogger(__name__)
spool = Spool(home_folder("spool"))
broker = Broker(redis_url(), as_worker=True)
app = broker.celery


def run_ticket(job_id: str, name: str) -> None:
    if (job := spool.job(job_id)) is None:
        _tell_of_unknown(job_id)
        return
    ticket: Ticket | None = Ticket(job, name)
    try:
        while ticket:
            if rest := _redeem(ticket):
                broker.send([rest])
                return
            ticket = broker.share(issue_round(job), _queues())
    except OSError as error:
        # The driver sends the ticket again.
        log.warning("Job %s could not be read or written (%s).", job_id, error.strerror)
    if job.outcome():
        broker.announce_end(job)


@lru_cache
def _tell_of_unknown(job_id: str) -> None:
    """Once, though a job can have hundreds of messages."""
    log.warning("Job %s was deleted, or this worker does not share the service's INKOUT_HOME.", job_id)


def _queues() -> Collection[str]:
    return set(app.amqp.queues.consume_from)


def _redeem(ticket: Ticket) -> Ticket | None:
    """Return what is left of it if an attachment comes, which thus waits for one page at most."""
    job, steps = ticket.job, ticket.steps
    with ticket.held() as ours:
        if not ours:
            return None
        if ticket.deaths >= TRIES:
            advice = "Split it or save a fresh copy, or give the workers more memory."
            job.fail(Failed(Reason.INTERNAL, f"The worker died {TRIES} times on this file. {advice}"))
            return None
        gives_way = not ticket.is_urgent
        with ticket.counted():
            while steps and not (gives_way and broker.has_urgent(_queues())):
                _run_with_retries(job, steps.pop(0))
        if steps and not job.outcome():
            return ticket.leave(steps)
        ticket.file.unlink(missing_ok=True)
    return None


def _run_with_retries(job: Job, step: Step) -> None:
    """A parser that was killed, or a disk that was full for a moment, is not the file's fault."""
    for tries_left in reversed(range(TRIES)):
        with _deadline(step_deadline_s(job)):
            error = try_step(job, step)
        if not error:
            return
        if error.reason is not Reason.INTERNAL or not tries_left:
            job.fail(error)
            return
        until = time.monotonic() + WAIT_FOR_ROOM_S
        while disk_is_full(job) and time.monotonic() < until:
            time.sleep(0.2)


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    """Celery's time limits need its prefork pool. Native code hears no signal, so there the process ends."""

    def expire(*_: object) -> None:
        raise Failed(Reason.TIMEOUT, f"One step took more than {seconds:g} s. Split or simplify the file.")

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    faulthandler.dump_traceback_later(seconds + GRACE_S, exit=True)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        faulthandler.cancel_dump_traceback_later()


def _stop_at_once_when_asked(**_: object) -> None:
    """Celery would finish the step, which can take minutes. Any step can run again."""

    def stop(*_: object) -> None:
        raise WorkerTerminate(0)

    signal.signal(signal.SIGTERM, stop)


def _start_office(**_: object) -> None:
    """Without LibreOffice, PDFs and pictures still work."""
    with suppress(Failed):
        stages.warm_up(for_office=Stage.CONVERT.queue in _queues())


app.conf.worker_redirect_stdouts = False
app.task(name=TASK)(run_ticket)
signals.worker_ready.connect(_stop_at_once_when_asked)
signals.worker_ready.connect(_start_office)

# Not in a signal's handler, where Celery would swallow an error and take tasks all the same.
stages.warm_up(for_office=False)
detector_for(Policy()).find("Warm up.")
# Collections need not walk the libraries and word lists again and again.
gc.freeze()
