"""Tells whether glyphs look like the characters they claim to be, beside the same ones in PDFium's own fonts."""

import ctypes
import string
import unicodedata
from functools import cache

import cv2
import numpy as np
from pypdfium2 import PdfDocument, raw

from converters.looking.raster import Raster
from converters.pdf.canvas import Canvas, Flags, Floats, Ints, View
from converters.pdf.glyphs import Glyphs, read_glyphs

FONTS = (
    *("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Courier", "Courier-Bold"),
    *("Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"),
)
CHARACTERS = string.ascii_letters + string.digits + "!#$%&()*+/:;<=>?@[\\]{}£¥§©®€°²³½«»ßàáâäçèéêëìíîñòóôöùúûüÄÉÖÜ"
SIZE_PX = 20
LEAST_LIKENESS = 0.6
LEAD_OF_A_RIVAL = 0.05

DRAWN_BOX_PX = (-0.75, -0.75, 0, 0.75)
"""Added to the box of a glyph's outline. PDFium draws it on whole pixels, and rounds to the left."""
STEPS = np.linspace(-0.5, 0.5, 21)
"""Where a window is sampled, across and down."""
WINDOW = 4.2
"""In standard deviations of the glyph's ink."""
NARROWEST_WINDOW = 0.6


def look_right(glyphs: Glyphs, strength: Raster) -> Flags:
    """Those that are about as like their own character as like any other."""
    references, characters = _references()
    likeness = _shapes(glyphs, strength) @ references.T
    own = np.where(_families(glyphs)[:, None] == characters, likeness, -1).max(axis=1)
    is_like = (own >= LEAST_LIKENESS) & (own >= likeness.max(axis=1) - LEAD_OF_A_RIVAL)
    return is_like & (glyphs.angle % 90 == 0)  # type: ignore[no-any-return]


def bare_letters(text: str) -> str:
    """One for each character, without its accent or its case."""
    return "".join(unicodedata.normalize("NFD", character)[0].lower()[0] for character in text)


def _families(glyphs: Glyphs) -> Ints:
    return np.array(list(map(ord, bare_letters(glyphs.text))))


def _shapes(glyphs: Glyphs, strength: Raster) -> Raster:
    """Each glyph's ink, upright and stretched to a square, as a vector of length one."""
    boxes = glyphs.ink + DRAWN_BOX_PX
    middles, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
    ink = _sampled(strength, boxes, middles, sizes)
    profiles = np.stack([ink.sum(axis=1), ink.sum(axis=2)], axis=1) + 1e-3
    profiles /= profiles.sum(axis=2, keepdims=True)
    centres = profiles @ STEPS
    spreads = sizes * np.sqrt(profiles @ STEPS**2 - centres**2)
    # A stroke such as "l" keeps blank paper on both sides, or it would be a square of plain ink.
    windows = WINDOW * np.maximum(spreads, NARROWEST_WINDOW * spreads[:, ::-1])
    ink = _sampled(strength, boxes, middles + centres * sizes, windows)
    for turns in range(1, 4):
        is_turned = glyphs.angle == 90 * turns
        ink[is_turned] = np.rot90(ink[is_turned], turns, axes=(1, 2))
    shapes = cv2.GaussianBlur(ink.reshape(-1, len(STEPS)), (0, 0), 1).reshape(ink.shape)[:, ::2, ::2]
    shapes = shapes.reshape(len(glyphs), -1) - shapes.mean(axis=(1, 2))[:, None]
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6)  # type: ignore[no-any-return]


def _sampled(strength: Raster, boxes: Floats, middles: Floats, windows: Floats) -> Raster:
    """A square of samples from each window. Those outside the glyph's box, where its neighbours are, stay blank."""
    places = (middles[..., None] + windows[..., None] * STEPS).astype(np.float32)
    places[(places < boxes[:, :2, None]) | (places > boxes[:, 2:, None])] = -2
    x, y = np.tile(places[:, 0] - 0.5, len(STEPS)), np.repeat(places[:, 1] - 0.5, len(STEPS), axis=1)
    return cv2.remap(strength, x, y, cv2.INTER_LINEAR).reshape(-1, len(STEPS), len(STEPS)).astype(np.float32)


@cache
def _references() -> tuple[Raster, Ints]:
    line = ctypes.create_string_buffer(" ".join(CHARACTERS).encode("utf-16-le") + b"\0\0")
    with PdfDocument.new() as sheet:
        page = sheet.new_page(1.3 * SIZE_PX * len(CHARACTERS), 2 * SIZE_PX * (len(FONTS) + 1))
        for row, font in enumerate(FONTS, 1):
            text = raw.FPDFPageObj_NewTextObj(sheet, font.encode(), SIZE_PX)
            raw.FPDFText_SetText(text, ctypes.cast(line, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, SIZE_PX, 2 * SIZE_PX * row)
            raw.FPDFPage_InsertObject(page, text)
        canvas = Canvas.at_scale(page, 1, in_colour=False)
        glyphs = read_glyphs(page, View(page)).scaled(canvas.scales)
        return _shapes(glyphs, ~canvas.draw()), _families(glyphs)
