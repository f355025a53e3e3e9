"""Cuts a line out of its sheet as a straight strip for OCR, and finds the ink of the words that were read in it."""

from bisect import bisect
from itertools import pairwise
from operator import itemgetter

import cv2
import numpy as np

from converters.looking.lines import Line
from converters.looking.network import BASELINE_PX, CAPITAL_PX, MARGIN_PX, SQUEEZE, STRIP_HEIGHT_PX, Guess, toned
from converters.looking.raster import Raster, box_around, resized, spread
from converters.looking.sheet import Sheet
from pipeline.page import Box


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

    def strip(self) -> tuple[Raster, float]:
        """The line as the network wants it, and by how much its length was scaled."""
        zoom = CAPITAL_PX / self.line.height
        part, left = self.strength, self.box.left
        ink = resized(part, min(part.shape[1] * zoom * SQUEEZE, 30_000), part.shape[0] * zoom)
        stretch = ink.shape[1] / part.shape[1]
        x = np.arange(-MARGIN_PX, ink.shape[1] + MARGIN_PX, dtype=np.float32)
        baseline = (np.polyval(self.line.baseline, left + x / stretch) - self.box.top) * ink.shape[0] / part.shape[0]
        y = np.arange(STRIP_HEIGHT_PX, dtype=np.float32)[:, None] + (baseline - BASELINE_PX).astype(np.float32)
        return toned(cv2.remap(ink, np.tile(x, (STRIP_HEIGHT_PX, 1)), y, cv2.INTER_LINEAR)), stretch

    def ink_boxes(self, guesses: list[Guess]) -> list[Box]:
        """Shares out all the ink among the words, parting them at the widest gaps."""
        left, right = self.box.left, self.box.right
        edges = np.flatnonzero(np.diff(self.own.any(axis=0), prepend=True, append=True)).reshape(-1, 2) + self.box.left
        gaps = edges.tolist()
        cuts = [left, *(self._gap_between(gaps, *pair) for pair in pairwise(guesses)), right]
        cuts = np.maximum.accumulate(np.clip(cuts, left, right)).tolist()
        boxes = []
        for start, end in pairwise(cuts):
            ink = (
                box_around(self.own[:, start - self.box.left : end - self.box.left]) if end > start else Box(0, 0, 0, 0)
            )
            boxes.append(Box(start + ink.left, self.box.top + ink.top, start + ink.right, self.box.top + ink.bottom))
        return boxes

    def _gap_between(self, gaps: list[list[int]], before: Guess, after: Guess) -> int:
        start, end = before.right - self.line.height / 4, after.left + self.line.height / 4
        near = gaps[bisect(gaps, start, key=itemgetter(1)) : bisect(gaps, end, key=itemgetter(0))]
        if not near:
            return round((before.right + after.left) / 2)
        return sum(max(near, key=lambda gap: gap[1] - gap[0])) // 2
