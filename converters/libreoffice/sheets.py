"""What the author sees of one sheet."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from com.sun.star.awt.FontWeight import NORMAL

from converters.libreoffice.cells import Area, Axis, Rows, Value, filled_cells, merged_areas, runs_of, used_area
from converters.libreoffice.drawings import drawings_on
from converters.libreoffice.tables import Table, find_tables

SLIVER = 150
"""A row or column that was dragged below this size was meant to be hidden."""
MOST_SIDE_BY_SIDE = 8


class Sheet:
    def __init__(self, sheet: Any, print_areas: list[Area]) -> None:
        self.uno = sheet
        self.columns, self.rows = Axis(sheet, of_rows=False), Axis(sheet, of_rows=True)
        self.left_out: set[str] = set()
        self.drawings = drawings_on(sheet, self.columns, self.rows)
        with_cells = print_areas or [used_area(sheet)]
        self._read([cell for area in with_cells for cell in filled_cells(sheet, area)])
        merged = (found for area in with_cells for found in merged_areas(sheet, area))
        self.merged = [area for area in merged if area.left in self.values.get(area.top, ())]
        self._spans = [*self.merged, *(drawing.area for drawing in self.drawings)]
        self.used_rows = {*self.heights, *(row for area in self._spans for row in area.rows)}
        self.used_columns = {*self.widths, *(column for area in self._spans for column in area.columns)}
        parts = (part for area in print_areas or [Area.at(sheet.RangeAddress)] for part in self._side_by_side(area))
        self.areas = {area: self._tables_in(area) for area in map(self._trimmed, parts) if area}
        """What is printed, each area on pages of its own, and the tables in it."""

    def merge(self, area: Area) -> None:
        """This takes the grid lines out of it. Where some of it is merged already, it stays as it is."""
        if len(area.rows) * len(area.columns) > 1 and not any(map(area.overlaps, self.merged)):
            area.cells(self.uno).merge(True)
            if area.left in self.values.get(area.top, ()):
                self.merged.append(area)

    def _read(self, cells: list[tuple[int, int, Value]]) -> None:
        used = used_area(self.uno)
        shown = [Area.at(address) for address in used.cells(self.uno).queryVisibleCells().RangeAddresses]
        rows, columns = {area.rows for area in shown}, {area.columns for area in shown}
        self.heights = self._sizes(self.rows, {cell[0] for cell in cells}, rows, used.rows, "hidden rows")
        self.widths = self._sizes(self.columns, {cell[1] for cell in cells}, columns, used.columns, "hidden columns")
        self.values: Rows = {}
        for row, column, value in cells:
            if row in self.heights and column in self.widths:
                self.values.setdefault(row, {})[column] = value

    def _sizes(self, axis: Axis, filled: set[int], shown: set[range], used: range, kind: str) -> dict[int, int]:
        """Measure the filled rows or columns that show."""
        sizes = {index: axis.size(index) for index in filled.intersection(chain(*shown))}
        slivers = [index for index, size in sizes.items() if size < SLIVER]
        for run in runs_of(slivers):
            axis.hide(run)
        if slivers or sum(map(len, shown)) < len(used):
            self.left_out.add(kind)
        return {index: size for index, size in sizes.items() if size >= SLIVER}

    def _side_by_side(self, area: Area) -> Iterator[Area]:
        """Tables beside each other print apart unless their headers share a row."""
        runs = [run for run in runs_of(column for column in self.used_columns if column in area.columns) if run[1:]]
        headers: set[int] = set()
        for run in runs if 1 < len(runs) <= MOST_SIDE_BY_SIDE else []:
            own = {table.header for table in self._tables_in(area._replace(left=run[0], right=run[-1]))}
            if headers and own and headers.isdisjoint(own):
                yield area._replace(right=run[0] - 1)
                area, headers = area._replace(left=run[0]), set()
            headers |= own
        yield area

    def _trimmed(self, area: Area) -> Area | None:
        filled = (Area(min(cells), row, max(cells), row) for row, cells in self._cells_in(area).items())
        used = [*filled, *filter(area.overlaps, self._spans)]
        if not used:
            return None
        lefts, tops, rights, bottoms = zip(*used)  # noqa: B905
        left, top = max(min(lefts), area.left), max(min(tops), area.top)
        return Area(left, top, min(max(rights), area.right), min(max(bottoms), area.bottom))

    def _tables_in(self, area: Area) -> list[Table]:
        inside = self._cells_in(area)
        return find_tables(inside, lambda row: self.uno.getCellByPosition(min(inside[row]), row).CharWeight > NORMAL)

    def _cells_in(self, area: Area) -> Rows:
        rows, columns = area.rows, area.columns
        return {
            row: cells
            for row, values in self.values.items()
            if row in rows and (cells := {column: values[column] for column in values if column in columns})
        }
