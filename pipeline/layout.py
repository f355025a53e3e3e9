"""Puts a page's words into reading order, as headings, paragraphs and tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import Literal

import msgspec

from pipeline.grids import Grid, find_grids
from pipeline.lines import Cell, Line, Row, lines_of
from pipeline.page import Box, Word

Interval = tuple[int, int]

PROSE_WORDS_A_LINE = 4.5
HEADING_SIZE = 1.18


class Block(msgspec.Struct, array_like=True):
    """Outside a table, each row is one line with one cell."""

    kind: Literal["heading", "paragraph", "table"]
    rows: list[Row]


@dataclass(slots=True)
class Zone:
    """Lines that follow each other and leave the same gutters free."""

    lines: list[Line]
    columns: list[Interval]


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
            for zone in _zones([line for line in run if isinstance(line, Line)]):
                yield from _blocks(zone, body_height)


def _zones(lines: list[Line]) -> list[Zone]:
    zones: list[Zone] = []
    for line in lines:
        own = [(cell[0].level.left, cell[-1].level.right) for cell in line.cells]
        if len(own) > 1 and _is_justified(line):
            line.cells, own = [line.words], [(own[0][0], own[-1][1])]
        if zones and (columns := _shared_columns(zones[-1], line, own)):
            zones[-1].lines.append(line)
            zones[-1].columns = columns
        else:
            zones.append(Zone([line], own))
    return zones


def _is_justified(line: Line) -> bool:
    """Stretched prose has wide gaps too, but all alike."""
    gaps = [right.level.left - left.level.right for left, right in pairwise(line.words)]
    return len(gaps) > 2 and max(gaps) < min(1.5 * min(gaps), 2 * line.height)


def _shared_columns(zone: Zone, line: Line, own: list[Interval]) -> list[Interval] | None:
    columns: list[Interval] = []
    for left, right in sorted(zone.columns + own):
        if columns and left - columns[-1][1] < line.height / 2:
            columns[-1] = columns[-1][0], max(right, columns[-1][1])
        else:
            columns.append((left, right))
    closes_a_gutter = len(columns) < max(len(zone.columns), len(own))
    far_below = line.top - zone.lines[-1].bottom > 2.2 * line.height
    return None if closes_a_gutter or (far_below and len(columns) > 1) else columns


def _blocks(zone: Zone, body_height: float) -> Iterator[Block]:
    split = [index for index, line in enumerate(zone.lines) if len(line.cells) > 1]
    if len(zone.columns) == 1:
        yield from _paragraphs(zone.lines, body_height)
        return
    rows = [_row(line, zone.columns) for line in zone.lines]
    columns = [[cell for cell in column if cell] for column in zip(*rows, strict=True)]
    if len(split) * 5 < len(rows) or all(map(_is_prose, columns)):
        for column in columns:
            yield from _paragraphs(lines_of([word for cell in column for word in cell]), body_height)
        return
    # Lone lines in the first column, above or below, are a title or a note.
    inside = [index for index, row in enumerate(rows) if any(row[1:])]
    first, end = inside[0], inside[-1] + 1
    yield from _paragraphs(zone.lines[:first], body_height)
    yield Block("table", rows[first:end])
    yield from _paragraphs(zone.lines[end:], body_height)


def _row(line: Line, columns: list[Interval]) -> Row:
    row: Row = [[] for _ in columns]
    index = 0
    for cell in line.cells:
        while index + 1 < len(columns) and cell[0].level.left >= columns[index + 1][0]:
            index += 1
        row[index] += cell
    return row


def _is_prose(column: list[Cell]) -> bool:
    return len(column) >= 3 and sum(map(len, column)) >= PROSE_WORDS_A_LINE * len(column)


def _paragraphs(lines: list[Line], body_height: float) -> Iterator[Block]:
    if not lines:
        return
    pitches = sorted(below.bottom - above.bottom for above, below in pairwise(lines))
    usual_pitch = min(pitches[len(pitches) // 4], 2.4 * body_height) if len(pitches) > 3 else 1.15 * body_height
    groups = [[lines[0]]]
    for above, below in pairwise(lines):
        apart = below.bottom - above.bottom > 1.3 * max(usual_pitch, below.height)
        if apart or max(above.height, below.height) > HEADING_SIZE * min(above.height, below.height):
            groups.append([])
        groups[-1].append(below)
    for group in groups:
        is_heading = len(group) <= 2 and group[0].height >= HEADING_SIZE * body_height
        yield Block("heading" if is_heading else "paragraph", [[line.words] for line in group])
