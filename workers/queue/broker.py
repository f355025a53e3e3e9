"""All that goes through Redis: job ids, stages and page numbers."""

import errno
import os
import socket
from contextlib import suppress
from enum import IntEnum

import msgspec
from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from workers.queue import QUEUES
from workers.queue.tickets import Ticket, issue_round, unattended
from workers.spool import Job
from workers.steps import storage_failure

TASK = "inkout.run_ticket"
ENDINGS = "inkout.ended"
"""The channel on which workers name the jobs that have ended."""
LONG_ROUND = 16
TIMEOUT_S = 5


class Priority(IntEnum):
    URGENT = 0
    NORMAL = 1
    LONG = 2


class _Headers(msgspec.Struct):
    id: str


class _Message(msgspec.Struct):
    headers: _Headers


def worker_name(pid: int) -> str:
    """As a worker process on this machine appears in Redis' list of clients."""
    return f"inkout-worker@{socket.gethostname()}:{pid}"


class Broker:
    def __init__(self, url: str, *, as_worker: bool = False) -> None:
        # One quick retry replaces a connection that a restart of Redis has cut.
        self.redis = Redis.from_url(url, socket_timeout=TIMEOUT_S, retry=Retry(NoBackoff(), 1))
        celery_url = url.replace("unix://", "redis+socket://", 1)
        self.celery = Celery("inkout", set_as_current=False, fixups=[])
        self.celery.conf.update(
            # Unlike `broker_url`, these two win over a CELERY_BROKER_URL that is meant for another program.
            broker_read_url=celery_url,
            broker_write_url=celery_url,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options={
                "queue_order_strategy": "priority",
                "priority_steps": [priority.value for priority in Priority],
                "sep": ":",
                # Tickets do this job, and need not wait out a visibility timeout.
                "ack_emulation": False,
                "max_retries": 0,
                "socket_timeout": TIMEOUT_S,
                "client_name": worker_name(os.getpid()) if as_worker else "inkout-service",
            },
            task_ignore_result=True,
            task_publish_retry=False,
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=1,
        )

    def send_next(self, job: Job, *, again: bool = False) -> None:
        """Send the job's next round if it is due, and with `again` whatever no worker holds of the present one."""
        try:
            tickets = issue_round(job) or (unattended(job) if again else [])
        except OSError as error:
            if error.errno != errno.ENOSPC:
                job.fail(storage_failure(error))
            return
        priority = Priority.URGENT if job.record.urgent else _bulk_priority(tickets)
        # While Redis is away nothing is sent, and nothing is lost.
        with suppress(OperationalError, RedisError):
            for ticket in tickets:
                self.celery.send_task(
                    TASK,
                    (job.id, ticket.name),
                    task_id=f"{job.id}/{ticket.name}",
                    queue=ticket.stage.queue,
                    priority=priority.value,
                    ignore_result=True,
                )

    def announce_end(self, job: Job) -> None:
        with suppress(RedisError):
            self.redis.publish(ENDINGS, job.id)

    def waiting_jobs(self) -> set[str]:
        """The ids of the jobs that have a message in a queue."""
        lists = self.redis.pipeline()
        for queue in QUEUES:
            for priority in Priority:
                lists.lrange(f"{queue}:{priority}" if priority else queue, 0, -1)
        messages = (msgspec.json.decode(message, type=_Message) for queue in lists.execute() for message in queue)
        return {message.headers.id.partition("/")[0] for message in messages}

    def workers(self) -> set[str]:
        """The names of the worker processes that take messages. Raises `RedisError` while Redis is away."""
        clients = self.redis.client_list()
        return {name for client in clients if (name := client["name"]).startswith("inkout-worker@")}

    def close(self) -> None:
        self.celery.close()
        self.redis.close()


def _bulk_priority(tickets: list[Ticket]) -> Priority:
    """A letter does not wait for a book."""
    return Priority.LONG if len(tickets) > LONG_ROUND else Priority.NORMAL
