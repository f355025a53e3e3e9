"""Hermes blots out keys and phone numbers in tool results itself, for good. Written back, a blot destroys the value."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

STAND_IN = re.compile(
    r"""«redacted[:-][^»\n]*»|\[REDACTED PRIVATE KEY\]|\[inkout: [^\]\n]*\]"""
    r"""|(?<=://)[^\s:/"']*:\*\*\*(?=@)|\b\d{8,}:\*\*\*"""
)
"""What Hermes shows in place of a key, a database password or a bot's token, and inkout in place of an attachment."""


def make_recognizable(in_tool_call: Callable[[], bool]) -> None:
    """In tool results, phone numbers are left to inkout, which can restore them, and no blot passes for a key.

    By itself, Hermes shows `+493****5042`, and `ghp_S1...Pn2T` in a command's output. Both also give away a part.
    """
    from agent import redact

    shortened, marker, phones = redact._mask_token, redact._mask_token_nonreusable, redact._SIGNAL_PHONE_RE
    redact._mask_token = lambda key: marker(key) if in_tool_call() else shortened(key)
    redact._SIGNAL_PHONE_RE = SimpleNamespace(sub=lambda blot, text: text if in_tool_call() else phones.sub(blot, text))


def stand_in_among(texts: list[str], target: Path | None) -> str | None:
    """The first one, unless the file that is being changed really says that."""
    found = [stand_in for text in texts for stand_in in STAND_IN.findall(text)]
    if found and target and target.is_file():
        with suppress(OSError):
            content = target.read_text(errors="replace")
            # One that is quoted in the file could also be what Hermes showed for a real key in it.
            if _blotted(content) == content:
                found = [stand_in for stand_in in found if stand_in not in content]
    return next(iter(found), None)


def _blotted(content: str) -> str:
    from agent.redact import redact_sensitive_text

    return str(redact_sensitive_text(content, file_read=True))
