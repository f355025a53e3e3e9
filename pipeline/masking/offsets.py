"""Keeping track of positions while stretches of a text are replaced."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The edits are in order and do not overlap."""
    parts, position = [], 0
    for start, end, replacement in edits:
        parts += [text[position:start], replacement]
        position = end
    return "".join([*parts, text[position:]])


class Offsets:
    """Leads from positions in a text in which some spans have each become one character back to the original."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._ends = [0]
        self._shifts = [0]
        for start, end in spans:
            self._shifts.append(self._shifts[-1] + end - start - 1)
            self._ends.append(end - self._shifts[-1])

    def original(self, position: int) -> int:
        return position + self._shifts[bisect_right(self._ends, position) - 1]
