"""Stands before every route, so that none can forget the token, and no stranger's body is read."""

import asyncio
import base64
import logging
import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inkout.service.errors import error_response
from pipeline.errors import internal_failure

DOCS_FILES = "/docs/files"
DOCS = ("/docs", "/openapi.json")
"""Below these, a browser asks for the token as a password. No other route takes that: browsers send it unasked."""

HEAR_OUT_S = 5
ALWAYS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}

log = logging.getLogger(__name__)


class Guard:
    def __init__(self, app: ASGIApp, token: str, host_names: Collection[str], public: Collection[str]) -> None:
        self._app = app
        self._token = token.encode()
        self._host_names = host_names
        self._public = public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        refusal = self._refusal(scope["path"], headers)
        # Some clients read nothing until all is sent. Hanging up on them would lose the answer, and its Retry-After.
        hear_out = not refusal and headers.get("connection") == "close" and "expect" not in headers

        async def receive_noting_the_end() -> Message:
            nonlocal hear_out
            message = await receive()
            hear_out &= message.get("more_body", False)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(ALWAYS)
                with suppress(TimeoutError):
                    until = time.monotonic() + HEAR_OUT_S
                    while hear_out and message["status"] >= 400:
                        await asyncio.wait_for(receive_noting_the_end(), until - time.monotonic())
            await send(message)

        try:
            await (refusal or self._app)(scope, receive_noting_the_end, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            # Left to the server, its text would be logged, and that could quote the request.
            failure = internal_failure(error)
            log.error("%s", failure)
            await error_response(500, failure.reason, failure.message)(scope, receive, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        if path not in self._public and not secrets.compare_digest(_token_in(headers, path), self._token):
            message = "Send `Authorization: Bearer TOKEN`, with the token from service.json in INKOUT_HOME."
            challenge = 'Basic realm="inkout"' if path.startswith(DOCS) else "Bearer"
            return error_response(401, "unauthorized", message, {"WWW-Authenticate": challenge})
        host = headers.get("host", "")
        if _host_name(host) not in self._host_names:
            return error_response(403, "forbidden", "Call the service by a name that INKOUT_HOST_NAMES lists.")
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return error_response(403, "forbidden", "A page of another site cannot use the service.")
        return None


def _token_in(headers: Headers, path: str) -> bytes:
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic" and path.startswith(DOCS):
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return credentials.strip().encode() if scheme.lower() == "bearer" else b""


def _host_name(host: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(f"//{host}").hostname
    return None
