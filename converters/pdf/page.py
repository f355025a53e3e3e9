"""Reads one page of a PDF."""

from converters.pdf.document import Document
from converters.reader_messages import Rasterize
from pipeline.page import Method, Page, Reading


def read_page(document: Document, request: Rasterize) -> Page:
    page = document.pdf[request.number - 1]
    pixels = page.render(150 / 72, rev_byteorder=True).to_numpy().copy()
    return Page(pixels, Reading(Method.OCR), pixels)
