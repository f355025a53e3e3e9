"""Puts a sheet on pages as wide as it needs, each with the header of its table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from com.sun.star.awt.FontWeight import BOLD

from converters.libreoffice.cells import Area
from converters.libreoffice.paper import A4_HEIGHT, A4_WIDTH, MARGIN, set_paper
from converters.libreoffice.sheets import Sheet

WIDEST, HIGHEST, LOWEST = 118_900, 84_100, 10_500
SLACK = 200
HEADER_AND_FOOTER = 3_000
NAME_POINTS = 15
MOST_SECTIONS = 20
"""Each costs a copy of the sheet."""


class Section(NamedTuple):
    """Starts a new page, and repeats one header."""

    area: Area
    header: int | None


def paginate(document: Any, sheet: Sheet, *, named: bool) -> float:
    """Return a lower bound on the number of pages."""
    width = max(sheet.columns[area.right + 1] - sheet.columns[area.left] for area in sheet.areas) + 2 * MARGIN + SLACK
    lengths = [sheet.rows[area.bottom + 1] - sheet.rows[area.top] for area in sheet.areas]
    body = _body_height(sheet, max(lengths))
    height = max(body + 2 * MARGIN + HEADER_AND_FOOTER, LOWEST)
    original = sheet.uno
    original.removeAllManualPageBreaks()
    original.PageStyle = _page_style(document, original, min(max(width, A4_WIDTH), WIDEST), height, named=named)
    sections = [section for area in sheet.areas for section in _sections(sheet, area, body)]
    # A sheet can repeat only one header, so each further section prints from a copy.
    for number, section in reversed(list(enumerate(sections))):
        target = _copy(document, original, number) if number else original
        _repeat_header(sheet, target, section)
        if width > WIDEST and not target.PrintTitleColumns:
            target.TitleColumns = section.area._replace(right=section.area.left).address(target)
        target.PrintAreas = (section.area.address(target),)
    return sum(lengths) / (height - 2 * MARGIN)


def _body_height(sheet: Sheet, longest_area: int) -> int:
    """High enough that no page break cuts a drawing or a row, and no higher than the sheet is long."""
    top, frame = sheet.rows[min(area.top for area in sheet.areas)], 2 * MARGIN + HEADER_AND_FOOTER
    drawn = [sheet.rows[drawing.area.bottom + 1] - top for drawing in sheet.drawings]
    needed = max([2 * max(sheet.heights.values(), default=0), *drawn, A4_HEIGHT - frame])
    return min(needed, longest_area + SLACK, HIGHEST - frame)


def _sections(sheet: Sheet, area: Area, page_body: int) -> Iterator[Section]:
    """Tables share a section until one of them runs over the end of the page, and another header follows."""
    tables, top, count = sheet.areas[area], area.top, 1
    for table, following in zip(tables, tables[1:]):  # noqa: B905, RUF007
        is_other = sheet.values[table.header] != sheet.values[following.header]
        if is_other and sheet.rows[following.top] - sheet.rows[top] > page_body:
            if (count := count + 1) > MOST_SECTIONS:
                yield Section(area._replace(top=top), None)
                return
            yield Section(area._replace(top=top, bottom=following.top - 1), _first_like(sheet, area, table.header, top))
            top = following.top
    yield Section(area._replace(top=top), _first_like(sheet, area, tables[-1].header, top) if tables else None)


def _first_like(sheet: Sheet, area: Area, header: int, top: int) -> int:
    """A header is repeated only on the pages after its own."""
    headers = (table.header for table in sheet.areas[area] if table.header >= top)
    return next(row for row in headers if sheet.values[row] == sheet.values[header])


def _repeat_header(sheet: Sheet, target: Any, section: Section) -> None:
    """The author's choice stays where it holds the header, or lies above all that is printed."""
    header, authors = section.header, Area.at(target.TitleRows).rows if target.PrintTitleRows else None
    if header is None or (authors and (header in authors or authors[-1] < min(area.top for area in sheet.areas))):
        return
    levels = [row for area in sheet.merged if header in area.rows for row in (area.top, area.bottom)] or [header]
    target.TitleRows = section.area._replace(top=min(levels), bottom=max(levels)).address(target)


def _page_style(document: Any, sheet: Any, width: int, height: int, *, named: bool) -> str:
    styles, name = document.StyleFamilies["PageStyles"], f"inkout {sheet.Name}"
    authors, style = styles[sheet.PageStyle], document.createInstance("com.sun.star.style.PageStyle")
    styles.insertByName(name, style)
    set_paper(style, width, height)
    style.PrintGrid = True
    style.HeaderIsOn, style.FooterIsOn = authors.HeaderIsOn or named, authors.FooterIsOn
    if authors.HeaderIsOn:
        style.RightPageHeaderContent = _without_file_names(authors.RightPageHeaderContent)
    elif named:
        style.RightPageHeaderContent = _as_heading(style.RightPageHeaderContent, sheet.Name)
    if authors.FooterIsOn:
        style.RightPageFooterContent = _without_file_names(authors.RightPageFooterContent)
    return name


def _as_heading(content: Any, name: str) -> Any:
    content.LeftText.String, content.CenterText.String, content.RightText.String = name, "", ""
    whole = content.LeftText.createTextCursor()
    whole.gotoStart(False)
    whole.gotoEnd(True)
    whole.CharHeight, whole.CharWeight = NAME_POINTS, BOLD
    return content


def _without_file_names(content: Any) -> Any:
    for text in (content.LeftText, content.CenterText, content.RightText):
        for field in reversed(list(text.TextFields)):
            if hasattr(field, "FileFormat"):
                text.removeTextContent(field)
    return content


def _copy(document: Any, sheet: Any, number: int) -> Any:
    name = f"{sheet.Name} (part {number + 1})"
    document.Sheets.copyByName(sheet.Name, name, sheet.RangeAddress.Sheet + 1)
    return document.Sheets[name]
