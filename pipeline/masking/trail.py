"""Where a walk through JSON or Python data stands, and so which keys and column headers label the value there."""

import re
from dataclasses import dataclass, field

from pipeline.detection.labels import label_of
from pipeline.errors import Reason, Refused

LABEL_CHARACTERS = 80
"""Only the end of a long key counts, or one key above many values would cost its length for each."""
ROWS_ABOVE_A_HEADER = 4
MOST_COLUMNS = 1000
NO_TITLE = re.compile(r"@|\d{3}")


def too_deep(levels: int) -> Refused:
    return Refused(Reason.TOO_LARGE, f"The data is nested more than {levels} levels deep. Flatten it, or send a part.")


@dataclass(slots=True)
class _Container:
    keys: tuple[str, str]
    """The last two above its current value."""
    outer_key: str
    is_array: bool = False
    is_row: bool = False
    """An array in an array."""
    index: int = 0
    titles: list[str] = field(default_factory=list)
    """The header of the rows in it: an earlier row, or an array under a key such as `columns`."""
    strings: list[str] = field(default_factory=list)


class Trail:
    def __init__(self, label: str, levels: int, level: int = 0) -> None:
        self._inside = [_Container(("", label[-LABEL_CHARACTERS:]), "")]
        self._levels = levels
        self.level = level

    @property
    def label(self) -> str:
        return " ".join(self._keys()).strip()

    def enter(self, *, is_array: bool) -> None:
        if self.level == self._levels:
            raise too_deep(self._levels)
        self.level += 1
        outer, keys = self._inside[-1], self._keys()
        inner = _Container(keys, keys[1], is_array, is_row=is_array and outer.is_array)
        # Rows stand in the header's own array, or in one beside it.
        if is_array and not outer.is_row:
            inner.titles = outer.titles
        self._inside.append(inner)

    def leave(self) -> None:
        self.level -= 1
        left, outer = self._inside.pop(), self._inside[-1]
        comes_first = not left.is_row or outer.index <= ROWS_ABOVE_A_HEADER
        if comes_first and len(outer.titles) < len(left.strings) == left.index + 1 and _is_header(left.strings):
            outer.titles = left.strings

    def pass_commas(self, count: int) -> None:
        self._inside[-1].index += count

    def pass_key(self, key: str) -> None:
        here = self._inside[-1]
        here.keys = here.outer_key, key[-LABEL_CHARACTERS:]

    def pass_string(self, text: str) -> None:
        here = self._inside[-1]
        if here.is_array and here.index < MOST_COLUMNS:
            here.strings.append(text[-LABEL_CHARACTERS:])

    def _keys(self) -> tuple[str, str]:
        here = self._inside[-1]
        if here.is_row and here.index < len(here.titles):
            return here.outer_key, here.titles[here.index]
        return here.keys


def _is_header(cells: list[str]) -> bool:
    return not any(map(NO_TITLE.search, cells)) and any(
        label_of(cell) for cell in cells if len(cell) < LABEL_CHARACTERS
    )
