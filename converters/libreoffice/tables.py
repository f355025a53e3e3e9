"""Finds the tables on a sheet, and the header row of each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from converters.libreoffice.cells import Rows, Value

HEADER_WITHIN_ROWS = 20
ROWS_COMPARED = 5
LABEL = re.compile(r"(?s)(?=.*[^\W\d])(?!.*(@\w|\d{5})).{1,120}|(19|20)\d\d(\.0)?|\W+")


class Table(NamedTuple):
    top: int
    """Its first title, where it has one."""
    header: int
    titles: list[tuple[int, int]]
    """Row and column of each cell that stands alone above the header."""
    gap: int | None
    """The first empty row below whatever comes before the table."""


def find_tables(rows: Rows, is_bold: Callable[[int], bool]) -> list[Table]:
    """An empty row starts a new table only if a new header follows, since people also leave them among the data."""
    tables: list[Table] = []
    above: list[int] = []
    gap = None
    for block in _blocks(rows):
        header = _header_of(block, rows, is_bold)
        if header is not None and (not tables or _is_new_header(rows, header, tables[-1].header, is_bold)):
            above += block[: block.index(header)]
            titles = [(row, *rows[row]) for row in above if len(rows[row]) == 1]
            tables.append(Table(min([*above, header]), header, titles, gap))  # type: ignore[arg-type]
        elif len(block) <= 2 and all(len(rows[row]) == 1 for row in block):
            above += block
            continue
        above, gap = [], block[-1] + 1
    return tables


def _blocks(rows: Rows) -> Iterator[list[int]]:
    block: list[int] = []
    for row in sorted(rows):
        if block and row > block[-1] + 1:
            yield block
            block = []
        block.append(row)
    if block:
        yield block


def _header_of(block: list[int], rows: Rows, is_bold: Callable[[int], bool]) -> int | None:
    """Titles and notes are shorter than the header, and rows of data come after it. It may have a few holes."""
    first = block[:HEADER_WITHIN_ROWS]
    widest = max(len(rows[row]) for row in first)
    for row in first:
        width = len(rows[row])
        if width >= max(2, widest / 2) and all(map(_is_label, rows[row].values())):
            below = rows.get(row + 1, {})
            lacks_corner = width == len(below) - 1 and min(below) < min(rows[row])
            if width >= 0.75 * len(below) or lacks_corner or (is_bold(row) and not is_bold(row + 1)):
                return row
    return None


def _is_new_header(rows: Rows, header: int, previous: int, is_bold: Callable[[int], bool]) -> bool:
    below = list(takewhile(rows.__contains__, range(header + 1, header + 1 + ROWS_COMPARED)))
    if not below:
        return False
    heads_data = any(not any(_is_label(rows[row].get(column, "-")) for row in below) for column in rows[header])
    is_other = len(rows[header]) > len(rows[previous]) or (is_bold(header) and not is_bold(below[0]))
    return heads_data or is_other or rows[header] == rows[previous]


def _is_label(value: Value) -> bool:
    return LABEL.fullmatch(str(value)) is not None
