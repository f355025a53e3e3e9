"""Workbooks: only what their author sees, and all of that."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from com.sun.star.text.WritingMode2 import LR_TB

from converters.libreoffice.cells import Area, count_visible, used_area
from converters.libreoffice.fitting import make_readable
from converters.libreoffice.locks import Locked
from converters.libreoffice.looks import restyle
from converters.libreoffice.orders import MOST_ROWS_A_PAGE, Order, TurnedDown
from converters.libreoffice.pagination import paginate
from converters.libreoffice.sheets import Sheet


def prepare(document: Any, order: Order) -> Iterator[str]:
    if document.isReadonly() or document.isProtected() or any(sheet.isProtected() for sheet in document.Sheets):
        raise Locked("OpenDocument Spreadsheet Flat XML")
    if order.is_plain:
        default = document.StyleFamilies["PageStyles"]["Default"]
        default.HeaderIsOn = default.FooterIsOn = False
    sheets = []
    for sheet in list(document.Sheets):
        if not sheet.IsVisible:
            # With a print area it would be exported.
            sheet.PrintAreas = ()
            yield "hidden sheets"
            continue
        for comment in sheet.Annotations:
            comment.IsVisible = False
            yield "comments"
        sheet.TableLayout = LR_TB
        used, areas = used_area(sheet), [Area.at(address) for address in sheet.PrintAreas]
        filled = sum(count_visible(sheet, area) for area in areas or [used])
        if filled < count_visible(sheet, used):
            yield "cells outside a print area"
        order.check_length(filled / len(used.columns) / MOST_ROWS_A_PAGE)
        sheets.append(Sheet(sheet, areas))
        yield from sheets[-1].left_out
        # Set this early: until then each change makes LibreOffice look for page breaks in a million rows.
        sheet.PrintAreas = tuple(area.address(sheet) for area in sheets[-1].areas)

    printed = [sheet for sheet in sheets if sheet.areas]
    if not printed:
        raise TurnedDown("empty")
    pages = 0.0
    for sheet in printed:
        restyle(sheet, document.NumberFormats, from_excel=order.from_excel)
        make_readable(sheet)
        pages += paginate(document, sheet, named=len(printed) > 1)
        order.check_length(pages)
