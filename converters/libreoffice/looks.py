"""Changes to how cells look, which keep a value readable and in its column, or keep it hidden."""

from __future__ import annotations

from typing import Any

from com.sun.star.beans.PropertyState import AMBIGUOUS_VALUE
from com.sun.star.lang import Locale
from com.sun.star.table import BorderLine2
from com.sun.star.table.CellOrientation import STANDARD

from converters.libreoffice.cells import Area
from converters.libreoffice.sheets import Sheet

CELL_MARGIN = 150
AUTOMATIC, BLACK = -1, 0
DARK = 64
GRID_LINE_ON_DARK = BorderLine2(0xA0A0A0, 0, 50, 0, 0, 50)
LONG_NUMBER = 10**11
WHOLE_DIGITS = f"[>={LONG_NUMBER}]0;General"


def restyle(sheet: Sheet, number_formats: Any, *, from_excel: bool) -> None:
    if not sheet.values:
        return
    filled = Area(min(sheet.widths), min(sheet.heights), max(sheet.widths), max(sheet.heights))
    cells = filled.cells(sheet.uno)
    # Without a gap, a number and the text to its right read as one word.
    cells.ParaLeftMargin = cells.ParaRightMargin = CELL_MARGIN
    # LibreOffice measures a column with kerning and prints it without, which would cut off the end of `4111111`.
    cells.ShrinkToFit = True
    # A header that is turned would be read apart from its column.
    for name, level in (("RotateAngle", 0), ("Orientation", STANDARD)):
        if cells.getPropertyValue(name) != level or cells.getPropertyState(name) == AMBIGUOUS_VALUE:
            cells.setPropertyValue(name, level)
    for alike in list(cells.UniqueCellFormatRanges):
        # Text without a colour is black in Excel. LibreOffice would turn it white on a dark fill.
        if from_excel and alike.CharColor == AUTOMATIC:
            alike.CharColor = BLACK
        if max(alike.CellBackColor.to_bytes(4, "big", signed=True)) < DARK:
            alike.LeftBorder = alike.TopBorder = GRID_LINE_ON_DARK
    for column in {column for row in sheet.values.values() for column in row if _is_long_number(row[column])}:
        _show_all_digits(filled._replace(left=column, right=column).cells(sheet.uno), number_formats)


def _is_long_number(value: object) -> bool:
    return isinstance(value, float) and LONG_NUMBER <= value < 10**20


def _show_all_digits(cells: Any, number_formats: Any) -> None:
    english = Locale("en", "US", "")
    key = number_formats.queryKey(WHOLE_DIGITS, english, False)
    key = key if key >= 0 else number_formats.addNew(WHOLE_DIGITS, english)
    for alike in list(cells.UniqueCellFormatRanges):
        # The standard format's name depends on its language.
        if number_formats.getByKey(alike.NumberFormat).FormatString in ("General", "Standard"):
            alike.NumberFormat = key
