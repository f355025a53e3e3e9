"""Tells drawings and the details of photographs from writing, by their looks."""

import cv2
import numpy as np

from converters.looking.lines import Line
from converters.looking.raster import Raster, boxes_of, over, scaled, spread
from converters.looking.sheet import Sheet
from pipeline.page import Box

STRAIGHT_STRETCH = 2.6
"""A pen seldom goes this far without a turn."""
TALLEST_SIGNATURE = 18
CORNERS_OF_A_SYLLABLE = 17


def is_drawing(sheet: Sheet, piece: int) -> bool:
    """Frames, arrows, plotted lines and points, bars, pies and punch holes."""
    box = Box(*sheet.boxes[piece].tolist())
    extent = max(box.width, box.height) / sheet.size
    if extent < 0.7:
        return False
    shape = _shape(sheet, piece)
    outlines = cv2.findContours(shape, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    hull = cv2.contourArea(cv2.convexHull(np.vstack(outlines)))
    is_solid = len(outlines) == 1 and cv2.contourArea(outlines[0]) > 0.88 * hull
    if extent < 1.8:
        return is_solid and min(box.width, box.height) > 0.75 * max(box.width, box.height)
    if 0.7 * sheet.size < box.height < min(2.6 * sheet.size, box.width / 1.5) and 0.33 < shape.sum() / box.area < 0.9:
        return False  # A word whose letters have run together.
    if len(outlines) == 1 and 0.5 * sheet.size < box.width < box.height < 3.5 * sheet.size:
        return False  # A slash, or a digit of one stroke.
    sides = np.concatenate([_sides(corners) for corners in _polygons(shape, sheet.size)])
    is_straight = sides[sides > STRAIGHT_STRETCH * sheet.size].sum() > 0.65 * sides.sum()
    is_ring = len(outlines) == 2 and min(map(cv2.contourArea, outlines)) > 0.72 * hull
    # A plotted line never turns back, and a pen does all the time.
    is_plot = box.width > 10 * sheet.size and (shape[1:] > shape[:-1]).sum() < 1.3 * box.width
    return bool(is_solid or is_straight or is_ring or is_plot or box.height > TALLEST_SIGNATURE * sheet.size)


def writing_on(sheet: Sheet, drawing: int) -> list[Box]:
    """Letters that touch a drawing are one piece with it. They show as crowds of corners."""
    shape, step = _shape(sheet, drawing), sheet.size / 2
    x, y = (np.vstack(_polygons(shape, sheet.size)) / step).astype(int).T
    if len(x) < CORNERS_OF_A_SYLLABLE:
        return []
    corners = np.zeros((y.max() + 2, x.max() + 2), np.uint8)
    np.add.at(corners, (y, x), 1)
    crowds = cv2.boxFilter(corners, -1, (5, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    boxes = boxes_of(spread(over(crowds, CORNERS_OF_A_SYLLABLE), 7, 3))
    return [Box(*np.add(scaled(box, step), np.tile(sheet.boxes[drawing, :2], 2)).tolist()) for box in boxes]


def is_lettering(sheet: Sheet, line: Line) -> bool:
    """Whether pieces in a photograph stand in rank, as the letters of a sign do and leaves do not."""
    if len(line.letters) < 4:
        return False
    left, top, right, bottom = sheet.boxes[line.letters].T
    on_baseline = abs(bottom - np.polyval(line.baseline, (left + right) / 2)) < 0.1 * line.height
    in_rank = on_baseline & (bottom - top > 0.55 * line.height) & (bottom - top < 1.2 * line.height)
    is_close = (right - left).sum() > 0.6 * line.box.width
    return bool(in_rank.sum() >= max(4, 0.65 * len(left)) and is_close and len(line.marks) < len(left))


def _shape(sheet: Sheet, piece: int) -> Raster:
    return np.pad(sheet.numbers[Box(*sheet.boxes[piece].tolist()).slices] == piece, 1).view(np.uint8)


def _polygons(shape: Raster, size: float) -> list[Raster]:
    outlines = cv2.findContours(shape, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [cv2.approxPolyDP(outline, size / 6, True)[:, 0] for outline in outlines]


def _sides(corners: Raster) -> Raster:
    return np.asarray(np.hypot(*(corners - np.roll(corners, 1, axis=0)).T))
