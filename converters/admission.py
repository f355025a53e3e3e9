"""Names a file's format from its content, and refuses what is over a limit before any work is spent on it.

This runs in the caller's process, so it imports little and parses nothing but containers.
"""

import mmap
import re
from pathlib import Path
from typing import BinaryIO

from converters import archive
from converters.formats import FORMATS, TEXT, UNSUPPORTED, Container, Family, Format
from pipeline.errors import Reason, Refused
from pipeline.limits import MIB, Limits

HEAD_BYTES = 2**16
CONTAINERS = {b"PK\3\4": Container.ZIP, b"PK\5\6": Container.ZIP, b"\xd0\xcf\x11\xe0": Container.OLE}
# Text holds no control codes but tabs, line and page ends, a terminal's escapes, and the zeros that exports pad with.
TEXT_SIGNATURE = re.compile(rb"\xff\xfe.*|(\0\0)?\xfe\xff.*|(?!\0\0)[^\1-\6\x0e-\x19]+", re.DOTALL)


def admit(path: Path, limits: Limits) -> Format:
    """Raises `Refused`."""
    size = path.stat().st_size
    if not size:
        raise Refused(Reason.EMPTY, "The file is empty. Wait until it is fully written, or copy it again.")
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        if container := CONTAINERS.get(head[:4]):
            _check_size(size, limits.office_bytes)
            return _format_inside(file, container, limits)
    file_format = _format_with(head, Container.NONE) or _text_format(head)
    _check_size(size, limits.office_bytes if file_format.family is Family.OFFICE else limits.pdf_or_image_bytes)
    if file_format is TEXT:
        _check_size(size, limits.text_bytes)
    return file_format


def _format_inside(file: BinaryIO, container: Container, limits: Limits) -> Format:
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        is_zip = container is Container.ZIP
        marks = archive.check_zip(file, content, limits) if is_zip else archive.check_ole(file, content)
    if file_format := _format_with(marks, container):
        return file_format
    raise _unsupported("Unpack it if it is an archive, or else export it as PDF.")


def _format_with(marks: bytes, container: Container) -> Format | None:
    for pattern, message in UNSUPPORTED.items():
        if container is Container.NONE and re.match(pattern, marks, re.DOTALL):
            raise Refused(Reason.UNSUPPORTED, message)
    candidates = (row for row in FORMATS.values() if row.container is container and row.signature)
    return next((row for row in candidates if re.search(row.signature, marks, re.DOTALL)), None)


def _text_format(head: bytes) -> Format:
    if not TEXT_SIGNATURE.fullmatch(head):
        raise _unsupported("Export it as PDF or as a picture.")
    return TEXT


def _unsupported(remedy: str) -> Refused:
    return Refused(Reason.UNSUPPORTED, f"The file's content is in no format that inkout reads. {remedy}")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        message = f"The file has {size / MIB:.3g} MiB, and the limit is {limit / MIB:.3g} MiB."
        raise Refused(Reason.TOO_LARGE, f"{message} Split it, or raise the limit.")
