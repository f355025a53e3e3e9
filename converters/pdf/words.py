"""Parts a page's glyphs into words."""

import unicodedata
from itertools import compress

import numpy as np

from converters.pdf.canvas import Flags, Floats, Ints
from converters.pdf.glyphs import Glyphs, Space
from pipeline.page import Box, Word

# In ems.
ASCENT, DESCENT = 0.9, 0.25
NO_ROOM = 0.04
NARROWEST_SPACE = 0.14
WIDEST_LETTER_SPACING = 0.65
TIGHTEST_KERNING = 0.35
LARGEST_STEP_ON_A_LINE = 0.2
SMALLEST_OVERLAP = 0.3

FRINGE_PX = (-1.6, -1, 2, 2)
"""From a glyph's outline to the last pixel that smoothing can touch. PDFium draws up to a pixel further left."""


class Words:
    """Each word is a run of glyphs, which are measured in pixels."""

    def __init__(self, glyphs: Glyphs) -> None:
        self.glyphs = glyphs = _in_order_of_place(glyphs)
        begins = _beginnings(glyphs)
        self.first: Ints = np.flatnonzero(begins)
        self.end: Ints = np.append(self.first[1:], len(glyphs))
        self.of_glyph: Ints = np.cumsum(begins) - 1
        self.em = self._most(glyphs.em)
        self._drawn = np.floor(glyphs.ink + FRINGE_PX)
        self.boxes: Ints = np.hstack([self._least(self._drawn[:, :2]), self._most(self._drawn[:, 2:])]).astype(np.int64)
        text = glyphs.text
        self.texts = [text[first:end] for first, end in zip(self.first.tolist(), self.end.tolist(), strict=True)]

    def with_any(self, glyphs: Flags) -> Flags:
        return np.logical_or.reduceat(glyphs, self.first)

    def overlaps(self, among: Flags) -> list[tuple[int, int]]:
        """The pairs of words that are drawn over each other."""
        order = np.flatnonzero(among)
        order = order[np.argsort(self.boxes[order, 1], kind="stable")]
        boxes = self.boxes[order]
        thickness = np.minimum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])
        slack = np.minimum(SMALLEST_OVERLAP * self.em[order] + np.ptp(FRINGE_PX), 0.75 * thickness)
        # Each word meets only those whose top lies within its height.
        counts = np.maximum(np.searchsorted(boxes[:, 1], boxes[:, 3]) - np.arange(len(order)) - 1, 0)
        one = np.repeat(np.arange(len(order)), counts)
        other = one + 1 + np.arange(len(one)) - np.repeat(np.cumsum(counts) - counts, counts)
        for low, high in ((0, 2), (1, 3)):
            shared = np.minimum(boxes[one, high], boxes[other, high]) - np.maximum(boxes[one, low], boxes[other, low])
            meet = shared > np.minimum(slack[one], slack[other])
            one, other = one[meet], other[meet]
        return list(zip(order[one].tolist(), order[other].tolist(), strict=True))

    def as_read(self, chosen: Flags, exact: Flags) -> list[Word]:
        """Spans go to `exact` words that a value could be part of, such as "Tel:4960". Plain words go whole."""
        glyphs, baseline, flows = self.glyphs, self.glyphs.baseline[self.first], self.glyphs.angle[self.first]
        top, bottom = baseline - ASCENT * self.em, baseline + DESCENT * self.em
        places = np.array([self._least(glyphs.start), top, self._most(glyphs.end), bottom]).round().astype(int)
        boxes, levels = map(Box, *self.boxes.T.tolist()), map(Box, *places.tolist())
        words = list(map(Word, self.texts, boxes, levels, flows.tolist()))
        lefts, rights = self._spans()
        for index in np.flatnonzero(exact & (flows == 0) & self.with_any(~glyphs.are(_is_cased_letter))).tolist():
            own = slice(self.first[index], self.end[index])
            words[index].spans = list(zip(lefts[own], rights[own], strict=True))
        return list(compress(words, chosen.tolist()))

    def _spans(self) -> tuple[list[int], list[int]]:
        """Left and right of each glyph, grown as its word's box was."""
        left, right = self._drawn[:, 0], self._drawn[:, 2]
        left = left + (self.boxes[:, 0] - self._least(left))[self.of_glyph]
        right = right + (self.boxes[:, 2] - self._most(right))[self.of_glyph]
        return left.astype(int).tolist(), right.astype(int).tolist()

    def _least(self, values: Floats) -> Floats:
        return np.minimum.reduceat(values, self.first)

    def _most(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.first)


def _in_order_of_place(glyphs: Glyphs) -> Glyphs:
    """Some programs draw a word in pieces, such as its "ü" later and from another font."""
    begins = _beginnings(glyphs)
    first = np.flatnonzero(begins)
    order = np.lexsort((glyphs.start[first], glyphs.baseline[first].round(), glyphs.angle[first]))
    return glyphs[np.argsort(np.argsort(order)[np.cumsum(begins) - 1], kind="stable")]


def _beginnings(glyphs: Glyphs) -> Flags:
    """Whether each glyph begins a word."""
    em, space = np.maximum(glyphs.em[1:], glyphs.em[:-1]), glyphs.space_before[1:]
    leaves_line = (np.diff(glyphs.angle) != 0) | (np.abs(np.diff(glyphs.baseline)) > LARGEST_STEP_ON_A_LINE * em)
    forwards, backwards = glyphs.start[1:] - glyphs.end[:-1], glyphs.start[:-1] - glyphs.end[1:]
    runs_leftwards = glyphs.are(_runs_leftwards)
    gaps = np.where(runs_leftwards[1:] | runs_leftwards[:-1], np.maximum(forwards, backwards), forwards) / em
    is_stacked = glyphs.shares_ink[1:] | glyphs.are(_is_mark)[1:]
    # InDesign follows each ligature with a space that takes no room.
    is_typed_space = (space == Space.TYPED) & ~(glyphs.shares_ink[:-1] & (gaps < NO_ROOM))
    steps_back = (gaps < -TIGHTEST_KERNING) & ~is_stacked
    certain = leaves_line | is_typed_space | steps_back | np.diff(_is_leader(glyphs))
    is_sign = ~glyphs.are(str.isalnum)
    spacing = _letter_spacing(np.where(certain, np.inf, gaps)) * ~(is_sign[1:] & is_sign[:-1])
    is_wide = gaps - spacing > NARROWEST_SPACE
    # An italic "f" leans over most of a space.
    is_narrow_space = (space == Space.GUESSED) & (gaps > NO_ROOM) & (gaps < NARROWEST_SPACE)
    return np.append(True, certain | is_wide | is_narrow_space)


def _letter_spacing(gaps: Floats) -> Floats:
    """In spaced-out type, a gap is a space only if it is wider than those beside it."""
    padded = np.pad(gaps, 2, constant_values=np.inf)
    beside = np.minimum(padded[1:-3], padded[3:-1])
    # "from 6 h to" has three equal gaps too, but tight letters on both sides of them.
    goes_on = np.maximum(padded[:-4], padded[4:]) > beside / 2
    return np.where(goes_on & (beside <= WIDEST_LETTER_SPACING), np.maximum(beside, 0), 0)


def _is_leader(glyphs: Glyphs) -> Flags:
    """Rows of dots and underscores, on which forms are filled in."""
    is_filler = np.pad(glyphs.are(_is_filler), 2)
    of_three = is_filler[:-2] & is_filler[1:-1] & is_filler[2:]
    return of_three[:-2] | of_three[1:-1] | of_three[2:]


def _is_cased_letter(character: str) -> bool:
    return character.islower() or character.isupper()


def _is_filler(character: str) -> bool:
    return character in "._…"


def _runs_leftwards(character: str) -> bool:
    return unicodedata.bidirectional(character) in ("R", "AL")


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")
