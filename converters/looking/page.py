"""Looks at a page, and says where its words, codes, faces and unread writing lie."""

from itertools import pairwise
from statistics import median

import numpy as np

from converters.looking.drawn import patches_to_read
from converters.looking.faces import find_faces
from converters.looking.raster import Raster, grey_of, moved, shifting, turning
from converters.looking.reading import Reader, ReadLine
from converters.looking.sheet import prepare
from converters.looking.words import Seen
from pipeline.findings import Kind
from pipeline.page import Box, Method, Page, Pixels, Reading, Region, Word

LOWEST_WRITING_PX = 5
STRANGEST_GUESS = 0.8
"""A covered word still helps the detector to see the whole of a name or number, unless it is sheer noise."""


def look(pixels: Pixels, languages: tuple[str, ...], *, whole_page: bool) -> Page:
    """A whole page is turned upright. Otherwise `pixels` is what a text layer left, and stays as it lies."""
    reading, turns = Reading(Method.OCR), 0
    for patch in [Box(0, 0, pixels.shape[1], pixels.shape[0])] if whole_page else patches_to_read(pixels):
        if min(patch.width, patch.height) >= LOWEST_WRITING_PX:
            turns = _look_at(pixels, patch, languages, reading, may_turn=whole_page)
    return Page(np.ascontiguousarray(np.rot90(pixels, turns)), reading)


def _look_at(pixels: Pixels, patch: Box, languages: tuple[str, ...], reading: Reading, *, may_turn: bool) -> int:
    """Adds to `reading`, and returns the quarter turns that the page is to be published with."""
    prepared = prepare(pixels[patch.slices])
    reader = Reader(prepared.sheet, languages)
    upright = reader.upright_turns()
    lines, scraps = reader.read(upright)
    page_turns = upright if may_turn else 0
    publishing = turning(pixels.shape, page_turns) @ shifting(patch.left, patch.top)

    def levelling(turns: int) -> Raster:
        """From a turned sheet to the page's scale, with the middle of the patch staying where it is."""
        middle = moved(patch, turning(pixels.shape, turns))
        height, width = reader.sheets[turns].strength.shape
        to_middle = shifting((middle.left + middle.right) / 2, (middle.top + middle.bottom) / 2)
        unscaling: Raster = np.diag([1 / prepared.scale, 1 / prepared.scale, 1])
        return np.asarray(to_middle @ unscaling @ shifting(-width / 2, -height / 2))

    def cover(boxes: list[Box], turns: int) -> None:
        # Blur and the working copy's threshold leave a faint rim around each stroke.
        to_page = publishing @ reader.sheets[turns].to_page
        for box in boxes:
            rim = max(round(min(prepared.sheet.size / 4, box.height / 7)), 2)
            reading.regions.append(Region(moved(box.grown(rim, rim), to_page), Kind.UNREAD))

    usual_height = median([read.line.height for read in lines for _ in read.words] or [1])
    to_levels = [levelling(turns) for turns in range(4)]
    for read in lines:
        to_page, flow = publishing @ reader.sheets[read.turns].to_page, (read.turns - page_turns) % 4
        reading.words += _words(read, usual_height, to_page, to_levels[read.turns], flow)
        cover(read.unread, read.turns)
    cover(scraps, upright)
    faces = find_faces(grey_of(pixels[patch.slices]), prepared.tones, upright)
    by_looks = {
        Kind.CODE: prepared.codes,
        Kind.FACE: [face for face in faces if all(face.within(code).area < face.area / 2 for code in prepared.codes)],
        Kind.PICTURE: prepared.tones.photographs(),
    }
    reading.regions += [Region(moved(box, publishing), kind) for kind, boxes in by_looks.items() for box in boxes]
    to_level = to_levels[page_turns] @ turning(prepared.sheet.strength.shape, page_turns)
    reading.rules += [moved(rule, to_level) for rule in prepared.rules]
    return page_turns


def _words(read: ReadLine, usual_height: float, to_page: Raster, to_level: Raster, flow: int) -> list[Word]:
    line = read.line
    # Lines of nearly the usual height get just that, or each were a heading.
    height = usual_height if 0.72 < line.height / usual_height < 1.25 else line.height
    baseline = float(np.polyval(line.baseline, (line.box.left + line.box.right) / 2))
    top, bottom = round(baseline - 1.2 * height), round(baseline + 0.35 * height)
    seen = [word for word in read.words if _is_worth_having(word, read)]
    baselines = np.polyval(line.baseline, [(word.box.left + word.box.right) / 2 for word in seen]).tolist()
    words = []
    for word, base in zip(seen, baselines, strict=True):
        left, _, right, _ = word.box
        # At the line's full height, so that a black box does not show which letters are tall.
        box = word.box.joined(Box(left, round(base - line.height), right, round(base + 0.2 * line.height)))
        # With the blank sides that letters have in a text layer, or a typewriter's spaces would part cells.
        level = moved(Box(left, top, right, bottom).grown(round(0.16 * height), 0), to_level)
        words.append(
            Word(word.text, moved(box, to_page), level, flow, round(word.confidence, 2), steps=_steps(box, to_page))
        )
    return words


def _is_worth_having(word: Seen, read: ReadLine) -> bool:
    if word.letters and word.box not in read.unread:
        return True
    return bool(word.text) and word.strangeness < STRANGEST_GUESS and (word.letters > 0 or word.is_sure)


def _steps(box: Box, to_page: Raster) -> list[Box] | None:
    tilt = min(abs(to_page[:2, 0])) / max(abs(to_page[:2, 0]))
    count = min(int(5 * tilt * box.width / box.height), box.width // box.height) + 1
    if count == 1:
        return None
    edges = np.linspace(box.left, box.right, count + 1).round().astype(int).tolist()
    return [moved(Box(left, box.top, right, box.bottom), to_page) for left, right in pairwise(edges)]
