"""The one place where a user's bytes become text."""

import math
from typing import BinaryIO, NamedTuple

from charset_normalizer import from_bytes

from pipeline.errors import Reason, Refused
from pipeline.limits import Limits

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


class Decoded(NamedTuple):
    text: str
    encoding: str
    """Writes the text as it came, byte order mark included."""


def check_size(size_bytes: int, limits: Limits) -> None:
    if size_bytes > limits.text_bytes:
        raise Refused(Reason.TOO_LARGE, f"The text has more than {limits.text_bytes:,} bytes. Send it in parts.")


def read_text(source: BinaryIO, limits: Limits) -> Decoded:
    content = source.read(limits.text_bytes + 1)
    check_size(len(content), limits)
    return decode(content)


def decode(content: bytes) -> Decoded:
    # With next to nothing to sample, the choice rests on a byte order mark and on what decodes, never on statistics.
    match = from_bytes(
        content, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise Refused(
            Reason.UNSUPPORTED,
            "This is not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark. "
            "Save it as UTF-8, or use `inkout sanitize` for a document or picture.",
        )
    return Decoded(str(match), "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding)
