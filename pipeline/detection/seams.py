"""What a page break cuts in two: a value, a label from its value, or a table from its header."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pipeline.detection.rule import pattern
from pipeline.detection.tables import find_tables
from pipeline.findings import Finding

REACH = 120
FURNITURE = 200
"""A footer or a running head is no longer than this."""

_PAGE_NUMBER = r"[^\n]{0,80}\b(?i:page|seite|pagina|pag\.) \d+[^\n]{0,12}|[- ]{0,2}\d{1,3}(?:[ -]{0,2}| ?/ ?\d{1,3})"
_FOOTER = pattern(rf"\n\n(?:{_PAGE_NUMBER})\s*\Z")
_HEAD = pattern(rf"(?:{_PAGE_NUMBER})\n\n")
_ROWS = pattern(r"(?:[^\n\t]*\t[^\n]*\n?)+")

Find = Callable[[str], list[Finding]]


def across_breaks(pages: Sequence[str], find: Find) -> Iterator[tuple[int, Finding]]:
    """Each finding comes with the index of its page."""
    for index, (upper, lower) in enumerate(pairwise(pages)):
        footer, head = _FOOTER.search(upper, max(0, len(upper) - FURNITURE)), _HEAD.match(lower)
        end, start = footer.start() if footer else len(upper), head.end() if head else 0
        tail = upper[max(0, end - REACH) : end]
        for found in find(f"{tail}\n{lower[start : start + REACH]}"):
            if found.start < len(tail) < found.end - 1:
                yield index, replace(found, start=end - len(tail) + found.start, end=end)
            if found.start <= len(tail) + 1 < found.end:
                yield index + 1, replace(found, start=start, end=start + found.end - len(tail) - 1)


def under_earlier_headers(pages: Sequence[str], find: Find) -> Iterator[tuple[int, Finding]]:
    header = ""
    for index, page in enumerate(pages):
        rows = _ROWS.match(page, page.rfind("\n", 0, max(0, page.find("\t"))) + 1)
        if rows and rows.start() < FURNITURE and 0 < header.count("\t") == rows[0].partition("\n")[0].count("\t"):
            shift = rows.start() - len(header)
            for found in find(header + rows[0]):
                if found.start >= len(header):
                    yield index, replace(found, start=found.start + shift, end=found.end + shift)
            page = header + page[rows.start() :]
        last = [table for table in find_tables(page) if table.rows[-1][-1][1] > len(page) - FURNITURE]
        header = page[slice(*last[-1].header)] + "\n" if last else ""
