"""Reads one page of a PDF: from its text layer where the pixels confirm it, and otherwise by looking."""

import math
from contextlib import closing

import numpy as np
from pypdfium2 import PdfPage

from converters.looking import has_ink_to_read, ruled_lines
from converters.looking.raster import box_around, grey_of
from converters.pdf.annotations import annotations_of, flatten, need_poppler
from converters.pdf.canvas import Canvas, View, grey_if_colourless
from converters.pdf.contents import Contents, contents_of
from converters.pdf.document import Document
from converters.pdf.glyphs import read_glyphs
from converters.pdf.probe import Probe
from converters.pdf.resolution import scale_for
from converters.pdf.text_layer import TextLayer, read_text_layer
from converters.reader_messages import Rasterize
from pipeline.findings import Kind
from pipeline.page import Box, LeftOut, Method, Page, Pixels, Reading, Region

MOST_DOUBTFUL = 0.25
"""With a larger share of its words in doubt, a page is looked at whole."""
WORDS_OF_A_STAMP = 30
BACKDROP_SHARE = 0.6
SMALLEST_PICTURE_PX = 24


def read_page(document: Document, request: Rasterize) -> Page:
    with closing(document.pdf[request.number - 1]) as page:
        if not flatten(page, annotations_of(page)):
            return _read(page, document, request)
    with closing(document.pdf[request.number - 1]) as page:
        return _read(page, document, request)


def _read(page: PdfPage, document: Document, request: Rasterize) -> Page:
    view, annotations = View(page), annotations_of(page)
    contents, glyphs = contents_of(page, view), read_glyphs(page, view)
    scale = scale_for(page.get_size(), contents, glyphs, request)
    canvas = Canvas.at_scale(page, scale, in_colour=contents.may_have_colour or bool(annotations))
    by_poppler = request.always_ocr or need_poppler(annotations)
    probe = None if request.survey.ours or by_poppler else Probe(document.proven_glyphs, request.languages)
    as_drawn = canvas.draw() if by_poppler else None
    layer = read_text_layer(canvas, contents, glyphs.scaled(canvas.scales), probe)
    left_out = {LeftOut.HIDDEN_TEXT} if layer.hides_text else set()
    pictures = _pictures(canvas, contents)
    if as_drawn is not None:
        return _to_look_at(_by_poppler(document, request.number, as_drawn, layer.pixels), left_out)
    if _is_in_doubt(layer, pictures, canvas.box):
        return _to_look_at(layer.pixels, left_out)
    return _with_rest(
        layer, [box for box in pictures if box.area < BACKDROP_SHARE * canvas.box.area], left_out, bool(pictures)
    )


def _to_look_at(pixels: Pixels, left_out: set[LeftOut]) -> Page:
    pixels = grey_if_colourless(pixels)
    return Page(pixels, Reading(Method.OCR, left_out=left_out), unread=pixels)


def _by_poppler(document: Document, number: int, as_drawn: Pixels, flattened: Pixels) -> Pixels:
    """Illegible text is painted out here too."""
    import cv2

    from converters.pdf import poppler

    pixels = poppler.draw(document.file, number, as_drawn.shape[1], as_drawn.shape[0])
    painted_out = cv2.dilate(grey_of(cv2.absdiff(as_drawn, flattened)), np.ones((5, 5), np.uint8)) > 0
    pixels[painted_out] = np.atleast_3d(flattened)[painted_out]
    return pixels


def _pictures(canvas: Canvas, contents: Contents) -> list[Box]:
    corners = contents.pictures * canvas.scales
    boxes = (Box(*map(math.floor, each[:2]), *map(math.ceil, each[2:])).within(canvas.box) for each in corners.tolist())
    return [box for box in boxes if box.area]


def _is_in_doubt(layer: TextLayer, pictures: list[Box], page: Box) -> bool:
    if layer.doubtful_words > MOST_DOUBTFUL * (len(layer.words) + layer.doubtful_words):
        return True
    is_scan = len(layer.words) < WORDS_OF_A_STAMP and sum(box.area for box in pictures) > BACKDROP_SHARE * page.area
    return is_scan or (not layer.words and (bool(pictures) or has_ink_to_read(layer.rest)))


def _with_rest(layer: TextLayer, pictures: list[Box], left_out: set[LeftOut], has_pictures: bool) -> Page:
    reading = Reading(Method.TEXT_LAYER, layer.words, left_out=left_out)
    rest = grey_of(layer.rest)
    inked = box_around(~rest)
    if not inked.area:
        return Page(grey_if_colourless(layer.pixels), reading)
    area = inked.grown(4, 4).within(Box(0, 0, rest.shape[1], rest.shape[0]))
    reading.rules = [Box(*np.add(rule, area[:2] * 2).tolist()) for rule in ruled_lines(rest[area.slices])]
    reading.regions = [
        Region(box, Kind.PICTURE) for box in pictures if min(box.width, box.height) >= SMALLEST_PICTURE_PX
    ]
    is_unread = has_ink_to_read(rest[area.slices])
    return Page(grey_if_colourless(layer.pixels), reading, layer.rest if is_unread else None)
