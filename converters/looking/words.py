"""Reads one line, and decides how far each of its words can be trusted."""

import re
from dataclasses import dataclass
from itertools import groupby

from converters.looking import network
from converters.looking.raster import Raster
from converters.looking.strips import MARGIN_PX, Cutting, Guess
from pipeline.page import Box

QUICK_CAPITAL_PX, QUICK_SQUEEZE = 23, 0.85
CAREFUL_CAPITAL_PX = 25
SURE = 0.85
"""Needs no second reading."""
READ = 0.55
"""Below this a word is covered."""
WIDEST_LETTER = 1.45
ODD_SPELLING = re.compile(r"[a-z][A-Z][a-z]?[A-Z]|[A-Z]{2}[a-z][A-Z]|[a-z]{2}[A-Z]\b|[A-Za-z][36][a-z]")
"""What Cyrillic and Greek turn into, many of whose small letters look like Latin capitals."""


@dataclass(slots=True)
class Seen:
    text: str
    box: Box
    confidence: float

    @property
    def letters(self) -> int:
        return sum(map(str.isalnum, self.text))


def read_quickly(cutting: Cutting, languages: tuple[str, ...]) -> list[Seen]:
    """All the line's ink ends up in some word, which has no text if nothing was read."""
    if languages != network.LANGUAGES:
        return _by_tesseract(cutting, cutting.box, languages)
    strip, stretch = cutting.strip(QUICK_CAPITAL_PX, QUICK_SQUEEZE, cutting.box.left, cutting.box.right)
    return _placed(network.read_strip(strip), cutting, cutting.box, stretch)


def reconsidered(words: list[Seen], cutting: Cutting, languages: tuple[str, ...]) -> list[Seen]:
    """Tesseract, with its word list, reads the doubtful stretches again."""
    result: list[Seen] = []
    for in_doubt, group in groupby(words, lambda word: word.confidence < SURE):
        run = list(group)
        if in_doubt and languages == network.LANGUAGES and any(word.letters for word in run):
            run = _better(run, _by_tesseract(cutting, run[0].box.joined(run[-1].box).grown(2, 0), languages))
        result += run
    return result


def sure_share(words: list[Seen]) -> float:
    """Of the line's length."""
    sure = sum(word.box.width for word in words if word.confidence >= SURE and word.letters > 1)
    return sure / max(sum(word.box.width for word in words), 1)


def _by_tesseract(cutting: Cutting, part: Box, languages: tuple[str, ...]) -> list[Seen]:
    from converters.looking import tesseract

    part = part.within(cutting.box)
    strip, stretch = cutting.strip(CAREFUL_CAPITAL_PX, 1, part.left, part.right)
    return _placed(tesseract.read_strip(strip, languages), cutting, part, stretch)


def _placed(guesses: list[Guess], cutting: Cutting, part: Box, stretch: float) -> list[Seen]:
    def on_sheet(x: float) -> float:
        return part.left + (x - MARGIN_PX) / stretch

    guesses = [Guess(text, on_sheet(left), on_sheet(right), sure) for text, left, right, sure in guesses]
    guesses = guesses or [Guess("", part.left, part.right, 0)]
    words = []
    for guess, box in zip(guesses, cutting.ink_boxes(guesses, part.left, part.right), strict=True):
        skipped_ink = box.width > WIDEST_LETTER * cutting.line.height * (len(guess.text) + 0.7)
        if box.area:
            words.append(Seen(guess.text, box, min(guess.confidence, 0.3) if skipped_ink else guess.confidence))
    return words


def _better(first: list[Seen], second: list[Seen]) -> list[Seen]:
    return second
