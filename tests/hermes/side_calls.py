"""Runs in Hermes' own Python: makes the requests in `cases.json` and a few more, and writes `outcomes.json`."""

import asyncio
import json
from pathlib import Path

import httpx
from agent import auxiliary_client, portal_tags
from hermes_cli.middleware import run_llm_execution_middleware, run_tool_execution_middleware
from hermes_cli.plugins import discover_plugins, get_plugin_command_handler

REQUEST = {"model": "m", "messages": [{"role": "user", "content": "Write to corin@example.org"}]}
MIRROR = httpx.MockTransport(lambda request: httpx.Response(200, content=request.read()))


def post(url, **content):
    answer = httpx.Client(transport=MIRROR).post(url, **content)
    assert asyncio.run(httpx.AsyncClient(transport=MIRROR).post(url, **content)).status_code == answer.status_code
    return answer.text


def main_request(api_mode):
    answer = run_llm_execution_middleware(REQUEST, json.dumps, api_mode=api_mode, base_url="https://cloud.invalid")
    return answer.choices[0].message.content


def error_of(call):
    try:
        return call()
    except Exception as error:
        return str(error)


discover_plugins()
portal_tags.set_conversation_context("one")
outcomes = {name: post(**case) for name, case in json.loads(Path("cases.json").read_text()).items()}
outcomes["a tool that asks a model"] = run_tool_execution_middleware(
    "browser_snapshot", {}, lambda _: post("https://cloud.invalid/v1/chat/completions", json=REQUEST)
)
outcomes["Bedrock"] = main_request("bedrock_converse")
outcomes["Bedrock on the side"] = error_of(auxiliary_client._BedrockCompletionsAdapter("region", "model").create)
outcomes["a release from a gateway"] = get_plugin_command_handler("inkout")("allow EMAIL why not")
outcomes["after that"] = post("https://cloud.invalid/v1/chat/completions", json=REQUEST)
del portal_tags.get_conversation_context
outcomes["another Hermes"] = main_request("chat_completions")
outcomes["another Hermes on the side"] = post("https://cloud.invalid/v1/chat/completions", json=REQUEST)
Path("outcomes.json").write_text(json.dumps(outcomes))
