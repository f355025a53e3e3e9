"""Finds tables by their ruled lines, so that text which wraps in a cell stays one value, in its own column."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from pipeline.frames import Cells, Frame, frames_of
from pipeline.lines import Cell, Row, lines_of
from pipeline.page import Box, Word

MOST_TITLES = 3


@dataclass(slots=True)
class Grid:
    top: int
    rows: list[Row]


def find_grids(words: list[Word], rules: list[Box]) -> tuple[list[Grid], list[Word]]:
    """Return the ruled tables, and the words outside them."""
    grids: list[Grid] = []
    for frame in frames_of(rules):
        cells, words = frame.sort(words)
        for index, table in enumerate(_tables(frame, cells)):
            if _is_filled_like_a_table([len(cells[row]) for row in table if row in cells]):
                may_go_on = index == 0 and not frame.has_holes
                grids += _with_titles_apart(_take_rows(frame, table, cells, keep_empty=may_go_on))
        words += [word for row in cells.values() for cell in row.values() for word in cell]
    return grids, words


def _tables(frame: Frame, cells: Cells) -> list[list[int]]:
    """A table goes on past empty rows and subheadings. An empty row without walls ends it, and so do other walls."""
    tables: list[list[int]] = [[]]
    subheadings: list[int] = []
    for row, walls in enumerate(frame.walls):
        if len(walls) == 1 and row in cells and len(lines_of(cells[row][0])) <= 2:
            subheadings.append(row)
            continue
        if tables[-1] and not _are_alike(frame.walls[tables[-1][-1]], walls):
            tables.append([])
        if len(walls) > 1:
            tables[-1] += [*subheadings, row] if tables[-1] else [row]
        subheadings = []
    return tables


def _are_alike(above: set[int], walls: set[int]) -> bool:
    shared, fewest = len(above & walls) - 1, min(len(above), len(walls)) - 1
    return fewest > 0 and 2 * shared >= fewest


def _is_filled_like_a_table(counts: list[int]) -> bool:
    """The lines of a chart make cells too, with a label here and there."""
    return any(count > 1 for count in counts[: MOST_TITLES + 1]) or 2 * sum(count > 1 for count in counts) > len(counts)


def _take_rows(frame: Frame, table: list[int], cells: Cells, *, keep_empty: bool) -> list[Grid]:
    """One grid for each row. A header on an earlier page may count on the columns that are empty here."""
    filled = {row: cells.pop(row) for row in table if row in cells}
    walled = [frame.walls[row] for row in table if len(frame.walls[row]) > 1]
    columns = sorted(set().union(*filled.values(), set.intersection(*walled) if keep_empty else []))
    _join_header_levels(frame, filled)
    tops, rows = [], []
    for index, values in filled.items():
        for row in _unruled_rows([values.get(column, []) for column in columns]) if values else []:
            tops.append(frame.ys[index])
            rows.append(row)
    parts = [part for column in zip(*rows, strict=True) for part in _unruled_columns(list(column))]
    return [Grid(top, [list(row)]) for top, row in zip(tops, zip(*parts, strict=True), strict=True)]


def _join_header_levels(frame: Frame, rows: Cells) -> None:
    """In a header of two levels, a cell that spans both belongs with the lower one."""
    first = min(rows)
    spans = {column: frame.span(first, column) for column in rows[first]}
    if first + 1 in rows and any(height == 1 and width > 1 for height, width in spans.values()):
        for column in (column for column, (height, _) in spans.items() if height > 1):
            rows[first + 1][column] = rows[first].pop(column) + rows[first + 1].get(column, [])


def _unruled_columns(column: list[Cell]) -> Iterator[list[Cell]]:
    """Where only some columns are ruled off, a gutter through many rows parts the others. A title may span it."""
    words = sorted((word for cell in column[1:] for word in cell), key=lambda word: word.level[0])
    reach = words[0].level.right if words else 0
    for word in words:
        left, top, right, bottom = word.level
        if left - reach > bottom - top:
            before, after = zip(*(_parted_at(reach, cell) for cell in column), strict=True)
            if sum(map(all, zip(before, after, strict=True))) > max(1, sum(map(bool, column)) / 3):
                yield list(before)
                column = list(after)
        reach = max(reach, right)
    yield column


def _parted_at(edge: int, cell: Cell) -> tuple[Cell, Cell]:
    phrases = [phrase for line in lines_of(cell) for phrase in line.cells]
    before = [word for phrase in phrases if phrase[0].level.left < edge for word in phrase]
    return before, [word for phrase in phrases if phrase[0].level.left >= edge for word in phrase]


def _unruled_rows(row: Row) -> Iterator[Row]:
    """Lines are rows with no rule between them, as on invoices, if they run across many cells from the first."""
    by_cell = [lines_of(cell) if cell[1:] else [] for cell in row]
    counts = [len(lines) for lines, cell in zip(by_cell, row, strict=True) if cell]
    lines = lines_of([word for cell in row for word in cell]) if min(counts[0], median(counts)) > 2 else []
    column_of = {id(word): column for column, cell in enumerate(row) for word in cell} if lines else {}
    if sum(max(len(line.cells), len({column_of[id(word)] for word in line.words})) > 2 for line in lines) > 2:
        for line in lines:
            yield [[word for word in line.words if column_of[id(word)] == column] for column in range(len(row))]
    else:
        yield [[word for line in own for word in line.words] or cell for own, cell in zip(by_cell, row, strict=True)]


def _with_titles_apart(rows: list[Grid]) -> list[Grid]:
    """Titles and notes above the header fill far fewer cells than it does."""
    counts = [sum(map(bool, row.rows[0])) for row in rows]
    header = next(index for index, count in enumerate(counts) if count > min(2, max(counts) / 2))
    is_a_corner_empty = header == 1 and max(counts) == 2 and not rows[0].rows[0][0]
    header = 0 if is_a_corner_empty else header
    return [*rows[:header], Grid(rows[header].top, [row for grid in rows[header:] for row in grid.rows])]
