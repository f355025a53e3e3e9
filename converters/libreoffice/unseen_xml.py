"""Empties what is deleted or hidden in a part of a DOCX, XLSX or PPTX file.

LibreOffice would show it in content controls, fields and grouped shapes, and it draws some hidden shapes.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from xml.parsers import expat

SIGNS = re.compile(rb""":(del|moveFrom|vanish|text|highlight)\b| hidden=["'][1t]|visibility: ?hidden""")
START_TAG = re.compile(rb"""<([^>"']|"[^"]*"|'[^']*')*>""")
TEXTS = {"t", "delText"}
DRAWN = {"drawing", "pict", "object", "sym"}
DROP_HIGHLIGHTS = {"group", "fldSimple"}
NOTHING = "\N{ZERO WIDTH SPACE}".encode()
"""With no text at all, a hidden paragraph or a deleted row would stay as an empty one."""


@dataclass
class Element:
    name: str
    start: int
    unseen_as: str = ""
    """Holds for all that is inside too."""
    goes: bool = False


def without_unseen(xml: bytes) -> tuple[bytes, set[str]]:
    """Also return what was left out. Every other byte stays, since prefixes and their order matter to LibreOffice."""
    if not SIGNS.search(xml):
        return xml, set()
    editor = _Editor(xml)
    parts, done = [], 0
    for start, end, replacement in editor.edits:
        parts += [xml[done:start], replacement]
        done = end
    return b"".join([*parts, xml[done:]]), editor.left_out


class _Editor:
    def __init__(self, xml: bytes) -> None:
        self.edits: list[tuple[int, int, bytes]] = []
        self.left_out: set[str] = set()
        self._xml, self._open = xml, [Element("", 0)] * 3
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        outer, parent = self._open[-2:]
        name = tag.rpartition(":")[2]
        element = Element(name, self._parser.CurrentByteIndex, parent.unseen_as)
        self._open.append(element)
        if name in ("del", "moveFrom"):
            (outer if parent.name == "trPr" else element).unseen_as = "tracked deletions"
        elif outer.name == "r" and self._hides_its_run(name, attributes):
            outer.unseen_as = "hidden text"
        elif name in ("docPr", "cNvPr") and attributes.get("hidden") in ("1", "true"):
            shape = outer if name == "docPr" or parent.name.startswith("nv") else parent
            shape.unseen_as, shape.goes = "hidden shapes", True
        elif "visibility:hidden" in attributes.get("style", "").replace(" ", ""):
            element.unseen_as, element.goes = "hidden shapes", True
        elif name == "text" and parent.name == "sdtPr":
            # As plain text a content control loses the colours that hide some of it. Bound to data, it must stay so.
            element.goes = b":dataBinding" not in self._xml[parent.start : element.start]

    def _hides_its_run(self, name: str, attributes: dict[str, str]) -> bool:
        value = next(iter(attributes.values()), "")
        if name == "highlight":
            return value == "black" and any(element.name in DROP_HIGHLIGHTS for element in self._open)
        return name == "vanish" and value not in ("0", "false", "off")

    def _end(self, _tag: str) -> None:
        element = self._open.pop()
        goes = element.goes or (element.unseen_as and element.name in DRAWN)
        if not goes and not (element.unseen_as and element.name in TEXTS):
            return
        self.left_out.update(filter(None, [element.unseen_as]))
        tag, closing = START_TAG.match(self._xml, element.start), self._parser.CurrentByteIndex
        assert tag
        is_empty = tag[0].endswith(b"/>")
        while self.edits and self.edits[-1][0] > element.start:
            self.edits.pop()
        if goes:
            self.edits.append((element.start, tag.end() if is_empty else self._xml.index(b">", closing) + 1, b""))
        elif not is_empty:
            self.edits.append((tag.end(), closing, NOTHING))
