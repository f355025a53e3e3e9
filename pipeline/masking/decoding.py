"""The one place where a user's bytes become text."""

import codecs
import math
import re
from typing import BinaryIO, NamedTuple

from charset_normalizer import from_bytes

from pipeline.errors import Reason, Refused
from pipeline.limits import Limits

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}
NOT_TEXT = re.compile(r"\0(?:[\1-\6\x0e-\x19]|(?:[^\0]\0{1,3}){3})")
"""Exports and logs hold stray NULs. Binary files have other control codes beside them, and UTF-16 one a letter."""
DOCUMENT = re.compile(r"\s*(?:%PDF-\d|\{\\rtf)")
"""These can pass for text, with their words encoded so that nothing is found."""


class Decoded(NamedTuple):
    text: str
    encoding: str
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """Write another text as this one came, in the same byte order."""
        return self.mark + text.encode(self.encoding)


def check_size(size_bytes: int, limits: Limits) -> None:
    if size_bytes > limits.text_bytes:
        raise Refused(Reason.TOO_LARGE, f"The text has more than {limits.text_bytes:,} bytes. Send it in parts.")


def read_text(source: BinaryIO, limits: Limits) -> Decoded:
    content = source.read(limits.text_bytes + 1)
    check_size(len(content), limits)
    return decode(content)


def decode(content: bytes, encodings: list[str] = ENCODINGS) -> Decoded:
    """The first encoding that fits wins."""
    # With next to nothing to sample, the choice rests on a byte order mark and on what decodes, never on statistics.
    matches = from_bytes(
        content, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: encodings.index(match.encoding), default=None)
    if match is None or NOT_TEXT.search(str(match)) or DOCUMENT.match(str(match)):
        raise Refused(
            Reason.UNSUPPORTED,
            "This is not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark. "
            "Save it as UTF-8, or use `inkout sanitize` for a document or picture.",
        )
    mark = next(filter(content.startswith, MARKS)) if match.bom else b""
    return Decoded(str(match), MARKS.get(mark, match.encoding), mark)
