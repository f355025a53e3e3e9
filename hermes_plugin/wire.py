"""The wire guard. Titles, compression and other side calls skip Hermes' middleware, but they all go through httpx."""

import asyncio
import json
import logging
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from types import FrameType
from typing import Any

import httpx

from . import client, masking
from .profile import Json, load_settings

PROMPT_FIELDS = ("messages", "system", "input", "instructions", "prompt", "contents")
MODEL_PATH = re.compile(
    r"(/chat/completions|/v1/(completions|responses)|/audio/(transcriptions|translations)|/images/edits"
    r"|:(stream)?(generateContent|rawPredict)|/model/[^/]+/(invoke|converse)[\w-]*)/?$",
    re.IGNORECASE,
)
"""Routes that lead to a model even where the body names none."""
DRILL = "inkout_drill"
"""The httpx extension that marks the self-test's request, which goes nowhere and is not observed."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sent:
    """A request with a prompt, as it leaves. Only `body` holds content."""

    conversation: str
    """Empty outside any conversation."""
    task: str
    """`main`, `summary`, Hermes' name for a side task (`title_generation`, `compression`, ...) or `side`."""
    host: str
    """With its port, where the URL has one."""
    model: str
    trusted: bool
    masked: dict[str, int]
    let_through: dict[str, int]
    body: bytes

    @property
    def size(self) -> int:
        return len(self.body)


observers: list[Callable[[Sent], None]] = []
"""Each hears of every request just before it leaves, on the sending thread. Their errors are only logged."""

side_task = ContextVar("inkout_side_task", default="side")
"""Names a task whose request leaves on another thread, where the stack does not tell."""

_cleared: list[masking.Checked] = []


@contextmanager
def cleared(checked: masking.Checked) -> Iterator[None]:
    """Let a request that is already masked pass without a second trip to the service."""
    _cleared.append(checked)
    try:
        yield
    finally:
        _cleared.remove(checked)


def guard() -> None:
    """Wrap httpx for this process. Where Hermes reloads its plugins, the new guard replaces the old."""
    send = getattr(httpx.Client.send, "unguarded", httpx.Client.send)
    send_async = getattr(httpx.AsyncClient.send, "unguarded", httpx.AsyncClient.send)

    def guarded(self: httpx.Client, request: httpx.Request, **options: Any) -> httpx.Response:
        verdict = _screen(request, _callers()) if _may_carry_prompt(request) else request
        return verdict if isinstance(verdict, httpx.Response) else send(self, verdict, **options)

    async def guarded_async(self: httpx.AsyncClient, request: httpx.Request, **options: Any) -> httpx.Response:
        verdict = await asyncio.to_thread(_screen, request, _callers()) if _may_carry_prompt(request) else request
        return verdict if isinstance(verdict, httpx.Response) else await send_async(self, verdict, **options)

    for owner, wrapper, original in ((httpx.Client, guarded, send), (httpx.AsyncClient, guarded_async, send_async)):
        vars(wrapper)["unguarded"] = original
        setattr(owner, "send", wrapper)  # noqa: B010


def _may_carry_prompt(request: httpx.Request) -> bool:
    return request.method == "POST" and bool(MODEL_PATH.search(request.url.path) or b'"model"' in _content(request))


def _screen(request: httpx.Request, callers: list[FrameType]) -> httpx.Request | httpx.Response:
    """Return the request to send, or the answer to give in the provider's place."""
    try:
        url, body, to_model = str(request.url), _json_body(request), MODEL_PATH.search(request.url.path)
        if not (any(field in body for field in PROMPT_FIELDS) and (to_model or "model" in body)):
            if to_model and not load_settings().trusts(url):
                raise client.Blocked("It cannot inspect this kind of request. Use a local model for this task.")
            return request
        if not (checked := _clearance(body, url)):
            checked = masking.check(body, url, _conversation(callers), _task(callers), protocol=request.url.path)
            request = _with_body(request, checked.request)
    except Exception as error:
        # Hermes gives up at once on a 400, and would retry an exception.
        message = f"inkout sent nothing to the model. {client.explain(error)}"
        return httpx.Response(400, json={"error": {"type": "inkout_blocked", "message": message}}, request=request)
    if DRILL not in request.extensions:
        _tell_observers(request, checked)
    return request


def _clearance(body: Json, url: str) -> masking.Checked | None:
    for checked in list(_cleared):
        unchanged = all(body.get(field) == checked.request.get(field) for field in PROMPT_FIELDS)
        if unchanged and (not checked.trusted or load_settings().trusts(url)):
            return checked
    return None


def _content(request: httpx.Request) -> bytes:
    try:
        return request.content
    except httpx.RequestNotRead:
        return b""


def _json_body(request: httpx.Request) -> Json:
    with suppress(ValueError):
        if isinstance(body := json.loads(_content(request)), dict):
            return body
    return {}


def _with_body(request: httpx.Request, body: Json) -> httpx.Request:
    headers = [(name, value) for name, value in request.headers.multi_items() if name != "content-length"]
    return httpx.Request(request.method, request.url, headers=headers, json=body, extensions=request.extensions)


def _callers() -> list[FrameType]:
    """Hermes tells its HTTP clients neither the task nor always the conversation, so both are read off the stack."""
    return [frame for frame, _ in traceback.walk_stack(None)]


def _conversation(callers: list[FrameType]) -> str:
    """Hermes names it only within a turn: not for `/compress`, nor on the thread that sends a main request."""
    if conversation := masking.current_conversation():
        return conversation
    agents = (frame.f_locals.get("agent") for frame in callers if frame.f_globals.get("__package__") == "agent")
    return next((agent._conversation_root_id() or "" for agent in agents if agent), "")


def _task(callers: list[FrameType]) -> str:
    for frame in callers:
        if frame.f_code.co_name in ("call_llm", "async_call_llm"):
            return str(frame.f_locals.get("task") or "side")
        if frame.f_code.co_name == "handle_max_iterations":
            return "summary"
    # A main request comes here if it was changed after `turns` had masked it.
    is_main = any(frame.f_globals.get("__name__") == "agent.chat_completion_helpers" for frame in callers)
    return "main" if is_main else side_task.get()


def _tell_observers(request: httpx.Request, checked: masking.Checked) -> None:
    # Gemini and Bedrock name the model in the URL.
    in_url = re.search(r"/models?/([^/:]+)", request.url.path)
    sent = Sent(
        conversation=checked.conversation,
        task=checked.task,
        host=request.url.netloc.decode(),
        model=str(checked.request.get("model") or (in_url[1] if in_url else "")),
        trusted=checked.trusted,
        masked=checked.masked,
        let_through=checked.let_through,
        body=request.content,
    )
    for observer in observers:
        try:
            observer(sent)
        except Exception as error:
            logger.warning("An observer of inkout's wire guard failed with %s.", type(error).__name__)
