"""Prometheus metrics. Labels come from fixed lists, never from a request."""

from collections.abc import Sized

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from redis import RedisError

from workers.queue.broker import Broker
from workers.spool import Outcome

SECONDS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 7200)


class Metrics:
    def __init__(self, open_jobs: Sized, broker: Broker) -> None:
        self._broker = broker
        self.registry = registry = CollectorRegistry()
        self.files = Counter("inkout_files", "Files by their result.", ["status", "reason"], registry=registry)
        self.seconds = Histogram("inkout_job_seconds", "From admission to the end.", buckets=SECONDS, registry=registry)
        self.texts = Counter("inkout_texts", "Texts masked or restored.", ["action"], registry=registry)
        Gauge("inkout_open_jobs", "Jobs that wait or run.", registry=registry).set_function(lambda: len(open_jobs))
        workers = Gauge("inkout_workers", "Worker processes that take messages.", registry=registry)
        workers.set_function(lambda: self.workers() or 0)
        ProcessCollector(registry=registry)

    def count(self, outcome: Outcome) -> None:
        self.files.labels(outcome.status, outcome.reason or "").inc()

    def workers(self) -> int | None:
        """None while Redis is away."""
        try:
            return len(self._broker.workers())
        except RedisError:
            return None
