"""Values that run down a column: addresses that stand side by side, and cells that wrap."""

from collections.abc import Iterator
from itertools import zip_longest

from pipeline.detection import addresses
from pipeline.detection.emails import find_emails
from pipeline.detection.identifiers import find_ibans
from pipeline.detection.rule import pattern
from pipeline.detection.spans import Span
from pipeline.findings import Finding

MOST_ROWS = 12
"""A longer block is a table, with a value a row."""

_BLOCK = pattern(r"(?m)(?:^[^\t\n]{0,100}+\t[^\n]{0,400}+(?:\n|\Z)){2,}+(?:[^\t\n]{1,60}+$)?")
_LINE = pattern(r"[^\n]+")
_CELL = pattern(r"(?m)(?:^|(?<=\t))[^\t\n]*")
_FINDERS = (addresses.find_streets, addresses.find_last_lines, find_ibans, find_emails)


def find_down_columns(text: str) -> Iterator[Finding]:
    """Each cell's share of a value is a finding of its own."""
    for block in _BLOCK.finditer(text) if "\t" in text else ():
        if block[0].count("\n") <= MOST_ROWS:
            lines = _LINE.finditer(text, *block.span())
            rows = [[cell.span() for cell in _CELL.finditer(text, *line.span())] for line in lines]
            for column in zip_longest(*rows, fillvalue=(0, 0)):
                yield from _in_column(text, column)


def _in_column(text: str, cells: tuple[Span, ...]) -> Iterator[Finding]:
    column = "\n".join(text[start:end] for start, end in cells)
    for found in addresses.made_whole([one for finder in _FINDERS for one in finder(column)], column):
        at = 0
        for start, end in cells if "\n" in column[found.start : found.end] else ():
            first, last = max(start, start + found.start - at), min(end, start + found.end - at)
            if first < last:
                yield Finding(first, last, found.kind)
            at += end - start + 1
