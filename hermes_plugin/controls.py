"""The commands that show and steer masking."""

import getpass
import json

import httpx

from . import client, wire
from .commands import Caller, Command
from .profile import Json, load_settings, vault_name

CANARY = "inkout.canary@example.org"


def status(caller: Caller, _: list[str]) -> str:
    settings, running = load_settings(), client.is_running()
    lines = [
        "inkout is active.",
        f"Service: {'running' if running else 'not running; nothing is sent until it is'}",
        f"Policy: {settings.policy or 'that of the service'}",
    ]
    if caller.local:
        lines += [
            f"Vault: {vault_name()}",
            f"Trusted endpoints: {', '.join(settings.trusted_endpoints) or 'none'}",
            f"Further tools that get real values: {', '.join(settings.real_value_tools) or 'none'}",
        ]
    if running and (conversation := caller.conversation):
        state = client.call("state", conversation, {})
        hidden = ", ".join(f"{count} {kind}" for kind, count in state["seen"].items())
        lines += [
            f"Values in conversation {conversation}: {hidden or 'none'}",
            f"Allowed: {', '.join(state['allowed']) or 'nothing'}",
        ]
    return "\n".join(lines)


def allow(caller: Caller, words: list[str]) -> str:
    caller.require_local("allow")
    if len(words) < 2:
        raise client.Blocked('Name a kind, placeholder or "value", then your reason: allow EMAIL to check the spelling')
    if not (conversation := caller.conversation):
        raise client.Blocked("There is no conversation yet. Start one with `hermes`.")
    wish = {"what": words[0], "reason": " ".join(words[1:]), "user": getpass.getuser()}
    allowed = client.call("allow", conversation, wish)["allowed"]
    shown = client.call("restore", conversation, {"value": ", ".join(allowed)})["value"]
    return f"The model now sees {shown} unmasked in conversation {conversation}."


def self_test(_: Caller, __: list[str]) -> str:
    """Send a canary down both of Hermes' ways to a provider, with nobody at the far end."""
    from hermes_cli.middleware import run_llm_execution_middleware

    arrived: list[str] = []

    def provider(request: Json) -> None:
        arrived.append(json.dumps(request))

    def transport(request: httpx.Request) -> httpx.Response:
        provider(json.loads(request.content))
        return httpx.Response(200)

    url = "http://canary.invalid/v1/chat/completions"
    request = {"model": "canary", "messages": [{"role": "user", "content": f"Write to {CANARY} today."}]}
    if refusal := run_llm_execution_middleware(request, provider, api_mode="chat_completions", base_url=url):
        raise client.Blocked(refusal.choices[0].message.content)
    with httpx.Client(transport=httpx.MockTransport(transport)) as side:
        response = side.post(url, json=request, extensions={wire.DRILL: True})
    if response.is_error:
        raise client.Blocked(response.json()["error"]["message"])
    if len(arrived) != 2 or any(CANARY in text for text in arrived):
        raise client.Blocked("The canary was NOT masked. Check that the policy hides EMAIL, and run `inkout doctor`.")
    return f"The canary {CANARY} was masked in a main request and in a side call."


COMMANDS = {
    "status": Command("", "Show what is guarded, hidden and allowed", status),
    "allow": Command("KIND|PLACEHOLDER|VALUE REASON", "Let the model see it, in this conversation", allow),
    "test": Command("", "Prove with a canary that masking works", self_test),
}
