"""Keeps charts, pictures and shapes over what they cover while rows and columns change."""

from __future__ import annotations

from bisect import bisect
from typing import Any, NamedTuple

from com.sun.star.awt import Point, Size
from com.sun.star.drawing.FillStyle import NONE as NO_FILL

from converters.libreoffice.cells import Area, Axis, count_visible

UNSEEN_LAYERS = (2, 4)
"""Those of comments, and of what is hidden."""

Place = tuple[int, float]
"""A row or column, and how far into it."""


class Frame(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    def holds_middle_of(self, other: Frame) -> bool:
        across, down = other.left + other.width / 2 - self.left, other.top + other.height / 2 - self.top
        return 0 < across < self.width and 0 < down < self.height


class Drawing:
    def __init__(self, shape: Any, sheet: Any, columns: Axis, rows: Axis, below: list[Drawing]) -> None:
        self._shape, self._columns, self._rows = shape, columns, rows
        corner, size = shape.Position, shape.Size
        self._before = self._after = Frame(corner.X, corner.Y, size.Width, size.Height)
        self._left, self._right = _place(columns, corner.X), _place(columns, corner.X + size.Width)
        self._top, self._bottom = _place(rows, corner.Y), _place(rows, corner.Y + size.Height)
        self.area = Area(self._left[0], self._top[0], self._right[0], self._bottom[0])
        self.covers_cells = count_visible(sheet, self.area) > 0
        hosts = (other for other in reversed(below) if other._before.holds_middle_of(self._before))
        self._host = None if self.covers_cells else next(hosts, None)
        self.left_edge, self.middle_row = corner.X, _place(rows, corner.Y + size.Height // 2)[0]
        if self.covers_cells:
            # A cell that is mostly covered was meant to be, and shows more of its text once it is wider.
            self._left = (self._left[0], 0) if self._left[1] < 0.5 else self._left
            self._right = (self._right[0], 1) if self._right[1] > 0.5 else self._right
        shape.Anchor = sheet
        shape.Printable = True

    def may_be_a_patch(self) -> bool:
        return len(self.area.rows) <= 3 and getattr(self._shape, "FillStyle", NO_FILL) != NO_FILL

    def cover(self, row: int, column: int) -> None:
        """Reach back over a cell to the left."""
        self._left, self._top, self._bottom = (column, 0), min(self._top, (row, 0)), max(self._bottom, (row, 1))
        self.covers_cells, self._host = True, None

    def make_room(self) -> None:
        """Where its rows have become lower, it would reach over the next ones, or off the page."""
        last = self.area.bottom
        missing = _offset(self._rows, self._top) + self._before.height - self._rows[last + 1]
        if missing > 0:
            self._rows.resize(range(last, last + 1), self._rows.size(last) + missing + 10)

    def put_back(self) -> None:
        """It moves and grows with the cells or the drawing beneath it, since it may have been drawn to hide them."""
        self._after = self._host._carry(self._before) if self._host else self._on_its_cells()
        self._shape.Position = Point(*self._after[:2])
        if self._after[2:] != self._before[2:]:
            self._shape.Size = Size(*self._after[2:])

    def _on_its_cells(self) -> Frame:
        left, top = _offset(self._columns, self._left), _offset(self._rows, self._top)
        if not self.covers_cells:
            return self._before._replace(left=left, top=top)
        return Frame(left, top, _offset(self._columns, self._right) - left, _offset(self._rows, self._bottom) - top)

    def _carry(self, rider: Frame) -> Frame:
        before, after = self._before, self._after
        across, down = after.width / before.width, after.height / before.height
        left, top = after.left + (rider.left - before.left) * across, after.top + (rider.top - before.top) * down
        return Frame(*map(round, (left, top, rider.width * across, rider.height * down)))


def drawings_on(sheet: Any, columns: Axis, rows: Axis) -> list[Drawing]:
    """Those that show, from the lowest up."""
    drawings: list[Drawing] = []
    for shape in list(sheet.DrawPage):
        if shape.Visible and shape.LayerID not in UNSEEN_LAYERS:
            drawings.append(Drawing(shape, sheet, columns, rows, drawings))
    return drawings


def _place(axis: Axis, offset: int) -> Place:
    index = max(bisect(axis, offset) - 1, 0)
    return index, (offset - axis[index]) / max(axis[index + 1] - axis[index], 1)


def _offset(axis: Axis, place: Place) -> int:
    index, share = place
    return round(axis[index] + share * (axis[index + 1] - axis[index]))
