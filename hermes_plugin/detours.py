"""Ways to a model that the middleware and the wire guard cannot handle by themselves."""

import asyncio
import contextvars
import functools
import importlib
import logging
import secrets
from collections.abc import Callable, Coroutine
from typing import Any

from . import client, masking, wire
from .profile import Json

UNINSPECTED = "inkout sent nothing to the model. It cannot inspect {}. Choose another provider with /model."

logger = logging.getLogger(__name__)


def guard() -> None:
    _replace("agent.title_generator", "generate_title", _title_from_masked_text)
    _replace("tools.vision_tools", "vision_analyze_tool", _description_with_values)
    _replace("agent.codex_runtime", "run_codex_app_server_turn", _refuse_turn)
    _replace("agent.auxiliary_client", "_BedrockCompletionsAdapter.create", _refuse("Bedrock's Converse API"))
    _replace("agent.copilot_acp_client", "CopilotACPClient._create_chat_completion", _refuse("Copilot's ACP process"))


def _replace(module: str, path: str, replacement: Callable[..., Any]) -> None:
    """The replacement gets the original as its first argument."""
    *parents, name = path.split(".")
    try:
        owner = functools.reduce(getattr, parents, importlib.import_module(module))
        original = getattr(owner, name)
    except (ImportError, AttributeError):
        logger.warning("inkout cannot guard %s.%s, which this version of Hermes lacks.", module, path)
        return
    setattr(owner, name, functools.partial(replacement, original))


def _title_from_masked_text(generate: Callable[..., str | None], *exchange: Any, **options: Any) -> str | None:
    """Hermes cuts prompt and answer after 500 characters, and half a value would be hard to find afterwards."""
    conversation = masking.current_conversation()
    try:
        masked = [client.call("content", conversation, {"content": text})["text"] for text in exchange]
        title = generate(*masked, **options)
        return title and str(client.call("restore", conversation, {"value": title})["value"])
    except client.Blocked:
        return None


async def _description_with_values(
    describe: Callable[..., Coroutine[None, None, str]], *picture: Any, **options: Any
) -> str:
    """Hermes has a picture described before it knows the conversation, which could not restore those placeholders."""
    from agent.portal_tags import set_conversation_context

    known = masking.current_conversation()
    conversation = known or f"picture-{secrets.token_hex(6)}"
    context = contextvars.copy_context()
    context.run(set_conversation_context, conversation)
    context.run(wire.side_task.set, "vision")
    description = await asyncio.create_task(describe(*picture, **options), context=context)
    if known:
        return description
    return str((await asyncio.to_thread(client.call, "restore", conversation, {"value": description}))["value"])


def _refuse_turn(*_: Any, messages: list[Json], **__: Any) -> Json:
    refusal = UNINSPECTED.format("the Codex app server")
    return {"final_response": refusal, "messages": messages, "api_calls": 0, "completed": False}


def _refuse(transport: str) -> Callable[..., None]:
    def refuse(*_: Any, **__: Any) -> None:
        raise client.Blocked(UNINSPECTED.format(transport))

    return refuse
