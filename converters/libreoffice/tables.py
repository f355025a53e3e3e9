"""Finds the tables on a sheet, and the header row of each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from converters.libreoffice.cells import Rows, Value

HEADER_WITHIN_ROWS = 20
ROWS_COMPARED = 5
LABEL = re.compile(r"(?s)(?=.*[^\W\d])(?!.*(@\w|\d{5})).{1,120}|(19|20)\d\d(\.0)?|\W+")


class Table(NamedTuple):
    top: int
    """Its title, where it has one."""
    header: int


def find_tables(rows: Rows, is_bold: Callable[[int], bool]) -> list[Table]:
    """An empty row starts a new table only if a new header follows, since people also leave them among the data."""
    tables: list[Table] = []
    for block in _blocks(rows):
        candidates = [row for row in block[:HEADER_WITHIN_ROWS] if all(map(_is_label, rows[row].values()))]
        # Titles and notes are shorter than the header, and rows of data come after it.
        header = max(candidates, key=lambda row: len(rows[row]), default=None)
        if header is None or len(rows[header]) < 2:
            continue
        if not tables or _is_new_header(rows, header, tables[-1].header, is_bold):
            tables.append(Table(block[0], header))
    return tables


def _blocks(rows: Rows) -> Iterator[list[int]]:
    block: list[int] = []
    for row in sorted(rows):
        if block and row > block[-1] + 1:
            yield block
            block = []
        block.append(row)
    yield block


def _is_new_header(rows: Rows, header: int, previous: int, is_bold: Callable[[int], bool]) -> bool:
    below = [row for row in range(header + 1, header + 1 + ROWS_COMPARED) if row in rows]
    if not below or rows[header] == rows[previous]:
        return False
    heads_data = any(not any(_is_label(rows[row].get(column, "-")) for row in below) for column in rows[header])
    return heads_data or len(rows[header]) > len(rows[previous]) or (is_bold(header) and not is_bold(below[0]))


def _is_label(value: Value) -> bool:
    return LABEL.fullmatch(str(value)) is not None
