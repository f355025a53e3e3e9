"""Finds text that stands side by side and is read one side after the other: columns, sidebars, letterheads."""

import math
from bisect import bisect
from collections.abc import Iterator
from statistics import median_low
from typing import NamedTuple

from pipeline.lines import Cell, Line
from pipeline.page import Word

# In line heights.
NARROWEST_GUTTER = 0.6
BESIDE = 0.75
FAR_APART = 2.2

PROSE_WORDS_A_LINE = 4
MOSTLY_IN_STEP = 0.7

Gap = tuple[float, float]


class Columns(NamedTuple):
    above: list[Line]
    left: list[Word]
    right: list[Word]
    below: list[Line]
    are_prose: bool


class _Gutter(NamedTuple):
    """A strip that the lines from `first` on leave free."""

    left: float
    right: float
    first: int


class _Part(NamedTuple):
    """What one line has on one side of a gutter."""

    index_of_line: int
    cells: list[Cell]
    nearest: Word

    @property
    def middle(self) -> float:
        return (self.nearest.level.top + self.nearest.level.bottom) / 2


def find_columns(lines: list[Line]) -> Columns | None:
    """Part the lines at the tallest gutter that is not a table's."""
    for gutter, end in sorted(_gutters(lines), key=lambda found: found[0].first - found[1]):
        left, right = _sides(lines, gutter, end)
        if min(len(left), len(right)) < 2:
            continue
        left, right = _near(left, right), _near(right, left)
        are_prose = _is_prose(left) and _is_prose(right)
        if _stand_apart(left, right, are_prose):
            indices = [part.index_of_line for part in left + right]
            first, end = min(indices), max(indices) + 1
            sides = (
                [word for part in side for cell in part.cells for word in cell]
                for side in _sides(lines, gutter._replace(first=first), end)
            )
            return Columns(lines[:first], next(sides), next(sides), lines[end:], are_prose)
    return None


def _gutters(lines: list[Line]) -> Iterator[tuple[_Gutter, int]]:
    """Each comes with the index of the line that ends it."""
    free_since: dict[Gap, int] = {}
    for index, line in enumerate(lines):
        edges = [-math.inf, *(edge for span in line.spans for edge in span), math.inf]
        gaps = list(zip(edges[::2], edges[1::2], strict=True))
        going_on: dict[Gap, int] = {}
        ended: list[_Gutter] = []
        for (left, right), first in free_since.items():
            narrowed = [(max(left, start), min(right, end)) for start, end in gaps if start < right and left < end]
            free = [gap for gap in narrowed if gap[1] - gap[0] > NARROWEST_GUTTER * line.height]
            going_on |= {gap: first for gap in free if gap not in going_on}
            ended += [] if free else [_Gutter(left, right, first)]
        yield from ((gutter, index) for gutter in _distinct(ended))
        free_since = going_on | {gap: index for gap in gaps if gap not in going_on}
    yield from ((gutter, len(lines)) for gutter in _distinct([_Gutter(*gap, at) for gap, at in free_since.items()]))


def _distinct(oldest_first: list[_Gutter]) -> list[_Gutter]:
    """Without the margins, and without the wider, lower parts of a gutter."""
    kept: list[_Gutter] = []
    for gutter in oldest_first:
        is_inner = math.isfinite(gutter.right - gutter.left)
        if is_inner and not any(gutter.left <= old.left and old.right <= gutter.right for old in kept):
            kept.append(gutter)
    return kept


def _sides(lines: list[Line], gutter: _Gutter, end: int) -> tuple[list[_Part], list[_Part]]:
    left, right = [], []
    for index in range(gutter.first, end):
        cells = lines[index].cells
        split = bisect(lines[index].spans, (gutter.left, math.inf))
        left += [_Part(index, cells[:split], cells[split - 1][-1])] if split else []
        right += [_Part(index, cells[split:], cells[split][0])] if cells[split:] else []
    return left, right


def _near(side: list[_Part], other: list[_Part]) -> list[_Part]:
    """Leave out what lies far above or below the place where both sides have text."""
    first, end = 0, len(side)
    for index in range(len(side) - 1, 0, -1):
        above, below = side[index - 1], side[index]
        if below.nearest.level.top - above.nearest.level.bottom > FAR_APART * above.nearest.level.height:
            if above.index_of_line < other[0].index_of_line:
                first = max(first, index)
            elif below.index_of_line > other[-1].index_of_line:
                end = index
    return side[first:end]


def _is_prose(side: list[_Part]) -> bool:
    lengths = [sum(word.text[:1].isalpha() for word in cell) for part in side for cell in part.cells]
    return median_low(lengths) >= PROSE_WORDS_A_LINE


def _stand_apart(left: list[_Part], right: list[_Part], are_prose: bool) -> bool:
    """The two sides of a table or form keep in step, so that each line of the shorter one belongs to a row."""
    shorter, longer = sorted((left, right), key=len)
    middles = sorted(part.middle for part in longer)
    distances = [_two_nearest(part, middles) for part in shorter]
    beside = [(nearest, second) for nearest, second in distances if nearest < BESIDE]
    are_labels = 2 * sum(part.nearest.text.endswith(":") for part in left) >= len(left)
    if len(beside) < max(2, len(shorter) / 2) or are_labels:
        return False
    # A cell of one line can also stand halfway between the two lines of a wrapped one.
    in_step = sum(nearest < 0.22 * second or second - nearest < 0.12 for nearest, second in beside)
    return are_prose or in_step < MOSTLY_IN_STEP * len(beside)


def _two_nearest(part: _Part, middles: list[float]) -> list[float]:
    """In line heights."""
    at, height = bisect(middles, part.middle), max(part.nearest.level.height, 1)
    return sorted([*(abs(middle - part.middle) / height for middle in middles[max(at - 2, 0) : at + 2]), math.inf])[:2]
