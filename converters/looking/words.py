"""Reads one line into words."""

from dataclasses import dataclass
from functools import reduce
from itertools import groupby

import numpy as np

from converters.looking import network
from converters.looking.lines import Line, line_of
from converters.looking.network import MARGIN_PX, SURE, Guess
from converters.looking.raster import Raster, grey_of, over
from converters.looking.sheet import Sheet, numbered
from converters.looking.strips import Cutting
from pipeline.page import Box, Pixels

WIDEST_LETTER = 1.45
STRANGE = 0.5
FEWEST_SPACED_LETTERS = 5


@dataclass(slots=True)
class Seen:
    text: str
    box: Box
    confidence: float
    strangeness: float

    @property
    def letters(self) -> int:
        return sum(map(str.isalnum, self.text))

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE and self.strangeness < STRANGE


def read_line(pixels: Pixels, languages: tuple[str, ...]) -> str:
    """The text of one clean and level line, black on white, letter by letter."""
    if languages == network.LANGUAGES:
        guesses = _read_literally(~grey_of(pixels))
        if all(guess.confidence >= SURE for guess in guesses):
            return " ".join(guess.text for guess in guesses)
    from converters.looking import tesseract

    return tesseract.read_clean_line(pixels, languages)


def read_words(sheet: Sheet, line: Line, languages: tuple[str, ...]) -> list[Seen]:
    """All the line's ink ends up in some word, which has no text if nothing was read."""
    cutting = Cutting(sheet, line)
    strip, stretch = cutting.strip()
    if languages == network.LANGUAGES:
        guesses = network.read_strip(strip)
    else:
        from converters.looking import tesseract

        guesses = tesseract.read_strip(strip, languages)
    start = cutting.box.left - MARGIN_PX / stretch
    guesses = [each._replace(left=start + each.left / stretch, right=start + each.right / stretch) for each in guesses]
    guesses = guesses or [Guess("", cutting.box.left, cutting.box.right, 0)]
    words = []
    for guess, box in zip(guesses, cutting.ink_boxes(guesses), strict=True):
        skipped_ink = box.width > WIDEST_LETTER * line.height * (len(guess.text) + 0.7)
        if box.area:
            words.append(Seen(guess.text, box, 0 if skipped_ink else guess.confidence, guess.strangeness))
    return _with_spaced_letters_joined(words)


def reconsidered(words: list[Seen], sheet: Sheet, line: Line, languages: tuple[str, ...]) -> list[Seen]:
    """Reads each doubtful stretch as a line of its own, since it may have another size, tone or baseline."""
    result: list[Seen] = []
    for is_sure, group in groupby(words, lambda word: word.is_sure):
        run = list(group)
        if not is_sure and len(run) < len(words) and (part := _part_of(line, run, sheet)):
            run = max(run, read_words(sheet, part, languages), key=_merit)
        result += run
    return result


def sure_share(words: list[Seen]) -> float:
    """Of the line's length."""
    sure = sum(word.box.width for word in words if word.is_sure and word.letters > 1)
    return sure / max(sum(word.box.width for word in words), 1)


def _read_literally(strength: Raster) -> list[Guess]:
    numbers, boxes = numbered(over(strength, 100))
    heights = boxes[:, 3] - boxes[:, 1]
    if not heights.any():
        return []
    line = line_of(boxes, np.flatnonzero(heights > 0.5 * heights.max()).tolist())
    line.marks = np.flatnonzero(heights).tolist()
    sheet = Sheet(strength, numbers, boxes, np.zeros(len(boxes), bool), line.height, np.eye(3))
    return network.read_strip(Cutting(sheet, line).strip()[0], literally=True)


def _part_of(line: Line, run: list[Seen], sheet: Sheet) -> Line | None:
    def within_run(pieces: list[int]) -> list[int]:
        return [piece for piece in pieces if sheet.boxes[piece, 2] > left and sheet.boxes[piece, 0] < right]

    left, right = run[0].box.left, run[-1].box.right
    letters, marks = within_run(line.letters), within_run(line.marks)
    boxes = sheet.boxes[letters + marks]
    if len(letters) < 2 or boxes[:, 0].min() < left or boxes[:, 2].max() > right:
        return None
    part = line_of(sheet.boxes, letters)
    part.marks = marks
    return part


def _merit(run: list[Seen]) -> float:
    return sum(word.box.width * word.confidence * (1 - word.strangeness) for word in run)


def _with_spaced_letters_joined(words: list[Seen]) -> list[Seen]:
    """A form may have a box for each letter."""
    result: list[Seen] = []
    for are_short, group in groupby(words, lambda word: word.letters == len(word.text) <= 2):
        run = list(group)
        if are_short and sum(word.letters == 1 for word in run) >= max(FEWEST_SPACED_LETTERS, len(run) / 2):
            text, box = "".join(word.text for word in run), reduce(Box.joined, (word.box for word in run))
            run = [Seen(text, box, min(word.confidence for word in run), max(word.strangeness for word in run))]
        result += run
    return result
