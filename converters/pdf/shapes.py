"""Tells whether glyphs look like the characters they claim to be, beside the same ones in PDFium's own fonts."""

import ctypes
import string
import unicodedata
from functools import cache, lru_cache

import cv2
import numpy as np
from pypdfium2 import PdfDocument, raw

from converters.looking.raster import Raster
from converters.pdf.canvas import Canvas, Flags, Ints, View
from converters.pdf.glyphs import Glyphs, read_glyphs

FONTS = (
    *("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Courier", "Courier-Bold"),
    *("Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"),
)
CHARACTERS = string.ascii_letters + string.digits + "!#$%&()*+/:;<=>?@[\\]{}£¥§©®€ßàáâäçèéêëìíîñòóôöùúûüÄÉÖÜ"
LOOK_ALIKES = str.maketrans("I1|!ı0‘’“”„–—−", 'lllllo\'\'"""---')
SIZE_PX = 24
SAMPLES = 12
"""Across and down each glyph."""
LEAST_LIKENESS = 0.6
LEAD_OF_A_RIVAL = 0.04


def look_right(glyphs: Glyphs, strength: Raster) -> Flags:
    """Those that are about as like their own character as like any other."""
    references, characters = _references()
    likeness = _shapes(glyphs, strength) @ references.T
    own = np.where(_families(glyphs)[:, None] == characters, likeness, -1).max(axis=1)
    is_like = (own >= LEAST_LIKENESS) & (own >= likeness.max(axis=1) - LEAD_OF_A_RIVAL)
    return is_like & (glyphs.angle % 90 == 0)  # type: ignore[no-any-return]


@lru_cache(maxsize=4096)
def family_of(character: str) -> str:
    """The same for characters that differ only in accent or case, or that no eye tells apart."""
    return unicodedata.normalize("NFD", character)[0].translate(LOOK_ALIKES).lower()[0]


def _families(glyphs: Glyphs) -> Ints:
    return np.array([ord(family_of(character)) for character in glyphs.text])


def _shapes(glyphs: Glyphs, strength: Raster) -> Raster:
    """Each glyph's ink, upright and stretched to a square, as a vector of length one."""
    middles, sizes = (glyphs.ink[:, :2] + glyphs.ink[:, 2:]) / 2 - 0.5, glyphs.ink[:, 2:] - glyphs.ink[:, :2] + 1
    # A stroke such as "l" keeps blank paper on both sides, or it would be a square of plain ink.
    windows = np.maximum(sizes, 0.55 * sizes[:, ::-1]) * 1.15
    steps = (np.arange(2 * SAMPLES) + 0.5) / (2 * SAMPLES) - 0.5
    grid = np.add.outer(1j * steps, steps)
    turned = np.exp(1j * np.radians(glyphs.angle))[:, None, None] * grid
    x, y = turned.real * windows[:, :1, None], turned.imag * windows[:, 1:, None]
    is_own = (np.abs(x) <= sizes[:, :1, None] / 2 + 0.25) & (np.abs(y) <= sizes[:, 1:, None] / 2 + 0.5)
    maps = [
        (offset + middles[:, [axis], None]).astype(np.float32).reshape(len(glyphs), -1)
        for axis, offset in enumerate((x, y))
    ]
    fine = cv2.remap(strength, maps[0], maps[1], cv2.INTER_LINEAR).reshape(is_own.shape) * is_own
    coarse = cv2.resize(fine.reshape(-1, 2 * SAMPLES), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    shapes = cv2.GaussianBlur(coarse.astype(np.float32), (3, 3), 0.7).reshape(len(glyphs), -1)
    shapes -= shapes.mean(axis=1, keepdims=True)
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6)  # type: ignore[no-any-return]


@cache
def _references() -> tuple[Raster, Ints]:
    line = " ".join(CHARACTERS).encode("utf-16-le") + b"\0\0"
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
