"""Reads a sheet in whichever directions its lines run, until each piece of ink is read, covered or harmless."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from converters.looking.lines import Line, find_lines
from converters.looking.sheet import Sheet
from converters.looking.strips import Cutting
from converters.looking.unread import could_be_writing, crumbled_writing, is_drawing, is_lettering
from converters.looking.words import READ, SURE, Seen, read_quickly, reconsidered, sure_share
from pipeline.page import Box

LINES_A_PROBE = 3
CLEARLY_UPRIGHT = 0.6
RIGHT_WAY_ROUND = 0.35
SURELY_ANOTHER_WAY = 0.6


@dataclass(slots=True)
class ReadLine:
    line: Line
    turns: int
    """The quarter turns of the sheet that it was read on, and that its boxes lie on."""
    words: list[Seen]
    unread: list[Box] = field(default_factory=list)


class Reader:
    def __init__(self, sheet: Sheet, languages: tuple[str, ...]) -> None:
        self.sheets = [sheet.turned(turns) for turns in range(4)]
        self._languages = languages
        self._is_left = np.arange(len(sheet.boxes)) > 0
        self._lines: dict[int, list[Line]] = {}
        self._readings: dict[tuple[int, ...], tuple[Cutting, list[Seen]]] = {}

    def upright_turns(self) -> int:
        """Tries the longest lines each way round, until one way reads well."""
        scores = []
        for turns in range(4):
            lines = [line for line in self._lines_left(turns) if line.is_long]
            # Spread over the longer half, since a fax's own header may run the other way.
            probe = lines[:: max(len(lines) // (2 * LINES_A_PROBE), 1)][:LINES_A_PROBE]
            words = [word for line in probe for word in self._read(line, turns)[1]]
            sure_letters = sum(word.letters for word in words if word.confidence >= SURE and word.letters > 2)
            if sure_share(words) > CLEARLY_UPRIGHT and sure_letters > 25:
                return turns
            scores.append(sure_letters * sure_share(words))
        return int(np.argmax([1.5 * scores[0] + 3, *scores[1:]]))

    def read(self, upright: int) -> Iterator[ReadLine]:
        for turns in (upright, (upright + 1) % 4, (upright + 3) % 4, (upright + 2) % 4):
            for line in self._lines_left(turns):
                if line.is_long and self._reads_this_way(line, turns, is_main=turns == upright):
                    yield self._finish(line, turns)
        for piece in np.flatnonzero(self._is_left).tolist():
            self._is_left[piece] = not is_drawing(self.sheets[0], piece)
        self._lines.clear()
        for line in self._lines_left(upright):
            yield self._finish(line, upright)

    def crumbs(self) -> list[Box]:
        """What `read` left that must be covered, on the unturned sheet."""
        return crumbled_writing(self.sheets[0], np.flatnonzero(self._is_left))

    def _lines_left(self, turns: int) -> list[Line]:
        if turns not in self._lines:
            sheet = self.sheets[turns]
            lines = find_lines(sheet.boxes, np.flatnonzero(self._is_left), sheet.size)
            in_photo = [sheet.in_photo[line.letters].mean() > 0.5 for line in lines]
            self._lines[turns] = [line for line, inside in zip(lines, in_photo) if not inside or is_lettering(sheet, line)]
        return self._lines[turns]

    def _read(self, line: Line, turns: int) -> tuple[Cutting, list[Seen]]:
        key = (turns, *line.letters, *sorted(line.marks))
        if key not in self._readings:
            cutting = Cutting(self.sheets[turns], line)
            self._readings[key] = cutting, read_quickly(cutting, self._languages)
        return self._readings[key]

    def _reads_this_way(self, line: Line, turns: int, *, is_main: bool) -> bool:
        _, words = self._read(line, turns)
        if is_main:
            return sure_share(words) >= RIGHT_WAY_ROUND
        return sure_share(words) >= SURELY_ANOTHER_WAY and max(word.letters for word in words) > 3

    def _finish(self, line: Line, turns: int) -> ReadLine:
        cutting, words = self._read(line, turns)
        if line.is_long or len(line.letters) > 1:
            words = reconsidered(words, cutting, self._languages)
        self._is_left[line.letters + line.marks] = False
        self._lines = {}
        doubtful = [word.box for word in words if word.confidence < READ]
        return ReadLine(line, turns, words, [box for box in doubtful if could_be_writing(self.sheets[turns], line, box)])
