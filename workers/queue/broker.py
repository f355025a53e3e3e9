"""All that goes through Redis: job ids, stages and page numbers."""

import os
import socket
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from enum import IntEnum

import msgspec
from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from pipeline.errors import UsageError
from workers.queue import QUEUES
from workers.queue.tickets import Ticket
from workers.spool import Job

TASK = "inkout.run_ticket"
ENDINGS = "inkout.ended"
"""The channel on which workers name the jobs that have ended."""
LONG_ROUND = 16
TIMEOUT_S = 5
START_S = 10
if sys.platform == "darwin":
    KEEPALIVE_IDLE = socket.TCP_KEEPALIVE
else:
    KEEPALIVE_IDLE = socket.TCP_KEEPIDLE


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
                # A worker only listens while it waits, and would never learn that Redis' machine has restarted.
                "socket_keepalive": True,
                "socket_keepalive_options": {KEEPALIVE_IDLE: 10},
                "client_name": worker_name(os.getpid()) if as_worker else "inkout-service",
            },
            task_ignore_result=True,
            task_publish_retry=False,
            # No task of ours is affected. Left unset, it fills the log with warnings.
            worker_cancel_long_running_tasks_on_connection_loss=True,
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=1,
        )

    def wait_for_redis(self) -> None:
        """It may be starting just now."""
        until = time.monotonic() + START_S
        while time.monotonic() < until:
            with suppress(RedisError):
                self.workers()
                return
            time.sleep(0.02)
        if os.environ.get("INKOUT_REDIS_URL"):
            raise UsageError("Redis does not answer. Check the address and the password in INKOUT_REDIS_URL.")
        advice = "Check that `inkout serve` runs with it, and read redis/redis.log there."
        raise UsageError(f"The private Redis of this INKOUT_HOME does not answer. {advice}")

    def send(self, tickets: list[Ticket]) -> None:
        """While Redis is away nothing is sent, and nothing is lost."""
        with suppress(OperationalError, RedisError):
            for ticket in tickets:
                self.celery.send_task(
                    TASK,
                    (ticket.job.id, ticket.name),
                    task_id=ticket.id,
                    queue=ticket.stage.queue,
                    priority=_priority(ticket, len(tickets)).value,
                    ignore_result=True,
                )

    def share(self, tickets: list[Ticket], queues: Collection[str]) -> Ticket | None:
        """Send a round but for one ticket, which a worker on these queues keeps. That saves most messages."""
        if tickets and tickets[0].stage.queue in queues and len(tickets) <= LONG_ROUND:
            self.send(tickets[1:])
            return tickets[0]
        self.send(tickets)
        return None

    def has_urgent(self, queues: Collection[str]) -> bool:
        with suppress(RedisError):
            return bool(self.redis.exists(*(_key(queue, Priority.URGENT) for queue in queues)))
        return False

    def announce_end(self, job: Job) -> None:
        with suppress(RedisError):
            self.redis.publish(ENDINGS, job.id)

    def queued(self) -> set[str]:
        """The ids of the tickets that have a message in a queue."""
        lists = self.redis.pipeline()
        for queue in QUEUES:
            for priority in Priority:
                lists.lrange(_key(queue, priority), 0, -1)
        return {msgspec.json.decode(message, type=_Message).headers.id for part in lists.execute() for message in part}

    def workers(self) -> set[str]:
        """The names of the worker processes that take messages. Raises `RedisError` while Redis is away."""
        clients = self.redis.client_list()
        return {name for client in clients if (name := client["name"]).startswith("inkout-worker@")}

    def close(self) -> None:
        self.celery.close()
        self.redis.close()


def _priority(ticket: Ticket, round_size: int) -> Priority:
    if ticket.is_urgent:
        return Priority.URGENT
    # A letter does not wait for a book.
    return Priority.LONG if round_size > LONG_ROUND else Priority.NORMAL


def _key(queue: str, priority: Priority) -> str:
    """As kombu names its lists."""
    return f"{queue}:{priority}" if priority else queue
