"""Office and text files to PDF, with a warm LibreOffice."""

from pathlib import Path

import msgspec

from converters.formats import Format
from converters.office.program import libreoffice, missing_programs
from pipeline.limits import Limits
from pipeline.page import LeftOut, PageRange

__all__ = ["convert", "missing_programs", "warm_up"]


def warm_up() -> None:
    libreoffice().start()


def convert(source: Path, file_format: Format, target: Path, limits: Limits, pages: PageRange) -> set[LeftOut]:
    request = {"import_filter": file_format.import_filter or "Text"}
    target.touch(mode=0o600)
    with source.open("rb") as original, target.open("wb") as pdf:
        reply = libreoffice().call(msgspec.json.encode(request), [original, pdf], limits.convert_s)
    return msgspec.json.decode(reply, type=set[LeftOut])
