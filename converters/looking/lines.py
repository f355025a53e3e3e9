"""Strings pieces of ink into lines of writing."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import log
from operator import sub

import cv2
import numpy as np

from converters.looking.raster import Raster
from pipeline.page import Box

SMALLEST_LETTER_PX = 6
WIDEST_SPACE = 1.9
"""In heights of the line's own letters."""


@dataclass(slots=True)
class Line:
    letters: list[int]
    """The numbers of the pieces that give the line its course."""
    box: Box
    """Around the letters."""
    baseline: Raster
    """Coefficients of y as a polynomial in x, since paper bends."""
    height: float
    """Of its capitals."""
    slope: float
    marks: list[int] = field(default_factory=list)
    """Dots, accents, punctuation, crumbs of broken letters, and letters that touch another line."""

    @property
    def is_long(self) -> bool:
        """Too long to be a few letters of a line that runs another way."""
        return self.box.width > 2.4 * self.height


@dataclass(slots=True)
class _Trail:
    pieces: list[int]
    right: float
    middle: float
    height: float
    last_middle: float = 0


def find_lines(boxes: Raster, pieces: Raster, size: float) -> list[Line]:
    """`pieces` picks rows of `boxes`. The longest line comes first."""
    widths, heights = (boxes[pieces, 2:] - boxes[pieces, :2]).T
    is_letter = (heights >= min(0.42 * size, SMALLEST_LETTER_PX)) & (widths + heights > min(0.75 * size, 11))
    trails = _follow(boxes, pieces[is_letter], size)
    trails.sort(key=lambda trail: _rank(boxes[trail].tolist(), size))
    # Each line claims the band along its course, on a coarse map.
    step = max(size / 5, 1)
    claims = np.full(np.ceil(boxes[:, :1:-1].max(axis=0) / step).astype(int) + 1, -1, np.int32)

    def claimants(numbers: Raster | list[int], depth: float) -> Raster:
        left, top, right, bottom = boxes[numbers].T / step
        return np.asarray(claims[(top + depth * (bottom - top)).astype(int), ((left + right) / 2).astype(int)])

    lines: list[Line] = []
    for trail in trails:
        hosts = {*claimants(trail, 0.25).tolist(), *claimants(trail, 0.75).tolist()}
        tallest = (boxes[trail, 3] - boxes[trail, 1]).max()
        least = 0.4 if len(trail) > 2 else 0
        if -1 not in hosts and all(least < tallest / lines[host].height < 1.5 * len(hosts) for host in hosts):
            for host in hosts:
                lines[host].marks += trail
        else:
            lines.append(line_of(boxes, trail))
            _claim(claims, lines[-1], len(lines) - 1, step)
    for mark, host in zip(pieces[~is_letter].tolist(), claimants(pieces[~is_letter], 0.5).tolist(), strict=True):
        if host >= 0:
            lines[host].marks.append(mark)
    return lines


def _follow(boxes: Raster, letters: Raster, size: float) -> list[list[int]]:
    """From left to right, each letter goes on the trail that it continues best, or starts one."""
    trails: list[_Trail] = []
    by_row: defaultdict[int, list[_Trail]] = defaultdict(list)
    letters = letters[np.argsort(boxes[letters, 0])]
    for piece, (left, top, right, bottom) in zip(letters.tolist(), boxes[letters].tolist(), strict=True):
        middle, height = (top + bottom) / 2, bottom - top
        best, least = None, 0.45
        for row in range(int(top / size - 0.5), int(bottom / size + 0.5) + 1):
            for trail in by_row[row]:
                low, high = (height, trail.height) if height < trail.height else (trail.height, height)
                gap = (left - trail.right) / high
                if gap < WIDEST_SPACE and high < (2.3 if gap < 0.8 else 1.8) * low:
                    # The average lags behind a line that climbs.
                    off = min(abs(middle - trail.middle), abs(middle - trail.last_middle) + 0.15 * high)
                    misfit = off / high + 0.05 * gap + 0.1 / len(trail.pieces) - 0.1
                    if misfit < least:
                        best, least = trail, misfit
        if best is None:
            trails.append(best := _Trail([], right, middle, height))
        else:
            by_row[int(best.middle / size)].remove(best)
        best.pieces.append(piece)
        weight = max(1 / len(best.pieces), 0.25)
        best.right, best.last_middle = max(best.right, right), middle
        best.middle += weight * (middle - best.middle)
        best.height += weight * (height - best.height)
        by_row[int(best.middle / size)].append(best)
    return [trail.pieces for trail in trails]


def _rank(letters: list[list[int]], size: float) -> tuple[int, float]:
    """Long lines claim their bands first. Of the short ones, those of the usual height do."""
    return -max(len(letters), 2), abs(log((letters[-1][3] - letters[-1][1]) / (1.4 * size)))


def line_of(boxes: Raster, letters: list[int]) -> Line:
    # Most lines of a noisy page are a speck or two, for which lists are quicker than arrays.
    left, top, right, bottom = boxes[letters].T.tolist()
    x = [(start + end) / 2 for start, end in zip(left, right, strict=True)]
    usual = sorted(map(sub, bottom, top))[len(letters) // 2]
    if len(letters) >= 8 and max(x) - min(x) > 6 * usual:
        baseline = _fitted_baseline(np.array(x), np.array(bottom), usual)
        heights = (np.polyval(baseline, x) - top).tolist()
    else:
        level = sorted(bottom)[(len(letters) - 1) // 3]
        baseline, heights = np.array([level], float), [level - each for each in top]
    height = max(sorted(heights)[int(0.85 * len(letters))], 0.8 * usual)
    # Capitals and descenders tilt the middles of a few letters, but not their tops and their bottoms alike.
    third = (len(letters) + 2) // 3
    run, *rises = (sum(values[-third:]) - sum(values[:third]) for values in (x, top, bottom))
    slope = max(min(rises), -max(rises), 0) / max(run, 2 * usual * third)
    return Line(letters, Box(min(left), min(top), max(right), max(bottom)), baseline, height, slope)


def _fitted_baseline(x: Raster, bottom: Raster, usual: int) -> Raster:
    baseline = np.polyfit(x, bottom, 1)
    # Descenders pull the first fit down, and have little say in the later ones.
    for _ in range(2):
        off = bottom - np.polyval(baseline, x)
        weights = 1 / (1 + (8 * (off - np.sort(off)[len(off) // 2]) / usual) ** 2)
        baseline = np.polyfit(x, bottom, min(1 + int(np.ptp(x) / usual / 18), len(x) // 10 + 1, 4), w=weights)
    return baseline


def _claim(claims: Raster, line: Line, number: int, step: float) -> None:
    x = np.linspace(line.box.left - 0.9 * line.height, line.box.right + 0.9 * line.height, 4 * len(line.baseline) - 2)
    y = np.polyval(line.baseline, x)
    outline = np.column_stack([[*x, *x[::-1]], [*(y - 1.3 * line.height), *(y[::-1] + 0.3 * line.height)]])
    outline = (outline / step).astype(np.int32)
    left, top = np.maximum(outline.min(axis=0), 0)
    right, bottom = outline.max(axis=0) + 1
    area = claims[top:bottom, left:right]
    band = cv2.fillPoly(np.zeros(area.shape, np.uint8), [outline - (left, top)], (1,))
    area[(band > 0) & (area < 0)] = number
