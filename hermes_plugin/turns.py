"""The agent's own requests to its model, and its final answer."""

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

from . import client, masking, wire
from .profile import Json, load_settings, vault_name

INSPECTED_MODES = ("chat_completions", "codex_responses", "anthropic_messages")
CLIENT_OPTIONS = ("timeout", "extra_headers", "extra_query")
"""Arguments for the provider's client library, which are no part of the request's body."""


def send_masked(request: Json, next_call: Callable[[Json], Any], api_mode: str = "", **call: Any) -> Any:
    """Hermes sends the raw request if this raises before `next_call`, so every error becomes a refusal."""
    try:
        checked = _check(request, api_mode, call)
        options = {key: request[key] for key in CLIENT_OPTIONS if key in request}
    except Exception as error:
        return _answer(f"inkout sent nothing to the model. {client.explain(error)} Then try again.", api_mode)
    with wire.cleared(checked):
        return next_call(checked.request | options)


def restore_answer(response_text: str, session_id: str = "", **_: Any) -> str:
    try:
        return str(client.call("restore", masking.current_conversation(session_id), {"value": response_text})["value"])
    except Exception as error:
        reason = client.explain(error)
        # A refusal has given the same reason already.
        return response_text if reason in response_text else f"{response_text}\n\n[Not restored. {reason}]"


def _check(request: Json, api_mode: str, call: Json) -> masking.Checked:
    url = str(call.get("base_url") or "")
    conversation = masking.current_conversation(call.get("session_id", ""))
    body = {key: value for key, value in request.items() if key not in CLIENT_OPTIONS}
    if api_mode not in INSPECTED_MODES:
        if load_settings().trusts(url):
            return masking.Checked(body, conversation, "main", trusted=True)
        raise client.Blocked(f"It cannot inspect the transport {api_mode}. Choose another provider with /model.")
    vision = _can_see(call.get("provider", ""), call.get("model", ""), vault_name())
    return masking.check(body, url, conversation, "main", main=True, protocol=api_mode, vision=vision)


@cache
def _can_see(provider: str, model: str, _profile: str) -> bool:
    """Asked once, since Hermes may have to ask a server."""
    from agent.image_routing import _lookup_supports_vision
    from hermes_cli.config import load_config_readonly

    return bool(_lookup_supports_vision(provider, model, load_config_readonly()))


def _answer(text: str, api_mode: str) -> SimpleNamespace:
    """What Hermes takes for the model's last word."""
    shape = SimpleNamespace
    if api_mode == "anthropic_messages":
        return shape(model="inkout", usage=None, stop_reason="end_turn", content=[shape(type="text", text=text)])
    if api_mode == "codex_responses":
        part = shape(type="output_text", text=text)
        message = shape(type="message", role="assistant", status="completed", content=[part])
        return shape(model="inkout", usage=None, status="completed", output=[message])
    message = shape(role="assistant", content=text, tool_calls=None)
    return shape(model="inkout", usage=None, choices=[shape(finish_reason="stop", message=message)])
