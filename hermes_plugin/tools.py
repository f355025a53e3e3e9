"""Tool calls: real values go in where they stay on this machine, and results come out masked."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from . import client, documents, masking, shell
from .profile import Json, load_settings

READERS = {"read_file", "search_files", "skill_view", "skills_list", "session_search"}
LOCAL = READERS | {"write_file", "patch", "memory", "skill_manage", "clarify"}
"""These get real values."""
SHELLS = {"terminal": "command", "execute_code": "code", "process": "data"}
"""These get them only within paths that exist, in the named argument."""
INWARD = {"todo", "delegate_task", "vision_analyze", "inkout"}
"""These work with placeholders as they are: what they get comes back to the model, or goes to another."""

STAND_IN = re.compile(r"«redacted[:-][^»]*»|\[REDACTED PRIVATE KEY\]|\[inkout: [^\]\n]*\]")
"""What Hermes shows in place of a key, and inkout in place of an attachment."""
RELEASE = re.compile(r"\binkout['\"]?\s+['\"]?allow\b")

_running: ContextVar[str | None] = ContextVar("inkout_tool_call", default=None)


def run_restored(tool_name: str, args: Json, next_call: Callable[[Json], Any], **call: Any) -> Any:
    """Hermes runs the call as it came if this raises before `next_call`, so every error becomes a stop."""
    call_id = call.get("tool_call_id") or ""
    # Parallel calls pass here twice, and the calls that a script makes have no id and need the real data.
    if (outer := _running.get()) is not None and call_id in (outer, ""):
        return next_call(args)
    try:
        conversation = masking.current_conversation(call.get("session_id", ""))
        task_id = call.get("task_id") or "default"
        args = _restored(tool_name, args, conversation, task_id)
        if tool_name == "read_file" and documents.is_document(path := _locate(args.get("path", ""), task_id)):
            return documents.read(path, conversation, first_page=max(1, int(args.get("offset") or 1)))
    except Exception as error:
        return json.dumps({"error": f"inkout stopped this call. {client.explain(error)}"}, ensure_ascii=False)
    token = _running.set(call_id)
    try:
        result = next_call(args)
    finally:
        _running.reset(token)
    return _masked(result, conversation, ours=_returns_our_placeholders(tool_name, args))


def _restored(tool: str, args: Json, conversation: str, task_id: str) -> Json:
    answer = client.call("restore", conversation, {"value": args})
    values: dict[str, str] = answer["values"]
    if tool in INWARD:
        # The picture's path must be real, and its URL must not be.
        picture = answer["value"].get("image_url")
        local = values and picture and "://" not in picture and _locate(picture, task_id).exists()
        return args | {"image_url": picture} if local else args
    if unknown := answer["unknown"]:
        raise client.Blocked(f"This conversation has no value for {', '.join(unknown)}. Copy placeholders exactly.")
    if tool in SHELLS and RELEASE.search(str(args)):
        raise client.Blocked("Only the user can release a value, by typing /inkout allow.")
    restored: Json = answer["value"]
    if tool == "search_files" and args.get("target", "content") == "content":
        restored["pattern"] = _as_literals(args.get("pattern", ""), values)
    elif values and tool not in LOCAL and not any(fnmatchcase(tool, name) for name in load_settings().real_value_tools):
        restored = _with_paths_only(tool, args, restored, values, task_id)
    if tool not in READERS and (stand_in := STAND_IN.search(json.dumps(restored, ensure_ascii=False))):
        raise client.Blocked(f"{stand_in[0]} stands for hidden text and would replace it. Patch only the other lines.")
    return restored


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


def _returns_our_placeholders(tool: str, args: Json) -> bool:
    """Elsewhere, a placeholder in a result is a file's own text, and must come back as just that."""
    # Hermes moves a long result, already masked, to a file in `hermes-results`.
    return tool in INWARD or tool == "session_search" or "hermes-results" in str(args)


def _masked(result: Any, conversation: str, *, ours: bool) -> Any:
    """If this fails, the tool's work is kept: the result is masked with the next request, or that is not sent."""
    with suppress(client.Blocked):
        content = result["content"] if isinstance(result, dict) and result.get("_multimodal") else result
        if isinstance(content, str | list):
            return client.call("content", conversation, {"content": content, "foreign": not ours})["text"]
    return result


def _locate(path: str, task_id: str) -> Path:
    from tools.file_tools import _resolve_path_for_task  # Hermes loads plugins while it imports its tools.

    return Path(_resolve_path_for_task(path, task_id))
