"""Joins ruled lines that touch into frames, and tells which cell of a frame a word is in."""

from bisect import bisect, bisect_left
from collections import defaultdict
from itertools import compress, pairwise

from pipeline.lines import Cell, Line, lines_of
from pipeline.page import Box, Word

TOLERANCE_PX = 5
NARROWEST_PX = 15
WIDEST_SPACE = 0.4
"""In line heights."""
HOLE_ROWS, HOLE_COLUMNS = 3, 2
"""A cell that spans so many holds a chart or a note, and is no part of the table beside it."""

Cells = dict[int, dict[int, Cell]]
"""By row and then by column. Merged columns count as the first. Rows never merge: a fill can hide a floor."""


class Frame:
    """Rows and columns, with a wall or a ceiling between some of them."""

    def __init__(self, floors: list[Box], walls: list[Box]) -> None:
        # A table without a border ends where its level rules end.
        left, right = min(floor.left for floor in floors), max(floor.right for floor in floors)
        xs = _distinct([wall.left for wall in walls])
        self.xs = [left] * (xs[0] - left > NARROWEST_PX) + xs + [right] * (right - xs[-1] > NARROWEST_PX)
        self.ys = _distinct([floor.top for floor in floors])
        self.has_holes = False
        self.walls: list[set[int]] = [{0} for _ in self.ys[1:]]
        """For each row, the columns that have a wall to their left."""
        self._ceilings: list[set[int]] = [set() for _ in self.ys]
        for wall in walls:
            if (column := bisect(self.xs, wall.left) - 1) < len(self.xs) - 1:
                for row in _spanned(self.ys, wall.top, wall.bottom):
                    self.walls[row].add(column)
        for floor in floors:
            self._ceilings[bisect(self.ys, floor.top) - 1].update(_spanned(self.xs, floor.left, floor.right))

    def sort(self, words: list[Word]) -> tuple[Cells, list[Word]]:
        """Return the words of each cell, and the other words."""
        at: defaultdict[int, defaultdict[int, Cell]] = defaultdict(lambda: defaultdict(list))
        others: list[Word] = []
        for word in words:
            left, top, right, bottom = word.level
            row, column = bisect(self.ys, (top + bottom) // 2), bisect(self.xs, (left + right) // 2)
            is_inside = 0 < row < len(self.ys) and 0 < column < len(self.xs)
            (at[row - 1][column - 1] if is_inside else others).append(word)
        for row in sorted(at):
            if not at[row].keys() <= self.walls[row]:
                self._add_unseen_walls(row, [word for cell in at[row].values() for word in cell])
        cells: Cells = {}
        for row, columns in at.items():
            for column, inside in columns.items():
                first_row, first_column = self._start_of(row, column)
                if self._is_a_hole(first_row, first_column):
                    self.has_holes = True
                    others += inside
                else:
                    cells.setdefault(row, {}).setdefault(first_column, []).extend(inside)
        return cells, others

    def span(self, row: int, column: int) -> tuple[int, int]:
        """How many rows and columns the cell takes that starts here."""
        below, beside = row + 1, column + 1
        while below < len(self.walls) and column not in self._ceilings[below]:
            below += 1
        while beside < len(self.xs) - 1 and beside not in self.walls[row]:
            beside += 1
        return below - row, beside - column

    def _add_unseen_walls(self, row: int, words: list[Word]) -> None:
        """A dark fill hides walls, and some tables rule only their header. The gaps between words show them."""
        unseen = max(self.walls[max(row - 3, 0) : row + 2], key=len) - self.walls[row]
        lines = lines_of(words)
        partings = [[_parts(self.xs[column], line) for line in lines] for column in unseen]
        fitting = [found.count(True) >= 3 * found.count(False) for found in partings]
        if any(map(any, partings)) and 3 * sum(fitting) > 2 * len(fitting):
            self.walls[row].update(compress(unseen, fitting))

    def _start_of(self, row: int, column: int) -> tuple[int, int]:
        while column not in self.walls[row]:
            column -= 1
        while row and column not in self._ceilings[row] and column in self.walls[row - 1]:
            row -= 1
        return row, column

    def _is_a_hole(self, row: int, column: int) -> bool:
        rows, columns = self.span(row, column)
        return rows >= HOLE_ROWS and columns >= HOLE_COLUMNS and len(self.walls[row]) > 2


def frames_of(rules: list[Box]) -> list[Frame]:
    """The smallest comes first, since it may lie in a cell of another. An underline touches no wall."""
    groups: list[tuple[list[Box], list[Box]]] = [([], [rule]) for rule in rules if rule.width < rule.height]
    for floor in (rule for rule in rules if rule.width > rule.height):
        left, top, right, bottom = floor.grown(TOLERANCE_PX, TOLERANCE_PX)
        floors, walls, apart = [floor], [], []
        for group in groups:
            if any(wall[0] < right and left < wall[2] and wall[1] < bottom and top < wall[3] for wall in group[1]):
                floors += group[0]
                walls += group[1]
            else:
                apart.append(group)
        groups = [*apart, (floors, walls)] if walls else apart
    frames = [Frame(floors, walls) for floors, walls in groups if len(floors) > 1]
    return sorted(frames, key=lambda frame: (frame.xs[-1] - frame.xs[0]) * (frame.ys[-1] - frame.ys[0]))


def _distinct(places: list[int]) -> list[int]:
    """A thick or double rule comes as several."""
    places = sorted(places)
    return places[:1] + [place for before, place in pairwise(places) if place - before > 2 * TOLERANCE_PX]


def _spanned(edges: list[int], start: int, end: int) -> range:
    """The rows or columns that a rule runs along from edge to edge."""
    return range(bisect_left(edges, start - NARROWEST_PX), bisect(edges, end + TOLERANCE_PX) - 1)


def _parts(wall: int, line: Line) -> bool | None:
    """Whether a wall would run through a gap in the line, or through its text. None if it passes by."""
    before = [word.level.right for word in line.words if word.level.left < wall]
    after = [word.level.left for word in line.words if word.level.left >= wall]
    if before and before[-1] > wall + 2 * TOLERANCE_PX:
        return False
    return after[0] - before[-1] > WIDEST_SPACE * line.height if before and after else None
