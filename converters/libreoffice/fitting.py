"""Makes a sheet readable: each visible cell shows whole, and nothing hidden comes into view."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from com.sun.star.beans.PropertyState import AMBIGUOUS_VALUE
from com.sun.star.sheet.CellFlags import DATETIME, VALUE
from com.sun.star.sheet.FormulaResult import VALUE as NUMERIC_RESULT

from converters.libreoffice.cells import Area, Rows, runs_of
from converters.libreoffice.drawings import Drawing
from converters.libreoffice.looks import CELL_MARGIN
from converters.libreoffice.sheets import Sheet
from converters.libreoffice.tables import Table

LONGEST_GAP = 12
WRAP_WIDTH = 9_000
MOST_LINES = 30
PADDING = 3 * CELL_MARGIN
POINT = 35.28


def make_readable(sheet: Sheet) -> None:
    for drawing in filter(Drawing.may_be_a_patch, sheet.drawings):
        _cover_overflowing_text(sheet, drawing)
    _close_gaps(sheet)
    for area, tables in sheet.areas.items():
        for table in tables:
            _set_apart(sheet, area, table)
    for drawing in sheet.drawings:
        if not drawing.covers_cells:
            sheet.merge(drawing.area)
    _fit_columns(sheet)
    for area in sheet.merged:
        _widen_merged(sheet, area)
    _fit_rows(sheet)
    for area in sheet.merged:
        _heighten_merged(sheet, area)
    for drawing in sheet.drawings:
        drawing.make_room()
    for drawing in sheet.drawings:
        drawing.put_back()


def _cover_overflowing_text(sheet: Sheet, patch: Drawing) -> None:
    """Text that ran on under the patch will fit into its own cell, so the patch must cover that."""
    row, left = patch.middle_row, patch.area.left
    column = max((column for column in sheet.values.get(row, ()) if column < left), default=None)
    if column is not None:
        cell = sheet.uno.getCellByPosition(column, row)
        if not cell.IsTextWrapped and sheet.columns[column] + _length(_ems(cell.String), cell) > patch.left_edge:
            patch.cover(row, column)


def _close_gaps(sheet: Sheet) -> None:
    for axis, used in ((sheet.rows, sheet.used_rows), (sheet.columns, sheet.used_columns)):
        runs = runs_of(used)
        for before, after in zip(runs, runs[1:]):  # noqa: B905, RUF007
            if after.start - before.stop > LONGEST_GAP:
                axis.hide(range(before.stop + 1, after.start))


def _set_apart(sheet: Sheet, area: Area, table: Table) -> None:
    """An empty row without grid lines tells the layout where a table ends. A title spans its table."""
    if table.gap is not None and table.gap not in sheet.used_rows:
        sheet.merge(area._replace(top=table.gap, bottom=table.gap))
    for row, column in table.titles:
        sheet.merge(Area(column, row, area.right, row))


def _fit_columns(sheet: Sheet) -> None:
    merged = {(area.top, area.left) for area in sheet.merged}
    by_column: Rows = defaultdict(dict)
    for row, values in sheet.values.items():
        for column, value in values.items():
            if (row, column) not in merged:
                by_column[column][row] = value
    strips = {column: Area(column, min(rows), column, max(rows)).cells(sheet.uno) for column, rows in by_column.items()}
    for strip in filter(_wraps, strips.values()):
        _unwrap_numbers(strip)
    sheet.columns.fit(by_column)
    for column, values in by_column.items():
        strip, width = strips[column], (fitted := sheet.columns.size(column))
        if width > max(WRAP_WIDTH, sheet.widths[column]):
            strip.IsTextWrapped, width = True, WRAP_WIDTH
        if _wraps(strip):
            texts = {row: value for row, value in values.items() if isinstance(value, str)}
            width = max([width, *_widths_to_wrap_in(sheet, column, texts)])
        if (width := max(width, sheet.widths[column])) != fitted:
            sheet.columns.resize(range(column, column + 1), width)


def _wraps(cells: Any) -> bool:
    return bool(cells.IsTextWrapped or cells.getPropertyState("IsTextWrapped") == AMBIGUOUS_VALUE)


def _unwrap_numbers(cells: Any) -> None:
    """A number never wraps, but where it is set to, LibreOffice does not measure it."""
    for numbers in (cells.queryContentCells(VALUE | DATETIME), cells.queryFormulaCells(NUMERIC_RESULT)):
        if numbers.Count:
            numbers.IsTextWrapped = False


def _widths_to_wrap_in(sheet: Sheet, column: int, texts: dict[int, str]) -> Iterator[int]:
    """LibreOffice would break an address in the middle, or wrap a text until it is higher than the page."""
    for row in sorted(texts, key=lambda row: _ems_to_wrap_in(texts[row]))[-3:]:
        cell = sheet.uno.getCellByPosition(column, row)
        yield _length(_ems_to_wrap_in(cell.String), cell) + PADDING


def _widen_merged(sheet: Sheet, area: Area) -> None:
    """LibreOffice does not measure merged cells."""
    cell = sheet.uno.getCellByPosition(area.left, area.top)
    width = sheet.columns[area.right + 1] - sheet.columns[area.left]
    whole = _length(_ems(cell.String), cell) + PADDING
    if whole > width:
        cell.IsTextWrapped = isinstance(sheet.values[area.top][area.left], str)
        needed = _length(_ems_to_wrap_in(cell.String), cell) + PADDING if cell.IsTextWrapped else whole
        if needed > width:
            sheet.columns.resize(area.columns[:1], sheet.columns.size(area.left) + needed - width)


def _fit_rows(sheet: Sheet) -> None:
    """A row under a drawing never gets lower: its text would slip out from under a patch."""
    covered = {row for drawing in sheet.drawings if drawing.covers_cells for row in drawing.area.rows}
    sheet.rows.fit(sheet.heights)
    for row, before in sheet.heights.items():
        sheet.heights[row] = sheet.rows.size(row)
        if row in covered and sheet.heights[row] < before:
            sheet.rows.resize(range(row, row + 1), before)


def _heighten_merged(sheet: Sheet, area: Area) -> None:
    if len(area.rows) > 1:
        cell = sheet.uno.getCellByPosition(area.left, area.top)
        width = max(sheet.columns[area.right + 1] - sheet.columns[area.left] - PADDING, 1)
        lines = sum(math.ceil(_length(_ems(line), cell) / width) or 1 for line in cell.String.split("\n"))
        missing = _length(1.25 * lines, cell) - (sheet.rows[area.bottom + 1] - sheet.rows[area.top])
        if missing > 0:
            sheet.rows.resize(area.rows[:1], sheet.rows.size(area.top) + missing)


def _ems(text: str) -> float:
    """On the wide side for the usual fonts."""
    return 0.6 * len(text) + 0.15 * sum(map(str.isupper, text))


def _ems_to_wrap_in(text: str) -> float:
    return max([0.6 * len(text) / MOST_LINES, _ems(max(text.split(), key=len, default=""))])


def _length(ems: float, cell: Any) -> int:
    return round(ems * float(cell.CharHeight) * POINT)
