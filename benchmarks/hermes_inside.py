"""The part of `benchmarks.hermes` that runs in Hermes' own Python. It reads `plan.json` and writes `seconds.json`."""

import json
import time
from pathlib import Path

import agent.coding_context  # noqa: F401 (a real start has these loaded, with their wording)
import httpx
import run_agent  # noqa: F401
from agent.portal_tags import set_conversation_context
from hermes_cli.middleware import run_llm_execution_middleware, run_tool_execution_middleware
from hermes_cli.plugins import discover_plugins, invoke_hook

URL = "http://provider.invalid/v1/chat/completions"
PLAN = json.loads(Path("plan.json").read_text())


def provider(request):
    """It gets the bytes that would have left."""
    return httpx.Response(200, content=request.content)


def request_with(messages):
    return PLAN["request"] | {"messages": [PLAN["request"]["messages"][0], *messages]}


def send(request):
    """Through the middleware and the wire guard."""
    details = {"api_mode": "chat_completions", "base_url": URL, "provider": "custom", "model": "mock"}
    return run_llm_execution_middleware(request, lambda masked: client.post(URL, json=masked), **details).content


def last_turn(texts):
    messages = [{"role": ("assistant", "user")[number % 2], "content": text} for number, text in enumerate(texts)]
    for count in range(2, len(messages) + 1, 2):
        request = request_with(messages[:count])
        started = time.perf_counter()
        sent = send(request)
        [answer] = invoke_hook("transform_llm_output", response_text="Dear [PERSON_1]")
        with_plugin = time.perf_counter() - started
    assert b"Copy placeholders" in sent
    assert "Not restored" not in answer
    started = time.perf_counter()
    provider(client.build_request("POST", URL, json=request))
    return with_plugin - (time.perf_counter() - started)


def attachment(path):
    started = time.perf_counter()
    result = run_tool_execution_middleware("read_file", {"path": path}, print, tool_call_id="read")
    sent = send(request_with([{"role": "tool", "content": result, "tool_call_id": "read"}]))
    assert b"data:image/png" in sent, result
    return time.perf_counter() - started


discover_plugins()
client = httpx.Client(transport=httpx.MockTransport(provider))
seconds = {"turns": []}
for number, texts in enumerate(PLAN["conversations"]):
    set_conversation_context(f"conversation-{number}")
    seconds["turns"].append(last_turn(texts))
seconds |= {kind: [attachment(path) for path in paths] for kind, paths in PLAN["files"].items()}
Path("seconds.json").write_text(json.dumps(seconds))
