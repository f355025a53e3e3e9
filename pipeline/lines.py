"""Groups words into lines, and parts a line where it has wide gaps."""

from dataclasses import dataclass
from itertools import pairwise

from pipeline.page import Word

Cell = list[Word]
Row = list[Cell]
Span = tuple[int, int]
"""Left and right."""

CELL_GAP = 0.8
"""In line heights: about three spaces."""
BULLETS = frozenset("•◦▪■●○‣➢►\uf0a7\uf0b7")


@dataclass(slots=True)
class Line:
    words: list[Word]
    cells: Row
    spans: list[Span]
    top: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def close_gaps(self) -> None:
        self.cells, self.spans = [self.words], [(self.spans[0][0], self.spans[-1][1])]


def lines_of(words: list[Word]) -> list[Line]:
    """From top to bottom, each from left to right."""
    groups: list[list[Word]] = []
    middle = reach = 0.0
    for word in sorted(words, key=lambda word: word.level[1] + word.level[3]):
        _, top, _, bottom = word.level
        if not groups or (top + bottom) / 2 - middle > min(reach, (bottom - top) * 0.6):
            groups.append([])
            middle, reach = (top + bottom) / 2, (bottom - top) * 0.6
        groups[-1].append(word)
    return [_line(group) for group in groups]


def _line(words: list[Word]) -> Line:
    _, top, _, bottom = sorted(words, key=lambda word: word.level[3] - word.level[1])[len(words) // 2].level
    words.sort(key=lambda word: word.level[0])
    cells = [[words[0]]]
    for before, word in pairwise(words):
        if word.level[0] - before.level[2] > CELL_GAP * (bottom - top) and before.text not in BULLETS:
            cells.append([])
        cells[-1].append(word)
    return Line(words, cells, [(cell[0].level[0], cell[-1].level[2]) for cell in cells], top, bottom)
