"""Puts the visible sheets of a workbook on pages as wide as they need, each with the header of its table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from com.sun.star.awt.FontWeight import NORMAL
from com.sun.star.text.textfield.Type import DOCINFO_TITLE, EXTENDED_FILE
from com.sun.star.text.WritingMode2 import LR_TB

from converters.libreoffice.cells import Area, count_visible, used_area
from converters.libreoffice.locks import Locked
from converters.libreoffice.orders import MOST_ROWS_A_PAGE, Order, TurnedDown
from converters.libreoffice.paper import A4_HEIGHT, A4_WIDTH, MARGIN, set_paper
from converters.libreoffice.sheets import Sheet
from converters.libreoffice.tables import find_tables

WIDEST, HIGHEST = 118_900, 84_100
SLACK = 200
HEADER_AND_FOOTER = 3_000


class Section(NamedTuple):
    """Starts a new page, and repeats one header."""

    area: Area
    header: int | None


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
        used = used_area(sheet)
        areas = [Area.at(address) for address in sheet.PrintAreas]
        filled = sum(count_visible(sheet, area) for area in areas or [used])
        if filled < count_visible(sheet, used):
            yield "cells outside a print area"
        order.check_length(filled / len(used.columns) / MOST_ROWS_A_PAGE)
        sheets.append((Sheet(sheet, areas or [used]), areas or [Area.at(sheet.RangeAddress)]))
        sheet.PrintAreas = ()
    yield from (kind for sheet, _ in sheets for kind in sheet.left_out)

    printed = [(sheet, trimmed) for sheet, areas in sheets if (trimmed := list(_trimmed(sheet, areas)))]
    if not printed:
        raise TurnedDown("empty")
    pages = 0.0
    for sheet, areas in printed:
        sheet.make_readable(document.NumberFormats)
        pages += _paginate(document, sheet, areas, named=len(printed) > 1)
        order.check_length(pages)


def _trimmed(sheet: Sheet, areas: list[Area]) -> Iterator[Area]:
    for area in areas:
        columns = [column for column in sheet.used_columns if column in area.columns]
        rows = [row for row in sheet.used_rows if row in area.rows]
        if columns and rows:
            yield Area(min(columns), min(rows), max(columns), max(rows))


def _paginate(document: Any, sheet: Sheet, areas: list[Area], *, named: bool) -> float:
    """Return a lower bound on the number of pages."""
    width = max(sheet.columns[area.right + 1] - sheet.columns[area.left] for area in areas) + 2 * MARGIN + SLACK
    height = _page_height(sheet, areas)
    original = sheet.uno
    original.PageStyle = _page_style(document, original, min(max(width, A4_WIDTH), WIDEST), height, named=named)
    original.removeAllManualPageBreaks()
    body = height - 2 * MARGIN - HEADER_AND_FOOTER
    sections = [section for area in areas for section in _sections(sheet, area, body)]
    # A sheet can repeat only one header, so each further section prints from a copy.
    for number, (area, header) in reversed(list(enumerate(sections))):
        target = _copy(document, original, number) if number else original
        target.PrintAreas = (area.address(target),)
        if header is not None and not target.PrintTitleRows:
            target.TitleRows = area._replace(top=header, bottom=header).address(target)
        if width > WIDEST and not target.PrintTitleColumns:
            target.TitleColumns = area._replace(right=area.left).address(target)
    return sum(sheet.rows[area.bottom + 1] - sheet.rows[area.top] for area in areas) / (height - 2 * MARGIN)


def _page_height(sheet: Sheet, areas: list[Area]) -> int:
    """High enough that no page break cuts a drawing or a row."""
    top = sheet.rows[min(area.top for area in areas)]
    drawn = [sheet.rows[drawing.area.bottom + 1] - top for drawing in sheet.drawings]
    needed = max([2 * max(sheet.heights.values(), default=0), *drawn]) + 2 * MARGIN + HEADER_AND_FOOTER
    return min(max(needed, A4_HEIGHT), HIGHEST)


def _sections(sheet: Sheet, area: Area, page_body: int) -> Iterator[Section]:
    """Tables share a section until one of them runs over the end of the page."""
    inside = {
        row: cells
        for row, values in sheet.values.items()
        if row in area.rows and (cells := {column: values[column] for column in values if column in area.columns})
    }
    tables = find_tables(inside, lambda row: sheet.uno.getCellByPosition(min(inside[row]), row).CharWeight > NORMAL)
    top = area.top
    for table, following in zip(tables, tables[1:]):  # noqa: B905, RUF007
        if sheet.rows[following.top] - sheet.rows[top] > page_body:
            yield Section(area._replace(top=top, bottom=following.top - 1), table.header)
            top = following.top
    yield Section(area._replace(top=top), tables[-1].header if tables else None)


def _page_style(document: Any, sheet: Any, width: int, height: int, *, named: bool) -> str:
    styles, name = document.StyleFamilies["PageStyles"], f"inkout {sheet.Name}"
    authors, style = styles[sheet.PageStyle], document.createInstance("com.sun.star.style.PageStyle")
    styles.insertByName(name, style)
    set_paper(style, width, height)
    style.PrintGrid = True
    style.HeaderIsOn, style.FooterIsOn = authors.HeaderIsOn or named, authors.FooterIsOn
    if authors.HeaderIsOn:
        style.RightPageHeaderContent = _without_file_names(authors.RightPageHeaderContent)
    if authors.FooterIsOn:
        style.RightPageFooterContent = _without_file_names(authors.RightPageFooterContent)
    if named and not authors.HeaderIsOn:
        header = style.RightPageHeaderContent
        header.LeftText.String, header.CenterText.String, header.RightText.String = sheet.Name, "", ""
        style.RightPageHeaderContent = header
    return name


def _without_file_names(content: Any) -> Any:
    for text in (content.LeftText, content.CenterText, content.RightText):
        for field in reversed(list(text.TextFields)):
            if field.TextFieldType in (EXTENDED_FILE, DOCINFO_TITLE):
                field.dispose()
    return content


def _copy(document: Any, sheet: Any, number: int) -> Any:
    name = f"{sheet.Name} (part {number + 1})"
    document.Sheets.copyByName(sheet.Name, name, sheet.RangeAddress.Sheet + 1)
    return document.Sheets[name]
