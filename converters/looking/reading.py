"""Reads a sheet in whichever directions its lines run, until each piece of ink is read, covered or harmless."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from converters.looking.drawings import is_drawing, is_lettering, writing_on
from converters.looking.lines import Line, find_lines
from converters.looking.scraps import Scrap, crumbled_writing, unread_among
from converters.looking.sheet import Sheet
from converters.looking.trust import doubts, smudges
from converters.looking.words import STRANGE, Seen, read_words, reconsidered, sure_share
from pipeline.page import Box

FIRST_PROBE, SECOND_PROBE = 3, 10
CLEARLY_UPRIGHT = 0.6
CLEAN = 0.92
RIGHT_WAY_ROUND = 0.35
SURELY_ANOTHER_WAY = 0.6


@dataclass(slots=True)
class ReadLine:
    line: Line
    turns: int
    """The quarter turns of the sheet that it was read on, and that its boxes lie on."""
    words: list[Seen]
    unread: list[Box]


class Reader:
    def __init__(self, sheet: Sheet, languages: tuple[str, ...]) -> None:
        self.sheets = [sheet.turned(turns) for turns in range(4)]
        self._languages = languages
        self._is_left = np.arange(len(sheet.boxes)) > 0
        self._is_clean = False
        self._lines: dict[int, list[Line]] = {}
        self._readings: dict[tuple[int, ...], list[Seen]] = {}

    def upright_turns(self) -> int:
        """Tries a few lines each way round, and more of them unless one way reads well."""
        if self._probe(0, FIRST_PROBE) > CLEARLY_UPRIGHT and self._letters_in_lines(0) > self._is_left.sum() / 2:
            return 0
        letters = [self._letters_in_lines(turns) for turns in (0, 1)] * 2
        ways = [turns for turns in range(4) if letters[turns] > max(letters) / 2]
        shares = {turns: self._probe(turns, FIRST_PROBE) for turns in ways}
        if max(shares.values(), default=1) < CLEARLY_UPRIGHT:
            shares = {turns: self._probe(turns, SECOND_PROBE) for turns in ways}
        scores = [shares.get(turns, 0) * letters[turns] for turns in range(4)]
        # A page with little or no print stays as it came.
        return int(np.argmax([max(1.5 * scores[0], 0.2 * max(letters)) + 6, *scores[1:]]))

    def read(self, upright: int) -> tuple[list[ReadLine], list[Box]]:
        """Return the lines, and what else must be covered on the upright sheet."""
        sheet = self.sheets[upright]
        words = [word for line in self._lines_left(upright) if line.is_long for word in self._read(line, upright)]
        self._is_clean = sure_share([word for word in words if word.letters > 1 and word.strangeness < STRANGE]) > CLEAN
        lines = [
            self._finish(line, turns)
            for turns in (upright, (upright + 1) % 4, (upright + 3) % 4, (upright + 2) % 4)
            for line in self._lines_left(turns)
            if line.is_long and self._reads_this_way(line, turns, is_main=turns == upright)
        ]
        drawings = [
            piece for piece in np.flatnonzero(self._is_left & ~sheet.in_photo).tolist() if is_drawing(sheet, piece)
        ]
        self._take(drawings)
        rest = [self._finish(line, upright) for line in self._lines_left(upright)]
        scraps = [Scrap(read.line, read.words, bool(read.unread)) for read in rest if not read.line.is_long]
        lines += [read for read in rest if read.line.is_long]
        unread = unread_among(scraps, [box for read in lines if read.turns == upright for box in read.unread], sheet)
        lines += [ReadLine(scrap.line, upright, scrap.words, []) for scrap in scraps if not scrap.in_doubt]
        unread += [box for piece in drawings for box in writing_on(sheet, piece)]
        return lines, unread + crumbled_writing(sheet, np.flatnonzero(self._is_left))

    def _probe(self, turns: int, count: int) -> float:
        """Spread over long lines and short, since the longest are often small print, or a fax's own header."""
        lines = [line for line in self._lines_left(turns) if line.is_long]
        lines = lines[: 2 * len(lines) // 3 + 1]
        return sure_share([word for line in lines[:: len(lines) // count + 1] for word in self._read(line, turns)])

    def _letters_in_lines(self, turns: int) -> int:
        return sum(len(line.letters) for line in self._lines_left(turns) if line.is_long)

    def _lines_left(self, turns: int) -> list[Line]:
        if turns not in self._lines:
            sheet = self.sheets[turns]
            self._lines[turns] = [
                line
                for line in find_lines(sheet.boxes, np.flatnonzero(self._is_left), sheet.size)
                if sheet.in_photo[line.letters].mean() < 0.7 or is_lettering(sheet, line)
            ]
        return self._lines[turns]

    def _read(self, line: Line, turns: int) -> list[Seen]:
        key = (turns, *line.letters, *sorted(line.marks))
        if key not in self._readings:
            self._readings[key] = read_words(self.sheets[turns], line, self._languages)
        return self._readings[key]

    def _reads_this_way(self, line: Line, turns: int, *, is_main: bool) -> bool:
        words = self._read(line, turns)
        if is_main:
            return sure_share(words) >= RIGHT_WAY_ROUND
        return sure_share(words) >= SURELY_ANOTHER_WAY and max(word.letters for word in words) > 3

    def _finish(self, line: Line, turns: int) -> ReadLine:
        sheet = self.sheets[turns]
        words = reconsidered(self._read(line, turns), sheet, line, self._languages)
        self._take(line.letters + line.marks)
        in_doubt = doubts(words, line, sheet.size, page_is_clean=self._is_clean)
        if self._is_clean:
            in_doubt = list(map(max, in_doubt, smudges(words, sheet.strength)))
        unread = [word.box for word in compress(words, in_doubt)]
        # Dashes, dots and the sides of table cells are too thin for letters.
        least_width, least_height = 0.3 * min(line.height, 2 * sheet.size), min(0.45 * line.height, 0.6 * sheet.size)
        return ReadLine(
            line, turns, words, [box for box in unread if box.width > least_width and box.height > least_height]
        )

    def _take(self, pieces: list[int]) -> None:
        self._is_left[pieces] = False
        self._lines = {}
