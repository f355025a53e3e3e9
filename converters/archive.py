"""Looks into the containers that Office files come in, ZIP and OLE, before any parser does."""

import copy
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from mmap import mmap
from pathlib import Path
from typing import BinaryIO

from pipeline.errors import Reason, Refused
from pipeline.limits import MIB, Limits

DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, OSError, EOFError, ValueError, LookupError, RuntimeError)

MACRO_MEMBER = re.compile(r"(?i).*vbaProject\.bin|xl/macrosheets/.+|Scripts/.*[^/]|Basic/.+/(?!script-l[bc]\.xml)[^/]+")
MACRO_TYPE = re.compile(rb'<Override[^>]*"application/vnd\.ms-(office\.vbaProject|excel\.(intl)?macrosheet\+xml)"')
MACRO_STORAGES = {"macros", "_vba_project_cur"}
# [MS-PPT] 2.4.11: a VBAInfoAtom whose fHasMacros is set.
POWERPOINT_MACROS = re.compile(rb"\x02\0\0\x04\x0c\0\0\0....\x01\0\0\0\x02\0\0\0", re.DOTALL)
HIDDEN = re.compile(rb"hidden=.[1t]")
ENCRYPTED_STREAMS = {"encryptedpackage", "encryptedsummary"}


def corrupt() -> Refused:
    return Refused(Reason.CORRUPT, "The file is damaged or incomplete. Copy it again, or open it and save a new copy.")


def encrypted() -> Refused:
    return Refused(Reason.ENCRYPTED, "The file needs a password. Open it and save a copy without one.")


def _with_macros() -> Refused:
    return Refused(Reason.MACROS, "The file contains macros. Save a copy as DOCX, XLSX, PPTX or PDF, which drops them.")


def check_zip(file: BinaryIO, content: mmap, limits: Limits) -> bytes:
    """Return the content types that the archive declares."""
    # zipfile builds its whole directory at once. Twice the limit leaves room for archives stored inside this one.
    if any(islice(re.finditer(b"PK\1\2", content), 2 * limits.zip_members, None)):
        raise _too_many_members(limits)
    try:
        with zipfile.ZipFile(file) as archive:
            _check_directory(archive.infolist(), limits)
            for member in archive.infolist():
                _check_size(archive, member)
            types = _start_of(archive, "[content_types].xml")
            if b"encryption-data" in _start_of(archive, "meta-inf/manifest.xml"):
                raise encrypted()
            if MACRO_TYPE.search(types) or any(map(MACRO_MEMBER.fullmatch, archive.namelist())):
                raise _with_macros()
            return types or _start_of(archive, "mimetype").strip()
    except DAMAGE:
        raise corrupt() from None


def check_ole(file: BinaryIO, content: mmap) -> bytes:
    """Return the names at the top of the file, each between slashes. Embedded objects are only ever drawn."""
    import olefile

    try:
        # olefile follows the header's count of allocation sectors, even in circles.
        if struct.unpack_from("<I", content, 44)[0] > len(content) // 512:
            raise corrupt()
        names = {path[0].lower() for path in olefile.OleFileIO(file).listdir(storages=True)}
    except DAMAGE:
        raise corrupt() from None
    if not names:
        raise corrupt()
    if names & ENCRYPTED_STREAMS:
        raise encrypted()
    if names & MACRO_STORAGES or ("powerpoint document" in names and POWERPOINT_MACROS.search(content)):
        raise _with_macros()
    return f"/{'/'.join(names)}/".encode(errors="replace")


def visible_rows_at_least(workbook: Path) -> int:
    """Count an admitted XLSX file's rows in its raw bytes, a hundred times faster than LibreOffice loads them."""
    with zipfile.ZipFile(workbook) as archive:
        if re.search(rb"(?i)state=.(very)?hidden|Print_Area", _start_of(archive, "xl/workbook.xml")):
            return 0
        sheets = [member for member in archive.infolist() if member.filename.startswith("xl/worksheets/")]
        chunks = (chunk for sheet in sheets for chunk in _chunks_of(archive, sheet))
        return sum(chunk.count(b"</c></row>") - len(HIDDEN.findall(chunk)) for chunk in chunks)


def _chunks_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as stream:
        while chunk := stream.read(MIB):
            yield chunk


def _check_directory(members: list[zipfile.ZipInfo], limits: Limits) -> None:
    if len(members) > limits.zip_members:
        raise _too_many_members(limits)
    if sum(member.file_size for member in members) > limits.zip_expanded_bytes:
        limit = f"{limits.zip_expanded_bytes / MIB:g} MiB"
        raise Refused(Reason.TOO_LARGE, f"The file unpacks to more than {limit}. Split it, or raise the limit.")
    if any(member.flag_bits & 1 for member in members):
        raise encrypted()
    # Readers disagree about which of two members of one name counts, and only deflate unpacks in bounded steps.
    has_twins = len({member.filename.lower() for member in members}) < len(members)
    if has_twins or any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise corrupt()


def _check_size(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Declared sizes can lie, and zipfile would stop at the declared end without a word."""
    one_byte_more = copy.copy(member)
    one_byte_more.file_size += 1
    if sum(map(len, _chunks_of(archive, one_byte_more))) != member.file_size:
        raise corrupt()


def _start_of(archive: zipfile.ZipFile, name: str) -> bytes:
    members = [member for member in archive.infolist() if member.filename.lower() == name]
    return next(_chunks_of(archive, members[0]), b"") if members else b""


def _too_many_members(limits: Limits) -> Refused:
    message = f"The file holds more than {limits.zip_members:,} parts. Split it, or save it as PDF."
    return Refused(Reason.TOO_MANY_MEMBERS, message)
