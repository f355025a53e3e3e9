"""Finds tables by their ruled lines, so that text which wraps in a cell stays one value."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass

from pipeline.lines import Row, lines_of
from pipeline.page import Box, Word

TOLERANCE_PX = 5


@dataclass(slots=True)
class Grid:
    top: int
    rows: list[Row]


@dataclass(slots=True)
class Band:
    """The space between two level rules, and the upright rules that cross it."""

    index: int
    walls: list[int]
    words: list[Word]


def find_grids(words: list[Word], rules: list[Box]) -> tuple[list[Grid], list[Word]]:
    """Return the ruled tables, and the words outside them."""
    level = [rule for rule in rules if rule.width > rule.height]
    upright = [rule for rule in rules if rule.width < rule.height]
    if not level or not upright:
        return [], words
    # An underline touches no wall, and parts no rows.
    floors = _distinct([rule.top for rule in level if any(_touch(rule, wall) for wall in upright)])
    between: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        between[bisect(floors, (word.level[1] + word.level[3]) // 2)].append(word)

    tables: list[list[Band]] = []
    loose: list[Word] = []
    for index, inside in sorted(between.items()):
        band = Band(index, _walls(upright, level, floors, index), [])
        for word in inside:
            is_walled_in = len(band.walls) > 2 and band.walls[0] < _middle(word) < band.walls[-1]
            (band.words if is_walled_in else loose).append(word)
        if band.words:
            if not tables or not _continues(tables[-1][-1], band):
                tables.append([])
            tables[-1].append(band)
    return [Grid(floors[table[0].index - 1], _rows(table)) for table in tables], loose


def _touch(rule: Box, wall: Box) -> bool:
    return rule.grown(TOLERANCE_PX, TOLERANCE_PX).within(wall).area > 0


def _distinct(places: list[int]) -> list[int]:
    distinct: list[int] = []
    for place in sorted(places):
        if not distinct or place - distinct[-1] > TOLERANCE_PX:
            distinct.append(place)
    return distinct


def _middle(word: Word) -> int:
    return (word.level[0] + word.level[2]) // 2


def _walls(upright: list[Box], level: list[Box], floors: list[int], index: int) -> list[int]:
    if not 0 < index < len(floors):
        return []
    top, bottom = floors[index - 1], floors[index]
    inner = [wall.left for wall in upright if wall.top <= top + TOLERANCE_PX and wall.bottom >= bottom - TOLERANCE_PX]
    # A table without a frame ends where its level rules end.
    ends = [end for rule in level if 0 <= rule.top - bottom <= TOLERANCE_PX for end in (rule.left, rule.right)]
    return _distinct([*inner, min(ends), max(ends)]) if inner else []


def _continues(above: Band, band: Band) -> bool:
    shared = len(above.walls) + len(band.walls) - len(_distinct(above.walls + band.walls))
    return band.index == above.index + 1 and shared == min(len(above.walls), len(band.walls))


def _rows(table: list[Band]) -> list[Row]:
    walls = _distinct([wall for band in table for wall in band.walls])
    rows = [row for band in table for row in _rows_of_band(band, walls)]
    used = [any(column) for column in zip(*rows, strict=True)]
    return [[cell for cell, is_used in zip(row, used, strict=True) if is_used] for row in rows]


def _rows_of_band(band: Band, walls: list[int]) -> list[Row]:
    # A merged cell belongs to the first of its columns.
    columns = [bisect(walls, wall) - 1 for wall in band.walls]

    def row_of(words: list[Word]) -> Row:
        row: Row = [[] for _ in walls[1:]]
        for word in words:
            row[columns[bisect(band.walls, _middle(word)) - 1]].append(word)
        return row

    lines = lines_of(band.words)
    rows = [row_of(line.words) for line in lines]
    filled = [sum(map(bool, row)) for row in rows]
    # Many full lines are rows with no rule between them, as on invoices.
    if len(rows) == 1 or (max(filled) > 2 and filled.count(max(filled)) > 2):
        return rows
    return [[[word for line in lines_of(cell) for word in line.words] for cell in row_of(band.words)]]
