"""Plain text, Markdown, CSV and TSV, rewritten so that LibreOffice has nothing to guess."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from pipeline.masking.decoding import ENCODINGS, decode

SEPARATORS = "\t;,"
ROWS_SAMPLED = 200
END = "\x03"
# Calc cuts off what goes beyond these without a word.
MOST_COLUMNS, LONGEST_CELL = 1024, 32_767

EXCEL_HINT = re.compile(r'\A"?sep=.?"?\n')
JSON_START = re.compile(r"\s*[\[{]\s*[\[{\"]")
JSON_ESCAPES = re.compile(r'(\\u[0-9a-fA-F]{4}|\\["\\/nrt])+')
UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\0-\x08\x0b\x0e-\x1f\x7f\ud800-\udfff]")
# LibreOffice would also break after a hyphen, or in the middle of an address that does not fit.
LINE = re.compile(r".{1,110}$|.{30,108}[]}\"],(?=[\"{])|.{1,110} |.{1,110}[,;]|[^ ,;]{1,400}[ ,;]?|^$", re.MULTILINE)


def text_of(content: bytes) -> str:
    text = decode(content, [*ENCODINGS, "cp932"]).text
    if JSON_START.match(text):
        # In `J\u00fcrgen` or `Dear\nPia`, no name would be found.
        text = JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    return UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def wrapped(text: str) -> list[str]:
    return [part for line in text.rstrip().expandtabs().split("\n") for part in LINE.findall(line)]


def as_quoted_table(text: str) -> str | None:
    """Return CSV with every cell in quotes, or None if the text is no table."""
    text = EXCEL_HINT.sub("", text)
    separator = max(SEPARATORS, key=lambda separator: _regularity(text, separator))
    if JSON_START.match(text) or not any(_regularity(text, separator)):
        return None
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL, lineterminator="\n")
    try:
        for row in _rows(text, separator):
            if len(row) > MOST_COLUMNS or any(len(cell) > LONGEST_CELL for cell in row):
                return None
            cells = [cell.strip() for cell in row]
            writer.writerow(cells if any(cells) else [])
    except csv.Error:
        return None
    return table.getvalue()


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """Stray quotes pass, as they do in Excel. One that is never closed raises `csv.Error`."""
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    for row in csv.reader(chain(lines, [END]), delimiter=separator, skipinitialspace=True):
        if row == [END]:
            return
        if row and row[-1].endswith(END):
            raise csv.Error
        yield row


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many rows have the usual number of cells, and that number. Zeros for prose, code and logs."""
    try:
        rows = [row for row in islice(_rows(text, separator), ROWS_SAMPLED) if any(row)]
    except csv.Error:
        return 0, 0
    widths = Counter(len(row) for row in rows if sum(map(bool, row)) > 1)
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    if count < 2 or count < 0.4 * len(rows) or widths.total() < 0.6 * len(rows):
        return 0, 0
    first = next(row for row in rows if len(row) == width)
    has_header = all(len(cell.split()) <= 4 and not re.search(r"\d\d|[.!?(){}=]$", cell) for cell in first)
    # Prose has a space after its commas.
    is_spaced = 2 * text.count(f"{separator} ", 0, 10_000) > text.count(separator, 0, 10_000)
    is_table = has_header and 2 < count == widths.total() and width > 2 if is_spaced else has_header or width > 2
    return (count, width) if is_table else (0, 0)
