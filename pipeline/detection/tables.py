"""A column's header labels its cells: in pages, CSV, Markdown and the aligned output of programs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from pipeline.detection import names
from pipeline.detection.labels import in_company, label_of
from pipeline.detection.rule import pattern
from pipeline.detection.spans import Span, Stretches
from pipeline.detection.values import is_one_value, read_cell
from pipeline.detection.vocabulary import Label
from pipeline.detection.words import is_common
from pipeline.findings import Finding

LONGEST_HEADER = 10_000
MOSTLY_PEOPLE = 0.5

_ALIGNED = "  "
_CELLS = {
    "\t": pattern(r"([^\t\n]*)(\t|\n|\Z)"),
    "|": pattern(r"([^|\n]*)(\||\n|\Z)"),
    "│": pattern(r"([^│\n]*)(│|\n|\Z)"),
    ";": pattern(r'( ?"(?:[^"]|""){0,2000}+"|[^;\n]*)(;|\n|\Z)'),
    ",": pattern(r'( ?"(?:[^"]|""){0,2000}+"|[^,\n]*)(,|\n|\Z)'),
    _ALIGNED: pattern(r" *+((?:[^ \n]| (?! ))*+)( *\n| {2,}| *\Z)"),
}
_MAY_BE_A_HEADER = pattern(r"(?m)^ *+(?=[^\n]*?(?:[\t|│;,]|  ))[^\n{}]++(?=\n)")
_NEXT_ROW = pattern(r"(?:\n[-=+|:─┼├┤ \t]*+(?=\n)){0,9}\n((?:[^\n\t]{1,40}\n(?=.*\t))?.*)")
_NO_HEADER = pattern(r"[@=<>]|[\w.] \ufffc|\w \w{1,30} \w{1,30}[a-z]{5}[.!]\n")
"""Code, or a sentence: a value is hidden in it, or it ends in a full stop."""
_A_VALUE = pattern(r"\d{5}|\d[./]\d|@\w|:\s*\S")
_RULE = pattern(r"[-=+|:─┼├┤ \t]*[-=─]{3}[-=+|:─┼├┤ \t]*(?:\n|\Z)")
_EMPTY_LINES = pattern(r"(?: *+\n)++")
_GAPS = {",": _EMPTY_LINES, ";": _EMPTY_LINES, "\t": pattern(r"[^\t\n]{1,40}\n")}
"""After empty lines or a subheading, a table goes on if the next row has as many cells."""
_NO_HEADER_CELL = pattern(r"\d{5}|\d[./]\d|:\s*\S|(?:\S+ ){7}|^[(\[']|\([^)]*$|^[^(]*\)")

_ABOVE_A_LIST = pattern(r"(?m)^ *+([^\W\d][\w .'/-]{1,30}+):?\n")
_ITEM = pattern(r" *+(?:[-*•] )?([^\n\t:]{2,60}+)(?:\n|\Z)")
_LISTED = {Label.NAME, Label.PHONE, Label.ID, Label.BIRTHDATE, Label.CARD}

_INSERT = pattern(r"""(?i)insert into [\w."`\[\]]{1,80} ?\(([^()]{1,2000})\)\s{0,40}values""")
_SQL_STRING = r"'(?:[^']|''){0,2000}+'"
_SQL_ROW = pattern(rf"[\s,]*+\(((?:{_SQL_STRING}|\(\)|[^()'])++)\)")
_SQL_CELL = pattern(rf"{_SQL_STRING}|[^,\s][^,]*")


@dataclass
class Table:
    header: Span
    labels: list[Label | None]
    rows: list[list[Span]]


def find_tables(text: str) -> Iterator[Table]:
    yield from _sql_tables(text)
    if "\n" in text:
        yield from _lists(text)
        yield from _delimited_tables(text)


def _sql_tables(text: str) -> Iterator[Table]:
    for insert in _INSERT.finditer(text) if "VALUES" in text or "values" in text else ():
        rows, position = [], insert.end()
        while row := _SQL_ROW.match(text, position):
            rows.append([cell.span() for cell in _SQL_CELL.finditer(text, *row.span(1))])
            position = row.end()
        if rows and all(rows):
            yield Table(insert.span(1), [label_of(column) for column in insert[1].split(",")], rows)


def _lists(text: str) -> Iterator[Table]:
    """A table of one column. Where labels and values take turns, it is a form."""
    done = 0
    for header in _ABOVE_A_LIST.finditer(text):
        if header.start() >= done and (label := label_of(header[1])) in _LISTED:
            rows, position = [], header.end()
            while (
                (item := _ITEM.match(text, position)) and not names.is_a_label(item[1]) and is_one_value(label, item[1])
            ):
                rows.append([item.span(1)])
                done = position = item.end()
            if (len(rows) > 1 and text[position : position + 1] in "\n") or len(rows) > 2:
                yield Table(header.span(1), [label], rows)


def _delimited_tables(text: str) -> Iterator[Table]:
    done = 0
    for line in _MAY_BE_A_HEADER.finditer(text):
        if line.start() < done or len(line[0]) > LONGEST_HEADER:
            continue
        below = _NEXT_ROW.match(text, line.end())
        for delimiter in _CELLS:
            if (
                delimiter in line[0]
                and below
                and delimiter in below[1]
                and (table := _table_at(text, line.start(), delimiter))
            ):
                done = table.rows[-1][-1][1]
                yield table
                break


def find_in_table(text: str, table: Table, tagged: Stretches) -> Iterator[Finding]:
    for index, label in enumerate(table.labels):
        cells = [row[index] for row in table.rows if index < len(row)]
        label = label and in_company(label, table.labels)
        if label in (None, Label.ANY_NAME, Label.LISTED_NAME, Label.PARTY, Label.ROLE) and _holds_people(
            text, cells, tagged
        ):
            label = Label.NAME if label else Label.ROLE
        if label:
            for cell in cells:
                yield from read_cell(label, text, cell, tagged)


def _table_at(text: str, start: int, delimiter: str) -> Table | None:
    header, position = _row(text, start, delimiter)
    titles = _contents(text, header)
    if sum(map(bool, titles)) < 2:
        return None
    is_like_prose = delimiter == _ALIGNED or (delimiter in ",;" and f"{delimiter} " in text[start:position])
    if is_like_prose and (_NO_HEADER.search(text, start, position) or any(map(_NO_HEADER_CELL.search, titles))):
        return None
    if is_like_prose and delimiter == "," and (not titles[-1] or text[start] == " "):
        return None
    labels = [label_of(title) for title in titles]
    if not any(labels) or _has_values(titles, labels):
        return None
    rows = [] if _is_a_field(titles, labels) else _rows(text, position, delimiter, header, labels)
    return Table((start, header[-1][1]), labels, rows) if rows else None


def _rows(text: str, position: int, delimiter: str, header: list[Span], labels: list[Label | None]) -> list[list[Span]]:
    rows: list[list[Span]] = []
    while position < len(text):
        if rule := _RULE.match(text, position):
            position = rule.end()
            continue
        if gap := delimiter in _GAPS and _GAPS[delimiter].match(text, position):
            position = gap.end()
        row, position = _row(text, position, delimiter)
        fits = _fits(row, header, delimiter, is_first=not rows, is_resumed=bool(gap))
        if not fits or _repeats_labels(_contents(text, row), labels, is_first=not rows):
            break
        rows.append(_under(header, row, text) if delimiter == _ALIGNED else row)
    return rows


def _row(text: str, start: int, delimiter: str) -> tuple[list[Span], int]:
    cells = []
    while cell := _CELLS[delimiter].match(text, start):
        cells.append(cell.span(1))
        start = cell.end()
        if start == cell.end(1) or "\n" in cell[2]:
            break
    return cells, start


def _contents(text: str, row: list[Span]) -> list[str]:
    return [text[start:end].strip(' "*') for start, end in row]


def _fits(row: list[Span], header: list[Span], delimiter: str, *, is_first: bool, is_resumed: bool) -> bool:
    """Commas are everywhere, so that only an equal count makes them a table. Later rows may be ragged."""
    if delimiter not in ",;" and not is_resumed:
        return len(row) > 1
    return len(row) == len(header) if is_first or is_resumed else 2 * len(row) > len(header)


def _repeats_labels(row: list[str], labels: list[Label | None], *, is_first: bool) -> bool:
    """Labels under labels make a form whose values stand beside them, or else the header of the next table."""
    under_labels = [cell for cell, label in zip(row, labels, strict=False) if label and cell]
    if is_first and not _has_adjacent(labels):
        cell = under_labels[0] if under_labels else ""
        if cell.endswith(":") or (names.is_a_label(cell) and label_of(cell) not in (Label.ROLE, Label.PARTY)):
            return True
    return len(under_labels) > 1 and all(map(label_of, under_labels))


def _has_adjacent(labels: list[Label | None]) -> bool:
    """In a form, a value stands between two labels."""
    return any(left and right for left, right in pairwise(labels))


def _has_values(titles: list[str], labels: list[Label | None]) -> bool:
    """Then the line is one of a form, or of data."""
    values = [bool(_A_VALUE.search(title)) for title in titles]
    behind_a_label = any(label and value for label, value in zip(labels, values[1:], strict=False))
    return (behind_a_label and not _has_adjacent(labels)) or 2 * sum(values) >= len(values)


def _is_a_field(titles: list[str], labels: list[Label | None]) -> bool:
    """`Surname<tab>Thackwray` is a label with its value, whatever stands on the next line."""
    filled = [(title, label) for title, label in zip(titles, labels, strict=True) if title]
    if any(left.endswith(":") and not right.endswith(":") for (left, _), (right, _) in pairwise(filled)):
        return True
    (_, first), (value, second) = filled[:2]
    is_value = second is None and names.name_at(value, 0, len(value)) and not any(map(is_common, value.split()))
    return len(filled) == 2 and first is not None and bool(is_value)


def _under(header: list[Span], row: list[Span], text: str) -> list[Span]:
    """Aligned text leaves no trace of an empty cell, so each cell goes to the header that starts nearest."""
    if len(row) == len(header):
        return row
    header_start, row_start = (text.rfind("\n", 0, cells[0][0]) for cells in (header, row))
    placed = [(row[-1][1], row[-1][1])] * len(header)
    column = 0
    for cell in row:
        indent = cell[0] - row_start + header_start
        while column + 1 < len(header) and abs(header[column + 1][0] - indent) < abs(header[column][0] - indent):
            column += 1
        placed[column] = cell
    return placed


def _holds_people(text: str, cells: list[Span], tagged: Stretches) -> bool:
    """Where the tagger takes most of a column for people, the rest are people too."""
    filled = [(start, end) for start, end in cells if text[start:end].strip()]
    people = sum(tagged.touch(start, end) and text.count(" ", start, end) < 6 for start, end in filled)
    return people > 1 and people >= MOSTLY_PEOPLE * len(filled)
