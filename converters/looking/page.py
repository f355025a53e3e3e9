"""Looks at a page, and says where its words, codes, faces and unread writing lie."""

from collections.abc import Iterator
from statistics import median

import numpy as np

from converters.looking.drawn import patches_to_read
from converters.looking.photos import find_faces
from converters.looking.raster import Raster, grey_of, moved, shifting, turning
from converters.looking.reading import Reader, ReadLine
from converters.looking.sheet import prepare
from converters.looking.words import READ
from pipeline.findings import Kind
from pipeline.page import Box, Method, Page, Pixels, Reading, Region, Word

WORTH_A_GUESS = 0.15
"""A covered word still helps the detector to see the whole of a name or number, unless it is sheer noise."""


def look(pixels: Pixels, languages: tuple[str, ...], *, whole_page: bool) -> Page:
    """A whole page is turned upright. Otherwise `pixels` is what a text layer left unexplained, and stays as it lies."""
    reading, turns = Reading(Method.OCR), 0
    for patch in [Box(0, 0, pixels.shape[1], pixels.shape[0])] if whole_page else patches_to_read(pixels):
        turns = _look_at(pixels, patch, languages, reading, may_turn=whole_page)
    return Page(np.ascontiguousarray(np.rot90(pixels, turns)), reading)


def _look_at(pixels: Pixels, patch: Box, languages: tuple[str, ...], reading: Reading, *, may_turn: bool) -> int:
    """Adds to `reading`, and returns the quarter turns that the page is to be published with."""
    prepared = prepare(pixels[patch.slices])
    reader = Reader(prepared.sheet, languages)
    upright = reader.upright_turns()
    lines = list(reader.read(upright))
    page_turns = upright if may_turn else 0
    publishing = turning(pixels.shape, page_turns) @ shifting(patch.left, patch.top)

    def levelling(turns: int) -> Raster:
        """From a turned sheet to the page's scale, with the middle of the patch staying where it is."""
        middle = moved(patch, turning(pixels.shape, turns))
        height, width = reader.sheets[turns].strength.shape
        to_middle = shifting((middle.left + middle.right) / 2, (middle.top + middle.bottom) / 2)
        return to_middle @ np.diag([1 / prepared.scale, 1 / prepared.scale, 1]) @ shifting(-width / 2, -height / 2)

    usual_height = median([read.line.height for read in lines for _ in read.words] or [0])
    # Blur and the working copy's threshold leave a faint rim around each stroke.
    rim = max(round(prepared.sheet.size / 12), 1)
    for read in lines:
        to_page, to_level = publishing @ reader.sheets[read.turns].to_page, levelling(read.turns)
        for text, box, level, confidence in _words(read, usual_height):
            flow = (read.turns - page_turns) % 4
            reading.words.append(Word(text, moved(box, to_page), moved(level, to_level), flow, confidence))
        reading.regions += [Region(moved(box.grown(2 * rim, 2 * rim), to_page), Kind.UNREAD) for box in read.unread]
    reading.regions += [Region(moved(box, publishing @ prepared.sheet.to_page), Kind.UNREAD) for box in reader.crumbs()]
    by_looks = {
        Kind.CODE: prepared.codes,
        Kind.FACE: find_faces(grey_of(pixels[patch.slices]), prepared.tones, upright),
        Kind.PICTURE: prepared.tones.photographs(),
    }
    reading.regions += [Region(moved(box, publishing), kind) for kind, boxes in by_looks.items() for box in boxes]
    to_level = levelling(page_turns) @ turning(prepared.sheet.strength.shape, page_turns)
    reading.rules += [moved(rule, to_level) for rule in prepared.rules]
    return page_turns


def _words(read: ReadLine, usual_height: float) -> Iterator[tuple[str, Box, Box, float]]:
    """Text, box, level place and confidence. Lines of nearly the usual height get just that, or each were a heading."""
    line = read.line
    height = usual_height if 0.72 < line.height / usual_height < 1.2 else line.height
    baseline = float(np.polyval(line.baseline, (line.box.left + line.box.right) / 2))
    top, bottom = round(baseline - 1.2 * height), round(baseline + 0.35 * height)
    for word in read.words:
        if word.confidence >= (WORTH_A_GUESS if line.is_long and word.letters else READ):
            yield word.text, word.box, Box(word.box.left, top, word.box.right, bottom), round(word.confidence, 2)
