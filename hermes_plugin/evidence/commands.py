"""The evidence commands' arguments, who may run them, and the model's read-only tool."""

import json
import re
from collections.abc import Callable
from typing import Any

from .. import client
from ..commands import COMMANDS, Caller, Command
from ..profile import Json
from . import canaries, check, find, fix, flows, report, stores, trace
from .language import say

USAGES = {
    "canary": "",
    "trace": "[NUMBER]",
    "check": "[--all]",
    "fix": "ID [--yes]",
    "find": "TERM [--export] [--seconds N]",
    "map": "",
    "report": "",
}
READ_ONLY: dict[str, Callable[[], str]] = {"map": flows.draw, "check": check.check, "trace": trace.trace}
TOOL = {
    "name": "inkout",
    "description": (
        "Read-only privacy evidence for this Hermes profile. map: which providers got requests. "
        "check: an audit of every setting that lets data out. trace: where the invented test data went. "
        "Only the user can apply a fix."
    ),
    "parameters": {
        "type": "object",
        "properties": {"command": {"type": "string", "enum": list(READ_ONLY)}},
        "required": ["command"],
    },
}


def register(ctx: Any) -> None:
    runners = {
        "canary": _canary,
        "trace": _trace,
        "check": _check,
        "fix": _fix,
        "find": _find,
        "map": _map,
        "report": _report,
    }
    for name, run in runners.items():
        COMMANDS[name] = Command(USAGES[name], say(f"summary.{name}"), run)
    ctx.register_tool("inkout", "inkout", TOOL, _from_model, description=say("summary.tool"))


def _canary(_: Caller, words: list[str]) -> str:
    _expect("canary", not words)
    return canaries.release()


def _trace(_: Caller, words: list[str]) -> str:
    _expect("trace", len(words) <= 1 and all(map(str.isdecimal, words)))
    return trace.trace(int(words[0]) if words else None)


def _check(_: Caller, words: list[str]) -> str:
    everything, rest = _flag("--all", words)
    _expect("check", not rest)
    return check.check(everything=everything)


def _fix(caller: Caller, words: list[str]) -> str:
    confirmed, rest = _flag("--yes", words)
    if confirmed:
        _require_local(caller, "fix ID --yes")
    _expect("fix", len(rest) == 1)
    return fix.fix(rest[0], confirmed=confirmed)


def _find(caller: Caller, words: list[str]) -> str:
    _require_local(caller, "find TERM")
    exporting, rest = _flag("--export", words)
    seconds = float(stores.BUDGET_S)
    if budget := re.search(r"(?:^| )--seconds[ =](\d+(?:\.\d+)?)(?= |$)", term := " ".join(rest)):
        seconds, term = float(budget[1]), term.replace(budget[0], "").strip()
    _expect("find", bool(term) and not any(word.startswith("--") for word in term.split()))
    return find.find(term.strip("'‘’"), seconds, exporting=exporting)


def _map(caller: Caller, words: list[str]) -> str:
    _expect("map", not words)
    # A messenger lines the drawing up only in a code block.
    return flows.draw() if caller.local else f"```\n{flows.draw()}\n```"


def _report(_: Caller, words: list[str]) -> str:
    _expect("report", not words)
    return str(report.write())


def _from_model(arguments: Json, **_: Any) -> str:
    try:
        if (name := str(arguments.get("command"))) not in READ_ONLY:
            raise client.Blocked(f"Choose one of {', '.join(READ_ONLY)}. Only the user can run the other commands.")
        return READ_ONLY[name]()
    except Exception as error:
        return json.dumps({"error": client.explain(error)}, ensure_ascii=False)


def _flag(name: str, words: list[str]) -> tuple[bool, list[str]]:
    """Whether it is there, and the other words. Phones turn two hyphens into a dash."""
    rest = [word for word in words if re.sub("^[–—]", "--", word) != name]
    return len(rest) < len(words), rest


def _expect(name: str, well_formed: bool) -> None:
    if not well_formed:
        raise client.Blocked(say("command.usage", usage=f"{name} {USAGES[name]}".strip()))


def _require_local(caller: Caller, usage: str) -> None:
    if not caller.local:
        raise client.Blocked(say("command.only_local", usage=usage))
