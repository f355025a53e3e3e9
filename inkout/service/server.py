"""Starts the parts of the service in order, and stops them in reverse."""

import logging
import os
import secrets
import shutil
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import uvicorn
from redis import RedisError

from inkout.service.address import Address, published, withdraw_address
from inkout.service.app import create_app
from inkout.service.context import Service
from inkout.service.drop import DropFolder
from inkout.service.jobs import Jobs
from inkout.service.settings import Settings
from pipeline.detection.detector import detector_for
from pipeline.errors import UsageError
from pipeline.files import locked
from pipeline.home import home_folder
from workers.options import Options
from workers.queue.broker import Broker, worker_name
from workers.queue.processes import Program, redis_url, running_redis, running_workers

LOOK_EVERY_S = 0.5
EXPIRE_AT_LEAST_EVERY_S = 60

log = logging.getLogger(__name__)


def serve(settings: Settings, port: int, workers: int, options: Options, watch: tuple[Path, Path] | None) -> None:
    """Run until a signal comes. `watch` is the drop folder and its output folder."""
    with ExitStack() as stack:
        stack.enter_context(_sole_owner_of_home())
        listener = stack.enter_context(_bound(settings.host, port))
        broker = stack.enter_context(closing(Broker(redis_url())))
        jobs = Jobs(broker, settings)
        drop = DropFolder(*watch, options, jobs, settings) if watch else None

        stack.enter_context(running_redis())
        broker.wait_for_redis()
        programs = stack.enter_context(running_workers(workers))
        detector_for(options.policy).find("Warm up.")
        jobs.resume()
        _wait_for_workers(broker, programs)

        stack.enter_context(jobs.driver.running())
        if drop:
            drop.resume()
            stack.enter_context(_repeated(drop.look, LOOK_EVERY_S))
        stack.enter_context(_repeated(jobs.expire, min(EXPIRE_AT_LEAST_EVERY_S, settings.keep_hours * 3600)))

        address = Address(_url_of(listener), settings.token or secrets.token_urlsafe(), secrets.token_urlsafe())
        app = create_app(Service(jobs, options, address.owner_key), settings, address.token)
        listener.listen()
        stack.enter_context(published(address))
        log.info("Ready at %s. Workers: %d. The token is in %s/service.json.", address.url, workers, home_folder())
        # The operator's own token outlives this run, so it stays out of the log.
        print(f"Open {address.url}/#token={'$INKOUT_TOKEN' if settings.token else address.token}", flush=True)
        # No access log: a query can hold a file's name.
        config = uvicorn.Config(
            app, log_config=None, access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=2
        )
        _Server(config, jobs).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, jobs: Jobs) -> None:
        super().__init__(config)
        self._jobs = jobs

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        withdraw_address()
        self._jobs.stop_waiting()
        await super().shutdown(sockets)


@contextmanager
def _sole_owner_of_home() -> Iterator[None]:
    lock = home_folder() / "service.lock"
    lock.touch(mode=0o600)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(lock, wait=False))
        except BlockingIOError:
            raise UsageError("A service is running already. Stop it, or set another INKOUT_HOME.") from None
        withdraw_address()
        # Temporary files can hold originals, so they go where the next start finds what a crash leaves.
        shutil.rmtree(home_folder("tmp"), ignore_errors=True)
        os.environ["TMPDIR"] = tempfile.tempdir = str(home_folder("tmp"))
        yield


def _bound(host: str, port: int) -> socket.socket:
    """Bound at once, to tell of a taken port, but not yet listening."""
    # asyncio turns Nagle's delay off only where the protocol is named.
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise UsageError(f"Port {port} on {host} cannot be used ({error.strerror}). Choose another.") from None
    return listener


def _url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _wait_for_workers(broker: Broker, programs: list[Program]) -> None:
    """A worker connects once its model is loaded."""
    while all(program.deaths < 3 for program in programs):
        with suppress(RedisError):
            if broker.workers() >= {worker_name(program.pid) for program in programs}:
                return
        time.sleep(0.05)
    raise UsageError("The workers do not start. Run `inkout doctor` to see what is missing.")


@contextmanager
def _repeated(chore: Callable[[], None], every_s: float) -> Iterator[None]:
    stopping = threading.Event()

    def repeat() -> None:
        cpu_s = 0.0
        # However large a folder grows, looking through it takes no more than a tenth of a core.
        while not stopping.wait(max(every_s, 10 * cpu_s)):
            started = time.thread_time()
            try:
                chore()
            except Exception as error:
                log.error("%s met an unexpected %s, and runs again.", chore.__qualname__, type(error).__name__)
            cpu_s = time.thread_time() - started

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
