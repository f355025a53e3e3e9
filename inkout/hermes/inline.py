"""Files that travel inside a request: as a part of a message, or encoded within a text."""

import base64
import re
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from inkout.hermes.protocols import Json

TAKEN_OUT = "[inkout: an encoded file was taken out here]"
SIGNATURES = ("JVBERi0", "iVBORw0KGgo", "/9j/", "UEsDB", "0M8R4KGx", "SUkqA", "TU0AK", "UklGR", "R0lGOD")
"""How PDF, PNG, JPEG, Office, TIFF, WebP and GIF files begin in base64. That is enough without `data:` before it."""

_DIGITS = r"(?>(?:[\w+/-]++|\\/)+)"
_BREAK = r"(?:\r?\n|(?:\\r)?\\n)"
_IN_TEXT = re.compile(
    r"(?:data:([\w.+\\/-]*+)(?:;(?!base64)[\w=.+-]++)*;base64,"
    rf"|(?:(?<![\w+/])|(?<=\\n))(?=(?:{'|'.join(SIGNATURES)})[A-Za-z0-9+/\\]{{50}}))"
    # Where it is wrapped, only the last line is short.
    rf"({_DIGITS}(?:(?:{_BREAK}(?=(?:[\w+/-]|\\/){{40}}){_DIGITS})+(?:{_BREAK}{_DIGITS}(?==|{_BREAK}|\\?\"|\Z))?)?=*+)",
    re.ASCII,
)


class Inline(NamedTuple):
    media_type: str
    base64: str

    @property
    def is_text(self) -> bool:
        return self.media_type.startswith(("text", "application/json"))

    def content(self) -> bytes:
        """Raises `ValueError` where the base64 is damaged."""
        digits = self.base64.replace("\\r", "").replace("\\n", "")
        return base64.urlsafe_b64decode(digits + "==")


def files_in(text: str) -> list[Inline]:
    return [Inline(*found) for found in _IN_TEXT.findall(text)] if _may_hold_files(text) else []


def without_files(text: str) -> str:
    return _IN_TEXT.sub(TAKEN_OUT, text) if _may_hold_files(text) else text


def file_of(part: Json) -> Inline | None:
    """None where the part only points to a file, by a URL or an id."""
    holder = part.get("image_url") or part.get("file") or part.get("source") or part.get("inlineData") or part
    if isinstance(holder, str):
        holder = {"url": holder}
    data = holder.get("url") or holder.get("file_data") or holder.get("data")
    if not isinstance(data, str):
        return None
    if not data.startswith("data:"):
        return None if "url" in holder else Inline(holder.get("media_type") or holder.get("mimeType") or "", data)
    head, _, data = data.removeprefix("data:").partition(",")
    is_encoded = head.endswith(";base64")
    return Inline(head.partition(";")[0], data if is_encoded else base64.b64encode(unquote_to_bytes(data)).decode())


def _may_hold_files(text: str) -> bool:
    """Far quicker than the pattern, which would otherwise run over the whole history with every request."""
    return any(sign in text for sign in (";base64,", *SIGNATURES))
