"""The command line's side of the API. It uses the standard library, since importing httpx would slow every start."""

import json
import time
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from inkout.service.address import KEY_HEADER, Address, find_address
from pipeline.errors import UsageError

RESTART_S = 60
"""How long a client that has reached the service waits for it to come back."""
TIMEOUT_S = 120


class Answer(NamedTuple):
    status: int
    body: dict[str, Any]


class Client:
    def __init__(self, on_wait: Callable[[str], None]) -> None:
        self._on_wait = on_wait
        self._link: tuple[Address, HTTPConnection] | None = None
        self._patience_s = 0
        self.health = self.ask("GET", "/healthz").body
        self._patience_s = RESTART_S

    @property
    def url(self) -> str:
        return self._connected()[0].url

    def ask(self, method: str, path: str, body: object = None) -> Answer:
        """Sit out a full backlog and a restart. The request must be one that can be made twice."""
        while (answer := self._ask_until_heard(method, path, body)).status == 429:
            self._on_wait(answer.body["message"])
            time.sleep(1)
        if answer.status in (400, 403, 404):
            raise UsageError(answer.body["message"])
        return answer

    def _ask_until_heard(self, method: str, path: str, body: object) -> Answer:
        lost_at = None
        while True:
            try:
                return self._exchange(method, path, body)
            except (OSError, HTTPException, ValueError):
                self._link = None
            lost_at = lost_at or time.monotonic()
            if time.monotonic() - lost_at >= self._patience_s:
                resumes = " It then finishes the files that it has taken." if self._patience_s else ""
                raise UsageError(f"No service is running for this INKOUT_HOME. Start it with `inkout serve`.{resumes}")
            time.sleep(0.2)

    def _exchange(self, method: str, path: str, body: object) -> Answer:
        address, connection = self._connected()
        headers = {
            "Authorization": f"Bearer {address.token}",
            KEY_HEADER: address.owner_key,
            "Content-Type": "application/json",
        }
        connection.request(method, path, None if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        if response.status == 401:
            raise ConnectionError("The address is that of an earlier run.")
        return Answer(response.status, json.loads(response.read()))

    def _connected(self) -> tuple[Address, HTTPConnection]:
        if not self._link:
            if not (address := find_address()):
                raise ConnectionError("There is no address.")
            self._link = address, HTTPConnection(urlsplit(address.url).netloc, timeout=TIMEOUT_S)
        return self._link
