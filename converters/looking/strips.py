"""Cuts a line out of its sheet as a straight strip for OCR, and finds the ink of the words that were read in it."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from converters.looking.lines import Line
from converters.looking.raster import Raster, box_around, resized, spread
from converters.looking.sheet import Sheet
from pipeline.page import Box

STRIP_HEIGHT_PX = 48
MARGIN_PX = 12


class Guess(NamedTuple):
    text: str
    left: float
    right: float
    """Roughly, along the line."""
    confidence: float


class Cutting:
    """A line's own ink, without its neighbours'."""

    def __init__(self, sheet: Sheet, line: Line) -> None:
        self.line = line
        pieces = sheet.boxes[line.letters + line.marks]
        # A mark may be two letters that touch, and the other line's half is cut off.
        band = line.box.grown(sheet.strength.shape[1], round(0.45 * line.height))
        self.box = Box(*pieces[:, :2].min(axis=0).tolist(), *pieces[:, 2:].max(axis=0).tolist()).within(band)
        self.box = self.box.grown(3, 3).within(Box(0, 0, *sheet.strength.shape[::-1]))
        is_own = np.zeros(len(sheet.boxes), np.uint8)
        is_own[line.letters + line.marks] = 255
        numbers = sheet.numbers[self.box.slices]
        self.own = is_own.take(numbers)
        others = (numbers > 0).view(np.uint8) * np.uint8(255) & ~self.own
        near = spread(self.own, line.height / 2, line.height / 3) & ~spread(others, 3, 3) | self.own
        self.strength = sheet.strength[self.box.slices] & near

    def strip(self, capital_px: float, squeeze: float, left: int, right: int) -> tuple[Raster, float]:
        """The stretch from `left` to `right`, black on white, and by how much its length was scaled."""
        zoom = capital_px / self.line.height
        part = self.strength[:, left - self.box.left : right - self.box.left]
        ink = resized(part, min(part.shape[1] * zoom * squeeze, 30_000), part.shape[0] * zoom)
        ink = cv2.convertScaleAbs(ink, alpha=255 / max(int(ink.max()), 1))
        stretch = ink.shape[1] / part.shape[1]
        x = np.arange(-MARGIN_PX, ink.shape[1] + MARGIN_PX, dtype=np.float32)
        baseline = (np.polyval(self.line.baseline, left + x / stretch) - self.box.top) * ink.shape[0] / part.shape[0]
        y = np.arange(STRIP_HEIGHT_PX)[:, None] - (STRIP_HEIGHT_PX / 2 + 0.42 * capital_px) + baseline
        return ~cv2.remap(ink, np.tile(x, (STRIP_HEIGHT_PX, 1)), y.astype(np.float32), cv2.INTER_LINEAR), stretch

    def ink_boxes(self, guesses: list[Guess], left: int, right: int) -> list[Box]:
        """Shares out all the ink of a stretch among its words, parting them at the widest gaps."""
        columns = self.own.any(axis=0)
        cuts = [left, *(self._gap_between(columns, *pair) for pair in pairwise(guesses)), right]
        cuts = np.maximum.accumulate(np.clip(cuts, left, right)).tolist()
        boxes = []
        for start, end in pairwise(cuts):
            ink = box_around(self.own[:, start - self.box.left : end - self.box.left]) if end > start else Box(0, 0, 0, 0)
            boxes.append(Box(start + ink.left, self.box.top + ink.top, start + ink.right, self.box.top + ink.bottom))
        return boxes

    def _gap_between(self, columns: Raster, before: Guess, after: Guess) -> int:
        slack = self.line.height / 4
        start = max(round(before.right - slack) - self.box.left, 0)
        end = max(round(after.left + slack / 2) - self.box.left, start)
        edges = np.flatnonzero(np.diff(columns[start:end], prepend=True, append=True)).reshape(-1, 2)
        if not len(edges):
            return round((before.right + after.left) / 2)
        return self.box.left + start + int(edges[np.diff(edges).argmax()].mean())
