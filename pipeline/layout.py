"""Puts a page's words into reading order, as headings, paragraphs and tables."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import Literal

import msgspec

from pipeline.columns import find_columns
from pipeline.grids import Grid, find_grids
from pipeline.lines import Line, Row, lines_of
from pipeline.page import Box, Word
from pipeline.unruled import Table, find_tables

HEADING_SIZE = 1.18
DEEPEST_NESTING = 40


class Block(msgspec.Struct, array_like=True):
    """Outside a table, each row is one line with one cell."""

    kind: Literal["heading", "paragraph", "table"]
    rows: list[Row]


def lay_out(words: list[Word], rules: list[Box]) -> list[Block]:
    flows: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        flows[word.flow].append(word)
    return [block for flow in sorted(flows) for block in _lay_out_flow(flows[flow], rules if flow == 0 else [])]


def text_of(blocks: list[Block]) -> str:
    """What the detector reads. One character parts words, cells and rows, and two part blocks."""
    return "\n\n".join(
        "\n".join("\t".join(" ".join([word.text for word in cell]) for cell in row) for row in block.rows)
        for block in blocks
    )


def _lay_out_flow(words: list[Word], rules: list[Box]) -> Iterator[Block]:
    body_height = median(word.level.height for word in words)
    grids, loose = find_grids(words, rules)
    pieces: list[Line | Grid] = [*lines_of(loose), *grids]
    for is_grid, run in groupby(sorted(pieces, key=lambda piece: piece.top), lambda piece: isinstance(piece, Grid)):
        if is_grid:
            yield from (Block("table", grid.rows) for grid in run if isinstance(grid, Grid))
        else:
            yield from _blocks([line for line in run if isinstance(line, Line)], body_height)


def _blocks(lines: list[Line], body_height: float, depth: int = 0) -> Iterator[Block]:
    if depth < DEEPEST_NESTING and (columns := find_columns(lines)):
        parts = columns.above, lines_of(columns.left), lines_of(columns.right), columns.below
        above, left, right, below = (list(_blocks(part, body_height, depth + 1)) for part in parts)
        if columns.are_prose and _runs_on(left[-1], right[0]):
            left[-1].rows += right.pop(0).rows
        yield from above + left + right + below
        return
    for piece in find_tables(lines):
        if isinstance(piece, Table):
            yield Block("table", piece.rows)
        elif piece:
            yield from _paragraphs(piece, body_height)


def _runs_on(foot: Block, head: Block) -> bool:
    """A sentence, and a value in it, can go on at the top of the next column."""
    return foot.kind == head.kind == "paragraph" and not foot.rows[-1][0][-1].text.endswith((".", "!", "?"))


def _paragraphs(lines: list[Line], body_height: float) -> Iterator[Block]:
    pitches = sorted(below.bottom - above.bottom for above, below in pairwise(lines) if below.bottom > above.bottom)
    usual_pitch = min(pitches[len(pitches) // 4], 2.4 * body_height) if len(pitches) > 3 else 1.15 * body_height
    groups = [[lines[0]]]
    for above, below in pairwise(lines):
        follows = 0 < below.bottom - above.bottom <= 1.3 * max(usual_pitch, below.height)
        if not follows or max(above.height, below.height) > HEADING_SIZE * min(above.height, below.height):
            groups.append([])
        groups[-1].append(below)
    for group in groups:
        is_heading = len(group) <= 2 and group[0].height >= HEADING_SIZE * body_height
        yield Block("heading" if is_heading else "paragraph", [[line.words] for line in group])
