"""Makes a sheet readable: each visible cell shows whole, and nothing hidden comes into view."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from com.sun.star.beans.PropertyState import AMBIGUOUS_VALUE
from com.sun.star.lang import Locale

from converters.libreoffice.cells import Area, Axis, Rows, Value, filled_cells, merged_areas, runs_of, used_area
from converters.libreoffice.drawings import Drawing

SLIVER = 150
"""A row or column that was dragged below this size was meant to be hidden."""
UNSEEN_LAYERS = (2, 4)
"""Those of comments, and of what is hidden."""
LONGEST_GAP = 12
WRAP_WIDTH = 9_000
MOST_LINES = 30
CELL_MARGIN = 100
PADDING = 3 * CELL_MARGIN
POINT = 35.28
LONG_NUMBER = 10**11
WHOLE_DIGITS = f"[>={LONG_NUMBER}]0;General"


class Sheet:
    """What the author sees of one sheet."""

    def __init__(self, sheet: Any, print_areas: list[Area]) -> None:
        self.uno = sheet
        self.columns, self.rows = Axis(sheet, of_rows=False), Axis(sheet, of_rows=True)
        self.left_out: set[str] = set()
        shapes = [shape for shape in sheet.DrawPage if shape.Visible and shape.LayerID not in UNSEEN_LAYERS]
        self.drawings = [Drawing(shape, sheet, self.columns, self.rows) for shape in shapes]
        self._read([cell for area in print_areas for cell in filled_cells(sheet, area)])
        merged = (found for area in print_areas for found in merged_areas(sheet, area))
        self._merged = [area for area in merged if area.left in self.values.get(area.top, ())]
        spans = [*self._merged, *(drawing.area for drawing in self.drawings)]
        self.used_rows = {*self.heights, *(row for area in spans for row in area.rows)}
        self.used_columns = {*self._widths, *(column for area in spans for column in area.columns)}

    def make_readable(self, number_formats: Any) -> None:
        for axis, used in ((self.rows, self.used_rows), (self.columns, self.used_columns)):
            runs = runs_of(used)
            for before, after in zip(runs, runs[1:]):  # noqa: B905, RUF007
                if after.start - before.stop > LONGEST_GAP:
                    axis.hide(range(before.stop + 1, after.start))
        self._fit_columns(number_formats)
        for area in self._merged:
            self._widen_merged(area)
        self._fit_rows()
        for area in self._merged:
            self._heighten_merged(area)
        for drawing in self.drawings:
            drawing.put_back()

    def _read(self, cells: list[tuple[int, int, Value]]) -> None:
        used = used_area(self.uno)
        shown = [Area.at(address) for address in used.cells(self.uno).queryVisibleCells().RangeAddresses]
        rows, columns = {area.rows for area in shown}, {area.columns for area in shown}
        self.heights = self._sizes(self.rows, {cell[0] for cell in cells}, rows, used.rows, "hidden rows")
        self._widths = self._sizes(self.columns, {cell[1] for cell in cells}, columns, used.columns, "hidden columns")
        self.values: Rows = {}
        for row, column, value in cells:
            if row in self.heights and column in self._widths:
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

    def _fit_columns(self, number_formats: Any) -> None:
        merged = {(area.top, area.left) for area in self._merged}
        by_column: Rows = defaultdict(dict)
        for row, values in self.values.items():
            for column, value in values.items():
                by_column[column][row] = value
        strips = {
            column: Area(column, min(rows), column, max(rows)).cells(self.uno) for column, rows in by_column.items()
        }
        for column, values in by_column.items():
            # Without a gap, a number and the text to its right read as one word.
            strips[column].setPropertyValues(("ParaLeftMargin", "ParaRightMargin"), (CELL_MARGIN, CELL_MARGIN))
            if any(isinstance(value, float) and LONG_NUMBER <= value < 10**20 for value in values.values()):
                _show_all_digits(strips[column], number_formats)
        self.columns.fit(by_column)
        for column, values in by_column.items():
            strip, width = strips[column], self.columns.size(column)
            if width > max(WRAP_WIDTH, self._widths[column]):
                strip.IsTextWrapped, width = True, WRAP_WIDTH
            if strip.IsTextWrapped or strip.getPropertyState("IsTextWrapped") == AMBIGUOUS_VALUE:
                texts = {row: str(value) for row, value in values.items() if (row, column) not in merged}
                width = max([width, *self._widths_to_wrap_in(column, texts)])
            self.columns.resize(range(column, column + 1), max(width, self._widths[column]))

    def _widths_to_wrap_in(self, column: int, texts: dict[int, str]) -> Iterator[int]:
        """LibreOffice would break an address in the middle, or wrap a text until it is higher than the page."""
        for row in sorted(texts, key=lambda row: _ems_to_wrap_in(texts[row]))[-3:]:
            cell = self.uno.getCellByPosition(column, row)
            yield _length(_ems_to_wrap_in(cell.String), cell) + PADDING

    def _widen_merged(self, area: Area) -> None:
        """LibreOffice does not measure merged cells."""
        cell = self.uno.getCellByPosition(area.left, area.top)
        width, whole = (
            self.columns[area.right + 1] - self.columns[area.left],
            _length(_ems(cell.String), cell) + PADDING,
        )
        if whole > width:
            cell.IsTextWrapped = isinstance(self.values[area.top][area.left], str)
            needed = _length(_ems_to_wrap_in(cell.String), cell) + PADDING if cell.IsTextWrapped else whole
            if needed > width:
                self.columns.resize(area.columns[:1], self.columns.size(area.left) + needed - width)

    def _fit_rows(self) -> None:
        """Rows only grow: LibreOffice finds too little height for turned text, and none for drawings."""
        self.rows.fit(self.heights)
        shrunk = defaultdict(list)
        for row, height in self.heights.items():
            if (fitted := self.rows.size(row)) < height:
                shrunk[height].append(row)
            self.heights[row] = max(height, fitted)
        for height, rows in shrunk.items():
            for run in runs_of(rows):
                self.rows.resize(run, height)

    def _heighten_merged(self, area: Area) -> None:
        if len(area.rows) > 1:
            cell = self.uno.getCellByPosition(area.left, area.top)
            width = max(self.columns[area.right + 1] - self.columns[area.left] - PADDING, 1)
            lines = sum(math.ceil(_length(_ems(line), cell) / width) or 1 for line in cell.String.split("\n"))
            missing = _length(1.25 * lines, cell) - (self.rows[area.bottom + 1] - self.rows[area.top])
            if missing > 0:
                self.rows.resize(area.rows[:1], self.rows.size(area.top) + missing)


def _show_all_digits(strip: Any, number_formats: Any) -> None:
    english = Locale("en", "US", "")
    key = number_formats.queryKey(WHOLE_DIGITS, english, False)
    key = key if key >= 0 else number_formats.addNew(WHOLE_DIGITS, english)
    for cells in list(strip.UniqueCellFormatRanges):
        if number_formats.getByKey(cells.NumberFormat).FormatString == "General":
            cells.NumberFormat = key


def _ems(text: str) -> float:
    """On the wide side for the usual fonts."""
    return 0.6 * len(text) + 0.15 * sum(map(str.isupper, text))


def _ems_to_wrap_in(text: str) -> float:
    return max([0.6 * len(text) / MOST_LINES, _ems(max(text.split(), key=len, default=""))])


def _length(ems: float, cell: Any) -> int:
    return round(ems * float(cell.CharHeight) * POINT)
