"""Finds ruled lines on a levelled page, so that they can be lifted off the writing that touches them."""

import cv2
import numpy as np

from converters.looking.raster import (
    Raster,
    box_around,
    boxes_of,
    closed,
    opened,
    over,
    rectangle,
    scaled,
    spread,
    transposed,
)
from pipeline.page import Box

SHORTEST_RULE = 3.4
SHORTEST_POST = 1.7
SHADED_ROW_CONTRAST = 14
SLENDERNESS = 14
"""Length over thickness. The stem of a large letter is stouter."""


def find_rules(mask: Raster, size: float) -> tuple[Raster, list[Box]]:
    """Return the pixels that belong to rules alone, and the rules."""
    level, upright = _rules(mask, size), transposed(_rules(transposed(mask), size))
    if not (ruled := level | upright).any():
        return ruled, []
    upright |= _posts(mask, level, size)
    level |= transposed(_posts(transposed(mask), transposed(upright), size))
    ruled = spread(level, 1, 3) | spread(upright, 3, 1)
    # A stroke that goes on beyond a rule keeps the part where they cross.
    writing = opened(mask & ~ruled, 3, 1), opened(mask & ~ruled, 1, 3)
    crossings = closed(writing[0], 1, size / 2) & ~upright | closed(writing[1], size / 2, 1) & ~level
    return ruled & ~crossings, boxes_of(level) + boxes_of(upright)


def for_layout(rules: list[Box], ground: Raster, size: float, step: float) -> list[Box]:
    """The rules with their breaks mended, and the edges of shaded rows. `ground` has a cell for `step` pixels."""
    cells = size / step
    edges = over(cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, rectangle(1, 3)), SHADED_ROW_CONTRAST)
    level, upright = opened(edges, 12 * cells, 1), np.zeros_like(ground)
    level &= ~spread(opened(level, 1, 5), 1, 3)
    shaded_rows = closed(level, 1, 5 * cells)
    for rule in rules:
        (level if rule.width > rule.height else upright)[scaled(rule, 1 / step).grown(1, 1).slices] = 255
    # A dark row hides the walls between its cells.
    upright |= spread(upright, 1, 10 * cells) & shaded_rows
    mended = boxes_of(closed(level, 3 * cells, 1)) + boxes_of(closed(upright, 1, 5 * cells))
    return [scaled(_middle_line(box), step) for box in mended]


def _middle_line(box: Box) -> Box:
    x, y = (box.left + box.right) // 2, (box.top + box.bottom) // 2
    return Box(box.left, y, box.right, y + 1) if box.width > box.height else Box(x, box.top, x + 1, box.bottom)


def _rules(mask: Raster, size: float) -> Raster:
    """Those that run across. They may waver by a pixel or two."""
    runs = opened(spread(mask, 1, 3), SHORTEST_RULE * size, 1)
    # Small type that has run together makes a band, far thicker than any rule.
    runs &= ~spread(opened(runs, 1, 0.75 * size), 1, 3)
    rules = np.zeros_like(mask)
    for outline in cv2.findContours(runs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = box_around(outline)
        own = np.zeros((box.height, box.width), np.uint8)
        cv2.drawContours(own, [outline], 0, (255,), cv2.FILLED, offset=(-box.left, -box.top))
        own &= mask[box.slices]
        thickness = np.count_nonzero(own, axis=0)
        thin = np.quantile(thickness, 0.25)
        if box.width < max(SHORTEST_RULE * size, SLENDERNESS * thin):
            continue
        # So do the serifs of a word, but they have letters standing all along them.
        beside = mask[box.grown(0, 3).slices].sum(axis=0) / 255 > thickness + 1
        if box.width > 10 * size or beside.mean() < 0.3:
            rules[box.slices] |= own
    return rules


def _posts(mask: Raster, rules: Raster, size: float) -> Raster:
    """Short upright strokes that join two rules: the sides of a field, or of its cells."""
    posts = np.zeros_like(mask)
    runs = opened(mask | spread(rules, 1, 3), 1, SHORTEST_POST * size)
    for box in boxes_of(runs):
        ends = (
            rules[box.top : box.top + 4, box.left : box.right],
            rules[box.bottom - 4 : box.bottom, box.left : box.right],
        )
        if box.width < 0.6 * size and all(end.any() for end in ends):
            posts[box.slices] = runs[box.slices]
    return posts
