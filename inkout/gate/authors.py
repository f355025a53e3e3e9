"""Who a document says that it is by. No page shows that, but it is published with the file.

This runs outside the sandbox, so it searches bytes and leaves the document unparsed.
"""

import html
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

import pikepdf

from pipeline.errors import Reason, Refused

PROPERTIES = {"docProps/core.xml", "meta.xml"}
MOST_BYTES = 2**20
IN_XML = re.compile(
    rb"<(?:dc:creator|cp:lastModifiedBy|meta:initial-creator)\b[^<>]*+>(?:\s*+<rdf:[^<>]*+>){0,2}([^<]{1,200})<"
)
IN_PDF = re.compile(rb"/Author\s*+(\((?:[^\\)]|\\.){1,800}\)|<[0-9A-Fa-f\s]{2,800}>)", re.DOTALL)


def authors_of(file: Path) -> Iterator[str]:
    content = _properties(file) if is_zipfile(file) else file.read_bytes()
    yield from (html.unescape(author.decode(errors="replace")) for author in IN_XML.findall(content))
    for author in IN_PDF.findall(content):
        with suppress(pikepdf.PdfError):
            yield str(pikepdf.Object.parse(author))


def _properties(file: Path) -> bytes:
    try:
        with ZipFile(file) as archive:
            return b"".join(archive.open(name).read(MOST_BYTES) for name in PROPERTIES.intersection(archive.namelist()))
    except (BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise Refused(Reason.CORRUPT, "Its properties cannot be read. Save it again.") from None
