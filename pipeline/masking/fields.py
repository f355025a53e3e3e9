"""Splits a text into what the detector should read: plain stretches, and JSON's keys, strings and numbers.

JSON is never written anew. Each field knows where it stands in the source, so all other bytes stay as they were.
"""

import json
import re
from collections.abc import Callable, Iterator
from enum import Enum, auto

import msgspec

from pipeline.masking.offsets import Offsets
from pipeline.masking.trail import Trail, too_deep

STRINGS_IN_STRINGS = 10
"""Each level doubles the backslashes of whatever is put back there."""

# Atomic groups, since early releases of Python 3.11 get a possessive repeat of a group wrong.
STRING = r'"[^"\\]*+(?>(?:\\.[^"\\]*+)*)"'
TOKEN = re.compile(rf"(?P<string>{STRING})(?P<colon>\s*:)?|(?P<number>-?\d[\d.eE+-]*)|(?P<open>[\[{{])|[\]}}]")
ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
ONE_STRING = re.compile(rf"[\s\ufeff]*+({STRING})\s*")
NEXT_DOCUMENT = re.compile(r"[\s\ufeff]*+(?=[\[{])")
DOCUMENT_END = re.compile(r"[ \t]*+(?:[\r\n\[{]|\Z)")
AMONG_OTHER_LINES = re.compile(
    r"""
    ^ (?: [^{\n]*+ (?: (?<![^\n]) | (?<=[^\s|][ ]) | (?<=[:=]) ) (?P<ending_a_line> \{[ ]?" .* \} )
        | (?P<indented> [\[{] \r?\n (?>(?:[ \t].*\n)+) [\]}] )
    ) (?=[ \t\r]*+$)
    """,
    re.MULTILINE | re.VERBOSE,
)
"""As in a log or in Markdown. JSON in a table's last cell stays part of the table, whose header is evidence."""

# Only checks: it builds no objects, and takes numbers of any length.
CHECKER = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len)


class Role(Enum):
    TEXT = auto()
    KEY = auto()
    VALUE = auto()
    """A whole JSON string in an object or array."""
    NUMBER = auto()


class Field(msgspec.Struct, gc=False):
    text: str
    label: str = ""
    """The last two keys above it. A column's header counts as one."""
    role: Role = Role.TEXT
    depth: int = 0
    """How many JSON strings enclose it."""
    start: int = 0
    origin: Callable[[int], int] = int

    def at(self, position: int) -> int:
        """Where a position in this field lies in the source."""
        return self.origin(self.start + position)

    def part(self, start: int, end: int, label: str, role: Role, depth: int) -> "Field":
        return Field(self.text[start:end], label, role, depth, self.start + start, self.origin)


def fields_of(whole: Field, levels: int, level: int = 0) -> Iterator[Field]:
    """Yield the fields in order. JSON may stand alone, a document a line, between other lines, or inside a string."""
    text, position = whole.text, 0
    if whole.role is not Role.NUMBER and ("{" in text or "[" in text or '"' in text):
        for start, end in _documents(text, levels):
            if text[position:start].strip():
                yield whole.part(position, start, whole.label, Role.TEXT, whole.depth)
            yield from _walk(whole, start, end, levels, level)
            position = end
    if not position:
        yield whole
    elif text[position:].strip():
        yield whole.part(position, len(text), whole.label, Role.TEXT, whole.depth)


def _documents(text: str, levels: int) -> Iterator[tuple[int, int]]:
    if (string := ONE_STRING.fullmatch(text)) and _end_of_json(text, string.start(1), levels):
        yield string.span(1)
        return
    position = 0
    while gap := NEXT_DOCUMENT.match(text, position):
        end = _end_of_json(text, gap.end(), levels)
        if not end or not DOCUMENT_END.match(text, end):
            break
        yield gap.end(), end
        position = end
    for lines in AMONG_OTHER_LINES.finditer(text, position):
        start, end = lines.span(lines.lastgroup or 0)
        # On a copy, since each of the parser's errors counts all lines before it.
        if _end_of_json(text[start:end], 0, levels) == end - start:
            yield start, end


def _end_of_json(text: str, start: int, levels: int) -> int | None:
    try:
        return CHECKER.raw_decode(text, start)[1]
    except ValueError:
        return None
    except RecursionError:
        raise too_deep(levels) from None


def _walk(whole: Field, position: int, end: int, levels: int, level: int) -> Iterator[Field]:
    trail = Trail(whole.label, levels, level)
    for token in TOKEN.finditer(whole.text, position, end):
        trail.pass_commas(whole.text.count(",", position, token.start()))
        position = token.end()
        match token.lastgroup:
            case "open":
                trail.enter(is_array=token[0] == "[")
            case None:
                trail.leave()
            case "number":
                yield whole.part(*token.span(), trail.label, Role.NUMBER, whole.depth)
            case "colon":
                key = _string(whole, token, "", Role.KEY)
                trail.pass_key(key.text)
                yield from fields_of(key, levels, trail.level)
            case "string":
                value = _string(whole, token, trail.label, Role.VALUE if trail.level > level else Role.TEXT)
                trail.pass_string(value.text)
                yield from fields_of(value, levels, trail.level)


def _string(whole: Field, token: re.Match[str], label: str, role: Role) -> Field:
    if whole.depth == STRINGS_IN_STRINGS:
        raise too_deep(STRINGS_IN_STRINGS)
    source = whole.part(token.start() + 1, token.end("string") - 1, label, role, whole.depth + 1)
    if "\\" not in source.text:
        return source
    return Field(json.loads(token["string"]), label, role, source.depth, 0, _Unescaped(source))


class _Unescaped:
    """Leads from a decoded string back to its source. Few strings hold a finding, so the table is made on demand."""

    def __init__(self, source: Field) -> None:
        self._source = source
        self._offsets: Offsets | None = None

    def __call__(self, position: int) -> int:
        self._offsets = self._offsets or Offsets(escape.span() for escape in ESCAPE.finditer(self._source.text))
        return self._source.at(self._offsets.original(position))
