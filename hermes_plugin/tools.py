"""Tool calls: real values go in where they stay on this machine, and results come out masked."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from . import client, documents, masking, redactions, shell, wire
from .profile import Json, load_settings

READERS = {"read_file", "search_files", "skill_view", "skills_list", "session_search"}
LOCAL = READERS | {"write_file", "patch", "memory", "skill_manage", "clarify"}
"""These get real values."""
SHELLS = {"terminal": "command", "execute_code": "code", "process": "data"}
"""These get them only within paths that exist, in the named argument."""
INWARD = {"todo", "delegate_task", "vision_analyze", "inkout"}
"""These work with placeholders as they are: what they get comes back to the model, or goes to another."""

USERS_ALONE = re.compile(r"\binkout\W+allow\b|\bplugins\W+(?:disable|remove)\W+inkout\b|\bset\W+plugins\.en")
"""Commands that would weaken masking. This stops a helpful model, not a hostile one."""


@dataclass
class Call:
    session: str
    id: str
    tool: str
    asked_a_model: bool = False

    def is_part_of(self, outer: "Call") -> bool:
        """Parallel calls pass the middleware twice. Those that a script makes have no id, and need the real data."""
        return (self.session, self.id) == (outer.session, outer.id) or (outer.tool == "execute_code" and not self.id)


_running: ContextVar[Call | None] = ContextVar("inkout_tool_call", default=None)


def is_running() -> bool:
    return _running.get() is not None


def note_request(sent: wire.Sent) -> None:
    """A tool that has a model sum up a page or a picture returns that model's placeholders."""
    if (call := _running.get()) and sent.task != "approval":
        call.asked_a_model = True


def run_restored(tool_name: str, args: Json, next_call: Callable[[Json], Any], **given: Any) -> Any:
    """Hermes runs the call as it came if this raises before `next_call`, so every error becomes a stop."""
    call = Call(given.get("session_id", ""), given.get("tool_call_id", ""), tool_name)
    if (outer := _running.get()) and call.is_part_of(outer):
        return next_call(args)
    try:
        conversation, task_id = masking.current_conversation(call.session), given.get("task_id") or "default"
        args = _restored(tool_name, args, conversation, task_id)
        if tool_name == "read_file" and documents.is_document(path := _locate(args.get("path", ""), task_id)):
            return documents.read(path, conversation, first_page=max(1, int(args.get("offset") or 1)))
    except Exception as error:
        return json.dumps({"error": f"inkout stopped this call. {client.explain(error)}"}, ensure_ascii=False)
    token = _running.set(call)
    try:
        result = next_call(args)
    finally:
        _running.reset(token)
    return _masked(result, conversation, ours=_returns_our_placeholders(call, args))


def _restored(tool: str, args: Json, conversation: str, task_id: str) -> Json:
    answer = client.call("restore", conversation, {"value": args})
    values: dict[str, str] = answer["values"]
    restored: Json = answer["value"]
    if tool in INWARD:
        # The picture's path must be real, and its URL must not be.
        picture = restored.get("image_url")
        local = values and picture and "://" not in picture and _locate(picture, task_id).exists()
        return args | {"image_url": picture} if local else args
    if unknown := answer["unknown"]:
        raise client.Blocked(f"This conversation has no value for {', '.join(unknown)}. Copy placeholders exactly.")
    if tool in SHELLS and USERS_ALONE.search(str(args)):
        raise client.Blocked("Only the user can release a value or change inkout's settings. Ask them to.")
    if tool not in READERS:
        _check_for_stand_ins(restored, task_id)
    if tool == "search_files" and args.get("target", "content") == "content":
        return restored | {"pattern": _as_literals(args.get("pattern", ""), values)}
    if not values or tool in LOCAL or any(fnmatchcase(tool, name) for name in load_settings().real_value_tools):
        return restored
    return _with_paths_only(tool, args, restored, values, task_id)


def _check_for_stand_ins(args: Json, task_id: str) -> None:
    texts = [value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in args.values()]
    target = _locate(args["path"], task_id) if isinstance(args.get("path"), str) else None
    if stand_in := redactions.stand_in_among(texts, target):
        raise client.Blocked(f"{stand_in} stands for hidden text and would replace it. Patch only the other lines.")


def _with_paths_only(tool: str, args: Json, restored: Json, values: dict[str, str], task_id: str) -> Json:
    advice = "Leave it out, or ask the user to add this tool to inkout's real_value_tools."
    if field := SHELLS.get(tool):
        advice = "Commands get real values only in paths that exist. Use write_file, patch or search_files instead."
        folder = _locate(restored.get("workdir") or ".", task_id)
        args = args | {field: shell.restore_paths(args.get(field) or "", values, folder)}
        if "workdir" in args and folder.is_dir():
            args["workdir"] = restored["workdir"]
    left = [placeholder for placeholder in values if json.dumps(placeholder)[1:-1] in json.dumps(args)]
    if left:
        raise client.Blocked(f"{tool} may not receive the value of {', '.join(left)}. {advice}")
    return args


def _as_literals(pattern: str, values: dict[str, str]) -> str:
    """Not `re.escape`, which also escapes spaces and hyphens in a way that some versions of ripgrep reject."""
    for placeholder, value in values.items():
        pattern = pattern.replace(placeholder, re.sub(r"[][\\.*+?^$|(){}]", r"\\\g<0>", value))
    return pattern


def _returns_our_placeholders(call: Call, args: Json) -> bool:
    """Elsewhere, a placeholder in a result is a file's own text, and must come back as just that."""
    # Hermes moves a long result, already masked, to a file in `hermes-results`.
    return call.asked_a_model or call.tool in {*INWARD, "session_search"} or "hermes-results" in str(args)


def _masked(result: Any, conversation: str, *, ours: bool) -> Any:
    """If this fails, the tool's work is kept: the result is masked with the next request, or that is not sent."""
    with suppress(client.Blocked):
        content = result["content"] if isinstance(result, dict) and result.get("_multimodal") else result
        if isinstance(content, str | list):
            return client.call("content", conversation, {"content": content, "foreign": not ours})["text"]
    return result


def _locate(path: str, task_id: str) -> Path:
    from tools.file_tools import _resolve_path_for_task

    return Path(_resolve_path_for_task(path, task_id))
