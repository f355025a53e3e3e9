"""Masks a tool's result as it comes, so that Hermes' history holds no values and no pictures."""

import json
import re
from contextlib import suppress

from inkout.hermes.attachments import notice, pages_mark
from inkout.hermes.content import Content, Screen
from inkout.hermes.conversation import Source
from inkout.hermes.protocols import Json

NUMBERED_LINE = re.compile(r"^ *(\d+)\|", re.MULTILINE)
PDF_SOURCE = re.compile(r'\{"(?:output|content)": "(?:1\|)?%PDF-\d')
"""From `cat`, or from a file on another machine. Its streams are encoded, and would pass the detector."""


def masked_result(screen: Screen, content: str | list[Json], source: Source) -> str:
    parts = [{"text": content}] if isinstance(content, str) else content
    said = [_masked_part(screen, part, source) for part in parts]
    text = "\n\n".join(each.text for each in said)
    screen.conversation.expect(text)
    return text + "".join(pages_mark(job) for each in said for job in each.jobs)


def _masked_part(screen: Screen, part: Json, source: Source) -> Content:
    if "text" not in part:
        return screen.attachment(part) or Content("")
    if PDF_SOURCE.match(part["text"]):
        return Content(notice("A PDF's source cannot be checked. read_file opens a PDF that is on the user's machine."))
    if not (listing := _listing(part["text"])):
        return screen.text(part["text"], source, "tool")
    # read_file's line numbers would hide a table's header from the detector, and end up inside a wrapped value.
    lines: str = listing["content"]
    text = NUMBERED_LINE.sub("", lines)
    numbered = _numbered(screen, screen.data(text, source), first=int(lines.partition("|")[0]))
    rest = json.loads(screen.data(json.dumps(listing | {"content": ""}, ensure_ascii=False), source))
    said = Content(json.dumps(rest | {"content": numbered}, ensure_ascii=False))
    screen.add_encoded(said, text)
    return said


def _listing(result: str) -> Json | None:
    with suppress(ValueError, KeyError, TypeError):
        listing: Json = json.loads(result)
        if "total_lines" in listing and NUMBERED_LINE.match(listing["content"]):
            return listing
    return None


def _numbered(screen: Screen, masked: str, first: int) -> str:
    """Lines keep their numbers in the file, also after a placeholder that stands for several."""
    values = screen.conversation.values_in(masked)
    spanning = {placeholder: value.count("\n") for placeholder, value in values.items() if value and "\n" in value}
    lines, number = [], first
    for line in masked.split("\n"):
        lines.append(f"{number}|{line}")
        number += 1 + sum(line.count(placeholder) * count for placeholder, count in spanning.items())
    return "\n".join(lines)
