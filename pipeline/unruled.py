"""Finds tables that have no rules, by the gutters that their lines leave free."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from pipeline.columns import FAR_APART
from pipeline.lines import Cell, Line, Row, Span, lines_of

LIST_MARK = re.compile(r"\W|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?")


@dataclass(slots=True)
class Table:
    rows: list[Row]


@dataclass(slots=True)
class _Zone:
    """Lines that follow each other and leave the same gutters free."""

    lines: list[Line]
    columns: list[Span]


def find_tables(lines: list[Line]) -> Iterator[Table | list[Line]]:
    """Yield the tables, and the runs of plain lines around them."""
    plain: list[Line] = []
    for zone in _zones(lines):
        for piece in _pieces(zone):
            if isinstance(piece, Table):
                yield from (plain, piece)
                plain = []
            else:
                plain += piece
    yield plain


def _zones(lines: list[Line]) -> list[_Zone]:
    zones: list[_Zone] = []
    for index, line in enumerate(lines):
        if len(line.cells) > 1 and _is_justified(line, [near.spans for near in lines[max(index - 1, 0) : index + 2]]):
            line.close_gaps()
        if zones and (columns := _shared_columns(zones[-1], line)):
            zones[-1].lines.append(line)
            zones[-1].columns = columns
        else:
            zones.append(_Zone([line], line.spans))
    return zones


def _is_justified(line: Line, around: list[list[Span]]) -> bool:
    """Stretched prose has wide gaps too. They are all alike, or else the line ends where its neighbour does."""
    gaps = [right.level.left - left.level.right for left, right in pairwise(line.words)]
    are_alike, are_modest = max(gaps) < 1.5 * min(gaps), max(gaps) < 2 * line.height
    start, end = line.spans[0][0] + 3 * line.height, line.spans[-1][1]
    is_flush = any(left < start and abs(right - end) < line.height / 4 for (left, right), *more in around if not more)
    return len(gaps) > 2 and are_alike + are_modest + is_flush >= 2


def _shared_columns(zone: _Zone, line: Line) -> list[Span] | None:
    columns: list[Span] = []
    for left, right in sorted(zone.columns + line.spans):
        if columns and left - columns[-1][1] < line.height / 2:
            columns[-1] = columns[-1][0], max(right, columns[-1][1])
        else:
            columns.append((left, right))
    closes_a_gutter = len(columns) < max(len(zone.columns), len(line.spans))
    far_below = line.top - zone.lines[-1].bottom > FAR_APART * line.height
    return None if closes_a_gutter or (far_below and len(columns) > 1) else columns


def _pieces(zone: _Zone) -> list[Table | list[Line]]:
    split = [line for line in zone.lines if len(line.cells) > 1]
    if all(len(line.cells) == 2 and len(line.cells[0]) == 1 and _is_list_mark(line.cells[0]) for line in split):
        return [zone.lines]
    rows = [_row(line, zone.columns) for line in zone.lines]
    if len(split) * 5 < len(rows) and any(row[0] and not any(row[1:]) for row in rows[1:]):
        # A date beside an address, say.
        return [lines_of([word for cell in column for word in cell]) for column in zip(*rows, strict=True)]
    # Lone lines in the first column, above or below, are a title or a note.
    inside = [index for index, row in enumerate(rows) if any(row[1:])]
    first, end = inside[0], inside[-1] + 1
    table = Table(_unwrapped(rows[first:end], zone.lines[first:end], zone.columns))
    return [zone.lines[:first], table, zone.lines[end:]]


def _is_list_mark(cell: Cell) -> bool:
    return bool(LIST_MARK.fullmatch(cell[0].text))


def _row(line: Line, columns: list[Span]) -> Row:
    row: Row = [[] for _ in columns]
    index = 0
    for cell in line.cells:
        while index + 1 < len(columns) and cell[0].level.left >= columns[index + 1][0]:
            index += 1
        row[index] += cell
    return row


def _unwrapped(rows: list[Row], lines: list[Line], columns: list[Span]) -> list[Row]:
    """Give the further lines of a wrapped cell to the row that they belong to."""
    gaps = [below.top - above.bottom for above, below in pairwise(lines)]
    counts = [sum(map(bool, row)) for row in rows]
    row_gap = median([gap for gap, count in zip(gaps, counts[1:], strict=True) if count == max(counts)] or [0])
    joined = [rows[0]]
    for index, (gap, next_gap) in enumerate(pairwise([*gaps, row_gap]), 1):
        row, height = rows[index], lines[index].height
        is_tight = gap < min(row_gap - height / 5, next_gap + height / 5)
        runs_on = gap < height / 2 and all(map(_runs_on, rows[index - 1], row, columns)) and not row[0]
        if gap < -height / 4 or (counts[index] < max(counts) and (is_tight or runs_on)):
            joined[-1] = [cell + more for cell, more in zip(joined[-1], row, strict=True)]
        else:
            joined.append(row)
    return joined


def _runs_on(above: Cell, cell: Cell, column: Span) -> bool:
    """Its first word had no room on the line above."""
    return not cell or (len(above) > 2 and above[-1].level.right + cell[0].level.width > column[1])
