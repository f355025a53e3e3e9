"""Office and text files to PDF, with a warm LibreOffice."""

import tempfile
from pathlib import Path
from typing import BinaryIO

import msgspec

from converters import archive
from converters.formats import TEXT, Format
from converters.libreoffice.orders import MOST_ROWS_A_PAGE, Order, TurnedDown
from converters.office.program import libreoffice, missing_programs
from pipeline.errors import Reason, Refused
from pipeline.limits import Limits
from pipeline.page import LeftOut, PageRange

__all__ = ["convert", "missing_programs", "warm_up"]

# Commas, quotes, UTF-8, from line 1; quoted cells are text; no numbers or formulas are recognised.
CSV_FILTER = ("Text - txt - csv (StarCalc)", "44,34,76,1,,1033,true,false,false,false,false,0,false")
TEXT_FILTER = ("Text (encoded)", "UTF8,LF,Liberation Mono,en-US")
MOST_PLAIN_LINES_A_PAGE = 70


def warm_up() -> None:
    libreoffice().start()


def convert(source: Path, file_format: Format, target: Path, limits: Limits, pages: PageRange) -> set[LeftOut]:
    """Write the whole document to `target`. One that is surely too long for `pages` is refused before that."""
    is_within_limit = pages.last is not None and pages.last - pages.first < limits.pages
    most_pages = None if is_within_limit else pages.first - 1 + limits.pages
    target.touch(mode=0o600)
    try:
        if file_format is TEXT:
            return _convert_text(source, target, most_pages, limits)
        order = Order(file_format.import_filter, "", most_pages)
        if file_format.name == "xlsx":
            order.check_length(archive.visible_rows_at_least(source) / MOST_ROWS_A_PAGE)
        with source.open("rb") as original:
            return _export(original, target, order, limits)
    except TurnedDown as error:
        raise _refusal(Reason(str(error)), limits) from None


def _convert_text(source: Path, target: Path, most_pages: int | None, limits: Limits) -> set[LeftOut]:
    from converters.office import plain

    text = plain.text_of(source.read_bytes())
    if not text.strip():
        raise TurnedDown(Reason.EMPTY)
    if table := plain.as_quoted_table(text):
        text, order = table, Order(*CSV_FILTER, most_pages)
    else:
        lines = plain.wrapped(text)
        text, order = "\n".join(lines), Order(*TEXT_FILTER, most_pages, line_length=max(map(len, lines)))
    order.check_length(text.count('"\n' if table else "\n") / MOST_PLAIN_LINES_A_PAGE)
    with tempfile.TemporaryFile(dir=target.parent) as rewritten:
        rewritten.write(text.encode())
        rewritten.seek(0)
        return _export(rewritten, target, order, limits)


def _export(source: BinaryIO, target: Path, order: Order, limits: Limits) -> set[LeftOut]:
    with target.open("wb") as pdf:
        reply = libreoffice().call(msgspec.json.encode(order), [source, pdf], limits.convert_s)
    left_out_or_reason = msgspec.json.decode(reply, type=set[LeftOut] | Reason)
    if isinstance(left_out_or_reason, Reason):
        raise TurnedDown(left_out_or_reason)
    return left_out_or_reason


def _refusal(reason: Reason, limits: Limits) -> Refused:
    if reason is Reason.TOO_MANY_PAGES:
        advice = f"Choose a range, such as `--pages 1-{limits.pages}`, or split it."
        return Refused(reason, f"The document has more than {limits.pages} pages. {advice}")
    if reason is Reason.EMPTY:
        return Refused(reason, "The document shows nothing: it is blank, or all of it is hidden. Send another.")
    return archive.encrypted() if reason is Reason.ENCRYPTED else archive.corrupt()
