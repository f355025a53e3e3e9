"""The hook client: finds the inkout service, starts it if need be, and calls its Hermes routes."""

import http.client
import json
import os
import select
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from .profile import Json, data_folder, load_settings, vault_name

START_S = 90
PULSE_S = 10
"""A document can take minutes, but a service that is silent on `/healthz` for this long hangs."""

_starting = threading.Lock()


class Blocked(Exception):
    """Something could not be checked, so it must not go on. The text gives cause and remedy, and no value."""


class _NotRunning(Blocked):
    def __init__(self) -> None:
        super().__init__("The inkout service is not running. Start it with `inkout serve`.")


def explain(error: Exception) -> str:
    """An unexpected error is named by its type alone, since its text could quote the conversation."""
    if isinstance(error, Blocked):
        return str(error)
    return f"The inkout plugin met an unexpected {type(error).__name__}. Run `inkout doctor`."


def call(route: str, conversation: str, body: Json | bytes, **query: object) -> Json:
    """Post to `/v1/hermes/ROUTE`, or raise `Blocked`."""
    settings = load_settings()
    query |= {"vault": vault_name(), "conversation": conversation}
    query |= {"policy": settings.policy} if settings.policy else {}
    target = f"/v1/hermes/{route}?{urlencode(query)}"
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    try:
        return _post(target, content, settings.timeout_s)
    except _NotRunning:
        _start_service()
        return _post(target, content, settings.timeout_s)


def is_running() -> bool:
    try:
        connection, _ = _connect()
        with closing(connection):
            connection.request("GET", "/healthz")
            connection.getresponse()
    except (Blocked, OSError, http.client.HTTPException):
        return False
    return True


def _post(target: str, content: bytes, timeout_s: float) -> Json:
    connection, headers = _connect()
    deadline = time.monotonic() + timeout_s
    try:
        with closing(connection):
            connection.request("POST", target, content, headers)
            while not select.select([connection.sock], [], [], min(PULSE_S, timeout_s))[0]:
                if time.monotonic() >= deadline or not is_running():
                    raise TimeoutError
            response = connection.getresponse()
            answer: Json = json.loads(response.read())
    except TimeoutError:
        raise Blocked("The inkout service did not answer in time. Look at `inkout status`, or restart it.") from None
    except (OSError, ValueError, http.client.HTTPException):
        raise Blocked("The inkout service broke off its answer. Run `inkout doctor`.") from None
    if response.status != http.HTTPStatus.OK:
        raise Blocked(answer.get("message") or f"The inkout service answered {response.status}. Run `inkout doctor`.")
    return answer


def _connect() -> tuple[http.client.HTTPConnection, dict[str, str]]:
    """Not with httpx or urllib, which would obey proxy settings and send the raw text there."""
    home = _inkout_home()
    try:
        service = json.loads((home / "service.json").read_bytes())
        connection = http.client.HTTPConnection(urlsplit(service["url"]).netloc, timeout=PULSE_S)
        connection.connect()
    except OSError:
        raise _NotRunning from None
    headers = {"Authorization": f"Bearer {service['token']}"}
    with suppress(OSError):  # It takes this key to name a policy file.
        headers["Inkout-Owner-Key"] = (home / "owner.key").read_text()
    return connection, headers


def _start_service() -> None:
    if not (command := _installed().get("command")):
        raise _NotRunning
    with _starting:
        if is_running():
            return
        # The service has no use for Hermes' provider keys or its Python paths.
        wanted = ("PATH", "HOME", "LANG", "TMPDIR", "INKOUT_", "XDG_")
        environment = {name: value for name, value in os.environ.items() if name.startswith(wanted)}
        log = data_folder() / "service.log"
        failure = Blocked(f"The inkout service is not running and did not start (see {log}). Run `inkout serve`.")
        try:
            with log.open("wb") as output:
                service = subprocess.Popen(
                    command,
                    env={**environment, "INKOUT_HOME": str(_inkout_home())},
                    cwd=log.parent,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=output,
                    start_new_session=True,
                )
        except OSError:
            raise failure from None
        deadline = time.monotonic() + START_S
        while not is_running():
            # It also ends at once if another Hermes is just starting one.
            if service.poll() is not None and "running already" not in log.read_text(errors="replace"):
                raise failure
            if time.monotonic() > deadline:
                raise failure
            time.sleep(0.1)


def _installed() -> Json:
    """What `inkout hermes install` recorded."""
    record = data_folder() / "install.json"
    return dict(json.loads(record.read_bytes())) if record.exists() else {}


def _inkout_home() -> Path:
    if home := os.environ.get("INKOUT_HOME") or _installed().get("home"):
        return Path(home).absolute()
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/inkout"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "inkout"
