"""Reads a sheet in time that grows with its content, since two cells can span seventeen billion."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Union

from com.sun.star.sheet.GeneralFunction import COUNT
from com.sun.star.table import CellRangeAddress

Value = Union[str, float]  # noqa: UP007
Rows = dict[int, dict[int, Value]]
"""The filled cells, by row and then by column."""


class Area(NamedTuple):
    """Both ends included."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def at(cls, address: Any) -> Area:
        return cls(address.StartColumn, address.StartRow, address.EndColumn, address.EndRow)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    def address(self, sheet: Any) -> Any:
        return CellRangeAddress(sheet.RangeAddress.Sheet, *self)

    def cells(self, sheet: Any) -> Any:
        return sheet.getCellRangeByPosition(*self)

    def overlaps(self, other: Area) -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom

    def halves(self) -> tuple[Area, Area]:
        if len(self.rows) > len(self.columns):
            middle = (self.top + self.bottom) // 2
            return self._replace(bottom=middle), self._replace(top=middle + 1)
        middle = (self.left + self.right) // 2
        return self._replace(right=middle), self._replace(left=middle + 1)


class Axis:
    """The rows of a sheet, or its columns. As a sequence it holds where each begins, so it can be bisected."""

    def __init__(self, sheet: Any, *, of_rows: bool) -> None:
        self._sheet, self._of_rows = sheet, of_rows
        self._lines = sheet.Rows if of_rows else sheet.Columns
        self._size = "Height" if of_rows else "Width"

    def __len__(self) -> int:
        return int(self._lines.Count)

    def __getitem__(self, index: int) -> int:
        if index == len(self):
            return self[index - 1] + self.size(index - 1)
        cell = self._sheet.getCellByPosition(*((0, index) if self._of_rows else (index, 0)))
        return int(cell.Position.Y if self._of_rows else cell.Position.X)

    def size(self, index: int) -> int:
        return int(self._lines.getByIndex(index).getPropertyValue(self._size))

    def resize(self, run: range, size: int) -> None:
        self._span(run).setPropertyValue(self._size, size)

    def fit(self, indices: Iterable[int]) -> None:
        """This also shows them, if they were hidden."""
        for run in runs_of(indices):
            self._span(run).setPropertyValue(f"Optimal{self._size}", True)

    def hide(self, run: range) -> None:
        self._span(run).IsVisible = False

    def _span(self, run: range) -> Any:
        if self._of_rows:
            return Area(0, run[0], 0, run[-1]).cells(self._sheet).Rows
        return Area(run[0], 0, run[-1], 0).cells(self._sheet).Columns


def runs_of(indices: Iterable[int]) -> list[range]:
    runs: list[range] = []
    for index in sorted(indices):
        start = runs.pop().start if runs and runs[-1].stop == index else index
        runs.append(range(start, index + 1))
    return runs


def used_area(sheet: Any) -> Area:
    cursor = sheet.createCursor()
    cursor.gotoEndOfUsedArea(False)
    return Area.at(cursor.RangeAddress)._replace(left=0, top=0)


def count_visible(sheet: Any, area: Area) -> int:
    """Count the filled cells that are not in hidden rows or columns."""
    return int(area.cells(sheet).computeFunction(COUNT))


def filled_cells(sheet: Any, area: Area) -> Iterator[tuple[int, int, Value]]:
    """Row, column and value of every visible cell, and of some hidden ones."""
    count = count_visible(sheet, area)
    if count and len(area.rows) * len(area.columns) > 20 * count + 1000:
        for half in area.halves():
            yield from filled_cells(sheet, half)
    elif count:
        for row, values in enumerate(area.cells(sheet).getDataArray(), area.top):
            for column, value in enumerate(values, area.left):
                if value != "":
                    yield row, column, "#ERROR" if value is None else value


def merged_areas(sheet: Any, area: Area) -> Iterator[Area]:
    cells = area.cells(sheet)
    if not cells.getIsMerged():
        return
    if len(area.rows) == len(area.columns) == 1:
        cursor = sheet.createCursorByRange(cells)
        cursor.collapseToMergedArea()
        yield Area.at(cursor.RangeAddress)
    else:
        for half in area.halves():
            yield from merged_areas(sheet, half)
