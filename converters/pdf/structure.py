"""What PDFium does not tell about a PDF: the size of its pages' units, and what it holds beside the pages."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, BinaryIO

import pikepdf

from converters.pdf.document import damaged
from pipeline.errors import Reason, Refused
from pipeline.page import LeftOut

SHOWN_IN_FULL = ("/FreeText", "/Link", "/Widget")


def inspect(file: BinaryIO, page_count: int, numbers: range) -> tuple[set[LeftOut], dict[int, float]]:
    """Return what no output will hold, and each page's `/UserUnit` where it has one."""
    file.seek(0)
    try:
        with pikepdf.open(file, access_mode=pikepdf.AccessMode.mmap) as pdf:
            pages = list(pdf.pages)
            _check_whole(pdf, len(pages), page_count)
            chosen = dict(zip(numbers, pages[numbers.start - 1 :], strict=False))
            left_out = {*_beside_pages(pdf), *(kind for page in chosen.values() for kind in _beside_page(page))}
            units: dict[int, Any] = {number: page.get("/UserUnit") for number, page in chosen.items()}
            return left_out, {number: float(unit) for number, unit in units.items() if _enlarges(unit)}
    except (pikepdf.PdfError, pikepdf.PasswordError, TypeError, ValueError):
        # PDFium reads some damaged files that qpdf does not. It draws them within the limits all the same.
        return set(), {}


def _check_whole(pdf: pikepdf.Pdf, pages_in_tree: int, page_count: int) -> None:
    # PDFium believes the declared count, and would pass over the other pages in silence.
    if pages_in_tree > page_count:
        raise damaged()
    needs_rendering: object = pdf.Root.get("/NeedsRendering")
    if needs_rendering is True:
        advice = "Print it to a new PDF from Adobe Reader."
        raise Refused(Reason.UNSUPPORTED, f"The PDF is a dynamic XFA form, whose pages only Adobe can draw. {advice}")


def _beside_pages(pdf: pikepdf.Pdf) -> Iterator[LeftOut]:
    if pdf.trailer.get("/Info") or "/Metadata" in pdf.Root:
        yield LeftOut.METADATA
    if len(pdf.attachments):
        yield LeftOut.ATTACHMENTS


def _beside_page(page: pikepdf.Page) -> Iterator[LeftOut]:
    media = pikepdf.Rectangle(page.mediabox)
    shown = pikepdf.Rectangle(page.cropbox) & media
    if media.width - shown.width >= 1 or media.height - shown.height >= 1:
        yield LeftOut.CROPPED_AREAS
    annotations = page.get("/Annots")
    for annotation in annotations.as_list() if isinstance(annotations, pikepdf.Array) else []:
        if not isinstance(annotation, pikepdf.Dictionary) or annotation.get("/Subtype") in SHOWN_IN_FULL:
            continue
        if annotation.get("/Subtype") == "/FileAttachment":
            yield LeftOut.ATTACHMENTS
        elif annotation.get("/Contents", "") != "":
            yield LeftOut.COMMENTS


def _enlarges(unit: object) -> bool:
    return isinstance(unit, int | Decimal) and unit > 1
