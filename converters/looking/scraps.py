"""Judges ink that forms no proper line. Alone it is a tick or dirt; in a crowd, a stamp, a scrawl or faded print."""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np

from converters.looking.lines import Line
from converters.looking.raster import Raster, boxes_of, closed, opened, scaled
from converters.looking.sheet import Sheet
from converters.looking.words import Seen
from pipeline.page import Box

CELLS_A_SIZE = 4


@dataclass(slots=True)
class Scrap:
    line: Line
    words: list[Seen]
    in_doubt: bool

    @property
    def box(self) -> Box:
        return reduce(Box.joined, (word.box for word in self.words), self.line.box)


def unread_among(scraps: list[Scrap], unread_words: list[Box], sheet: Sheet) -> list[Box]:
    """What must be covered. A scrap that was read comes into doubt where its neighbours are."""
    step = sheet.size / CELLS_A_SIZE
    # Letters that are written into boxes stand far apart.
    reaches = [scrap.box.grown(scrap.in_doubt * min(scrap.box.height, int(1.5 * sheet.size)), 0) for scrap in scraps]
    cells = _cells(reaches + unread_words, sheet)
    _, crowd_at = cv2.connectedComponents(cv2.dilate(cells, np.ones((3, 3), np.uint8)))
    crowds: defaultdict[int, list[Scrap]] = defaultdict(list)
    for scrap in scraps:
        crowds[crowd_at[int(scrap.box.top / step), int(scrap.box.left / step)]].append(scrap)
    with_unread_words = {crowd_at[int(box.top / step), int(box.left / step)] for box in unread_words}
    unread = []
    for number, crowd in crowds.items():
        doubtful = [scrap for scrap in crowd if scrap.in_doubt]
        is_writing = len(doubtful) > max(len(crowd) / 4, 1) or any(_holds_letters(scrap, sheet) for scrap in doubtful)
        if is_writing or number in with_unread_words:
            for scrap in crowd:
                scrap.in_doubt = True
            unread += _merged([scrap.box for scrap in crowd])
    return unread


def crumbled_writing(sheet: Sheet, crumbs: Raster) -> list[Box]:
    """Faded strokes and dot-matrix print fall into pieces that are too small for letters, but lie close together."""
    cells = _cells(sheet.boxes[crumbs[~sheet.in_photo[crumbs]]].tolist(), sheet)
    boxes = boxes_of(opened(closed(cells, 5, 3), 9, 3))
    return [scaled(box, sheet.size / CELLS_A_SIZE) for box in boxes if box.height > 3]


def _holds_letters(scrap: Scrap, sheet: Sheet) -> bool:
    """Initials do. A tick in its box is one square piece."""
    box, pieces = scrap.box, len(scrap.line.letters)
    is_square = max(box.width, box.height) < min(1.3 * min(box.width, box.height), 3 * sheet.size)
    return box.height > 0.55 * sheet.size and (pieces > 2 or (box.width > 1.9 * sheet.size and not is_square))


def _cells(boxes: list[Box], sheet: Sheet) -> Raster:
    step = sheet.size / CELLS_A_SIZE
    cells = np.zeros((int(len(sheet.strength) / step) + 1, int(sheet.strength.shape[1] / step) + 1), np.uint8)
    for left, top, right, bottom in boxes:
        cells[int(top / step) : int(bottom / step) + 1, max(int(left / step), 0) : int(right / step) + 1] = 255
    return cells


def _merged(boxes: list[Box]) -> list[Box]:
    """One box, unless that would take in much else, as around a round stamp."""
    whole = reduce(Box.joined, boxes)
    if whole.area <= 4 * sum(box.area for box in boxes):
        return [whole]
    boxes, half = sorted(boxes, key=lambda box: box.left if whole.width > whole.height else box.top), len(boxes) // 2
    return _merged(boxes[:half]) + _merged(boxes[half:])
