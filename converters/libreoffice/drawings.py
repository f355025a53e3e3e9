"""Keeps charts, pictures and shapes on their cells while rows and columns change."""

from __future__ import annotations

from bisect import bisect
from typing import Any

from com.sun.star.awt import Point, Size

from converters.libreoffice.cells import Area, Axis, count_visible

Place = tuple[int, float]
"""A row or column, and how far into it."""


class Drawing:
    def __init__(self, shape: Any, sheet: Any, columns: Axis, rows: Axis) -> None:
        self._shape, self._columns, self._rows = shape, columns, rows
        corner, size = shape.Position, shape.Size
        self._left, self._right = _place(columns, corner.X), _place(columns, corner.X + size.Width)
        self._top, self._bottom = _place(rows, corner.Y), _place(rows, corner.Y + size.Height)
        self.area = Area(self._left[0], self._top[0], self._right[0], self._bottom[0])
        self._covers_cells = count_visible(sheet, self.area) > 0
        shape.Anchor = sheet
        shape.Printable = True

    def put_back(self) -> None:
        """What lies over filled cells grows with them, since its author may have drawn it to hide them."""
        left, top = _offset(self._columns, self._left), _offset(self._rows, self._top)
        self._shape.Position = Point(left, top)
        if self._covers_cells:
            self._shape.Size = Size(_offset(self._columns, self._right) - left, _offset(self._rows, self._bottom) - top)


def _place(axis: Axis, offset: int) -> Place:
    index = max(bisect(axis, offset) - 1, 0)
    return index, (offset - axis[index]) / max(axis[index + 1] - axis[index], 1)


def _offset(axis: Axis, place: Place) -> int:
    index, share = place
    return round(axis[index] + share * (axis[index + 1] - axis[index]))
