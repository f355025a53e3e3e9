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
from pipeline.page import Box, LeftOut, Method, Page, Pixels, Reading, Region, Word

MOST_DOUBTFUL = 0.25
"""With a larger share of its text in doubt, a page is looked at whole."""
MARGIN = 0.12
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
    is_trusted = request.survey.ours or request.always_ocr
    probe = None if is_trusted else Probe(document.proven_glyphs, request.languages)
    layer = read_text_layer(canvas, contents, glyphs.scaled(canvas.scales), probe)

    is_scan = contents.may_be_a_scan and _has_only_stamps(layer.words, canvas.box)
    pictures = [] if is_scan else _pictures(canvas, contents)
    reading = Reading(Method.OCR, regions=pictures, left_out={LeftOut.HIDDEN_TEXT} if layer.hides_text else set())
    if need_poppler(annotations) or (request.always_ocr and not is_scan):
        from converters.pdf import poppler

        return _to_look_at(poppler.draw(document.file, request.number, like=layer), reading)
    if is_scan or _is_in_doubt(layer, pictures):
        return _to_look_at(layer.pixels, reading)
    return _from_text_layer(layer, reading)


def _has_only_stamps(words: list[Word], page: Box) -> bool:
    """Page and file numbers in the margins, and slanting watermarks."""
    body = page.grown(-round(MARGIN * page.width), -round(MARGIN * page.height))
    return not any(word.flow % 90 == 0 and word.box.within(body).area for word in words)


def _pictures(canvas: Canvas, contents: Contents) -> list[Region]:
    corners = (contents.pictures * canvas.scales).tolist()
    boxes = (Box(*map(math.floor, each[:2]), *map(math.ceil, each[2:])).within(canvas.box) for each in corners)
    return [Region(box, Kind.PICTURE) for box in boxes if min(box.width, box.height) >= SMALLEST_PICTURE_PX]


def _is_in_doubt(layer: TextLayer, pictures: list[Region]) -> bool:
    if not layer.words:
        return bool(pictures) or has_ink_to_read(layer.rest)
    confirmed_glyphs = sum(len(word.text) for word in layer.words)
    return layer.doubtful_glyphs > MOST_DOUBTFUL * (confirmed_glyphs + layer.doubtful_glyphs)


def _to_look_at(pixels: Pixels, reading: Reading) -> Page:
    pixels = grey_if_colourless(pixels)
    return Page(pixels, reading, unread=pixels)


def _from_text_layer(layer: TextLayer, reading: Reading) -> Page:
    reading.method, reading.words = Method.TEXT_LAYER, layer.words
    pixels, rest = grey_if_colourless(layer.pixels), grey_of(layer.rest)
    inked = box_around(~rest)
    if not inked.area:
        return Page(pixels, reading)
    area = inked.grown(4, 4).within(Box(0, 0, rest.shape[1], rest.shape[0]))
    reading.rules = [Box(*np.add(rule, area[:2] * 2).tolist()) for rule in ruled_lines(rest[area.slices])]
    is_unread = reading.regions or has_ink_to_read(rest[area.slices])
    return Page(pixels, reading, layer.rest if is_unread else None)
