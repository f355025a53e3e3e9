"""Judges ink that was not read by its looks. Writing is covered; drawings, ticks and dirt stay."""

import cv2
import numpy as np

from converters.looking.lines import Line
from converters.looking.raster import Raster, boxes_of, closed, opened, scaled
from converters.looking.sheet import Sheet
from pipeline.page import Box

STRAIGHT_STRETCH = 2.6
"""A pen seldom goes this far without a turn."""


def is_drawing(sheet: Sheet, piece: int) -> bool:
    """Frames, arrows, plotted lines, bars, pies and punch holes."""
    box = Box(*sheet.boxes[piece].tolist())
    if max(box.width, box.height) < 1.8 * sheet.size:
        return False
    shape = np.pad(sheet.numbers[box.slices] == piece, 1).view(np.uint8)
    outlines = cv2.findContours(shape, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    corners = [cv2.approxPolyDP(outline, sheet.size / 6, True)[:, 0] for outline in outlines]
    sides = np.concatenate([np.hypot(*(polygon - np.roll(polygon, 1, axis=0)).T) for polygon in corners])
    is_straight = sides[sides > STRAIGHT_STRETCH * sheet.size].sum() > 0.7 * sides.sum()
    hull = cv2.convexHull(np.vstack(outlines))
    # A blot has one outline as long as its hull, and a ring has two. Writing winds far more, or far less evenly.
    is_round = len(outlines) <= 2 and min(map(cv2.contourArea, outlines)) > 0.72 * cv2.contourArea(hull)
    is_solid = shape.sum() > 0.85 * cv2.contourArea(hull) and len(outlines) == 1
    return bool(is_straight or is_solid or (is_round and min(box.width, box.height) > 1.8 * sheet.size))


def could_be_writing(sheet: Sheet, line: Line, box: Box) -> bool:
    """Whether a word's box could hold two letters, or one of a longer line."""
    if box.height < min(0.45 * line.height, 0.6 * sheet.size) or box.width < 0.3 * line.height:
        return False
    if sheet.in_photo[line.letters].mean() > 0.5:
        return is_lettering(sheet, line)
    if len(line.letters) > 2:
        return True
    return box.height > 0.55 * sheet.size and (line.box.width > 1.9 * sheet.size or box.height > 2.4 * sheet.size)


def is_lettering(sheet: Sheet, line: Line) -> bool:
    """Whether pieces in a photograph stand in rank, as the letters of a sign do and leaves do not."""
    left, top, right, bottom = sheet.boxes[line.letters].T
    on_baseline = abs(bottom - np.polyval(line.baseline, (left + right) / 2)) < 0.1 * line.height
    in_rank = on_baseline & (bottom - top > 0.55 * line.height) & (bottom - top < 1.2 * line.height)
    is_close = (right - left).sum() > 0.6 * line.box.width
    return bool(in_rank.sum() >= max(4, 0.7 * len(left)) and is_close and len(line.marks) < len(left))


def crumbled_writing(sheet: Sheet, crumbs: Raster) -> list[Box]:
    """Faded strokes and dot-matrix print fall into pieces that are too small for letters, but lie close together."""
    step = sheet.size / 4
    crumbs = crumbs[~sheet.in_photo[crumbs]]
    cells = np.zeros((int(len(sheet.strength) / step) + 1, int(sheet.strength.shape[1] / step) + 1), np.uint8)
    for left, top, right, bottom in (sheet.boxes[crumbs] / step).astype(int).tolist():
        cells[top : bottom + 1, left : right + 1] = 255
    return [scaled(box, step) for box in boxes_of(opened(closed(cells, 5, 3), 9, 3)) if box.height > 3]
